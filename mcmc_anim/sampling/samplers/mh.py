"""Random-walk Metropolis-Hastings. Unless told not to, `run_chains` mixes in far jumps."""

from functools import partial

import numpy as np

from ...common.arrays import Floats
from ...options.stages import SamplingOptions
from ...targets.target import LogDensity, Target
from ..chains import run_chains
from ..facts import NormalProposal
from ..kernel import Kernel, Move, State, metropolis
from ..trace import Request, Trace
from ..tuning import LocalKernel


def random_walk(log_p: LogDensity, rng: np.random.Generator, width: Floats) -> Kernel:
    deviations = tuple(width)

    def step(state: State) -> tuple[State, Move]:
        noise = rng.standard_normal(state.position.shape)
        proposal = State.at(state.position + width * noise, log_p)
        after, ratio = metropolis(state, proposal, rng)

        facts = NormalProposal(state.position, deviations), ratio
        return after, Move("Normal step", proposal.position, ratio.accepted, facts)

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    local = LocalKernel(partial(random_walk, target.log_density, rng))
    return run_chains(local, target, options, rng, request)
