"""Random-walk Metropolis-Hastings. Unless told not to, `run_chains` mixes in far jumps."""

from functools import partial

import numpy as np

from ...options.stages import SamplingOptions
from ...targets.target import Density, Target
from ..chains import run_chains
from ..facts import NormalProposal, Ratio
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel


def random_walk(p: Density, rng: np.random.Generator, width: float) -> Kernel:
    def step(state: State) -> tuple[State, Move]:
        proposal = state.position + rng.normal(0, width, state.position.shape)
        # The proposal is symmetric, so accept with probability min(1, p(proposal) / p(current)).
        # Off the target p is 0: such a proposal is rejected, never clipped.
        p_proposal = p(proposal)
        ratio = p_proposal / state.density
        uniform = rng.random(len(proposal))
        accepted = uniform < ratio

        facts = NormalProposal(state.position, width), Ratio(ratio, uniform)
        return state.moved(accepted, proposal, p_proposal), Move(proposal, accepted, facts)

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    local = LocalKernel(partial(random_walk, target.density, rng))
    return run_chains(local, target, options, rng, request)
