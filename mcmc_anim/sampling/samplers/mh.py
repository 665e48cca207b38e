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
        noise = rng.standard_normal(out=np.empty_like(state.position, float))
        proposal = State.at(state.position + width * noise, log_p)
        after, ratio = metropolis(state, proposal, rng)

        facts = NormalProposal(state.position, deviations), ratio
        return after, Move("Normal step", proposal.position, ratio.accepted, facts)

    return step


def neighbour_walk(log_p: LogDensity, rng: np.random.Generator) -> Kernel:
    """On whole numbers, a fair coin proposes the one below or the one above."""

    def step(state: State) -> tuple[State, Move]:
        coin = rng.choice((-1, 1), state.position.shape)
        proposal = State.at(state.position + coin, log_p)
        after, ratio = metropolis(state, proposal, rng)
        return after, Move("step to a neighbour", proposal.position, ratio.accepted, [ratio])

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    if target.discrete:
        local = LocalKernel(partial(neighbour_walk, target.log_density, rng), step_size=None)
    else:
        local = LocalKernel(partial(random_walk, target.log_density, rng))
    return run_chains(local, target, options, rng, request)
