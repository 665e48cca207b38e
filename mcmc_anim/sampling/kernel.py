"""A kernel is one step of a Markov chain: from a state to the next, with a record of the move.

All chains step together, so every array's first axis is the chain.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Bools, Floats, Points
from ..targets.target import Density
from .facts import Fact


class State(NamedTuple):
    position: Points
    density: Floats  # of the target there, which is never 0
    auxiliary: Floats | None = None  # whatever else a kernel carries from step to step

    @classmethod
    def at(cls, position: Points, p: Density) -> Self:
        return cls(position, p(position))

    def moved(self, accepted: Bools, proposal: Points, density: Floats) -> "State":
        """A chain that rejects stays where it is, and that repeat counts as a sample."""
        return State(
            np.where(accepted[:, None], proposal, self.position),
            np.where(accepted, density, self.density),
            self.auxiliary,
        )


class Move(NamedTuple):
    proposal: Points
    accepted: Bools
    facts: Sequence[Fact] = ()
    via: Sequence[Points] = ()  # waypoints on the way to the proposal
    local: bool = True  # False for a jump, which has no path
    swapped: Bools | None = None  # chains that then traded their point for another


Kernel = Callable[[State], tuple[State, Move]]


def thinned(kernel: Kernel, steps: int) -> Callable[[State], tuple[State, list[Move]]]:
    """Several steps as one, from a kept sample to the next."""

    def step(state: State) -> tuple[State, list[Move]]:
        moves = []
        for _ in range(steps):
            state, move = kernel(state)
            moves.append(move)
        return state, moves

    return step
