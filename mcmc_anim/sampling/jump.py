"""The far jump that lets every chain sampler reach the separate pieces of a target."""

import math
from itertools import count

import numpy as np

from ..targets.target import LogDensity
from .kernel import Kernel, Move, State, metropolis
from .tiles import Tiles


def far_jump(log_p: LogDensity, q: Tiles, rng: np.random.Generator) -> Kernel:
    """Independence Metropolis-Hastings: propose from q, wherever the chain is."""

    def step(state: State) -> tuple[State, Move]:
        proposal = State.at(q.draw(len(state.position), rng), log_p)
        log_hastings = q.log_density(state.position) - q.log_density(proposal.position)
        after, ratio = metropolis(state, proposal, rng, log_hastings)
        return after, Move("far jump", proposal.position, ratio.accepted, [ratio], local=False)

    return step


def with_jumps(kernel: Kernel, jump: Kernel, rate: float) -> Kernel:
    """Jump in place of a share `rate` of the steps.

    Regular turns leave less error than coin flips, and are as valid: they ignore where a chain is.
    """
    turns = (math.floor((number + 1) * rate) > math.floor(number * rate) for number in count())
    return lambda state: jump(state) if next(turns) else kernel(state)
