"""The far jump that lets every chain sampler reach the separate pieces of a logo."""

import math
from itertools import count

import numpy as np

from ..targets.target import Density
from .facts import FarJump, Ratio
from .kernel import Kernel, Move, State
from .tiles import Tiles


def far_jump(p: Density, q: Tiles, rng: np.random.Generator) -> Kernel:
    """Independence Metropolis-Hastings: propose from q, wherever the chain is."""

    def step(state: State) -> tuple[State, Move]:
        proposal = q.draw(len(state.position), rng)
        p_proposal = p(proposal)
        hastings = q.height(state.position) / q.height(proposal)
        ratio = p_proposal / state.density * hastings
        uniform = rng.random(len(proposal))
        accepted = uniform < ratio
        move = Move(proposal, accepted, (FarJump(), Ratio(ratio, uniform)), local=False)
        return state.moved(accepted, proposal, p_proposal), move

    return step


def with_jumps(kernel: Kernel, jump: Kernel, rate: float) -> Kernel:
    """Jump in place of a share `rate` of the steps.

    Regular turns leave less error than coin flips, and are as valid: they ignore where a chain is.
    """
    turns = (math.floor((number + 1) * rate) > math.floor(number * rate) for number in count())
    return lambda state: jump(state) if next(turns) else kernel(state)
