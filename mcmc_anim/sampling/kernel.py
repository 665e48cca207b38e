"""A kernel is one step of a Markov chain: from a state to the next, with a record of the move.

All chains step together, so points are shaped (chains, dimensions), in the target's own
coordinates. NumPy's warnings are off while a sampler runs: −∞ is an ordinary log density, and a
verdict refuses a ratio that is not a number.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Bools, Floats, Points
from ..targets.target import LogDensity
from .facts import Fact, Ratio


class State(NamedTuple):
    position: Points
    log_density: Floats  # of the target there
    auxiliary: Floats | None = None  # whatever else a kernel carries from step to step

    @classmethod
    def at(cls, position: Points, log_p: LogDensity) -> Self:
        return cls(position, log_p(position))

    def moved(self, accepted: Bools, proposal: State) -> State:
        """A chain that rejects stays where it is, and that repeat counts as a sample."""
        return State(
            np.where(accepted[:, None], proposal.position, self.position),
            np.where(accepted, proposal.log_density, self.log_density),
            self.auxiliary,
        )


class Move(NamedTuple):
    name: str  # for the caption
    proposal: Points
    accepted: Bools
    facts: Sequence[Fact] = ()
    via: Sequence[Points] = ()  # waypoints on the way to the proposal
    local: bool = True  # False for a jump, which has no path
    swapped: Bools | None = None  # chains that then traded their point for another
    diverged: Bools | None = None  # chains whose path diverged, if the kernel can tell


type Kernel = Callable[[State], tuple[State, Move]]


def metropolis(
    state: State, proposal: State, rng: np.random.Generator, log_hastings: Floats | None = None
) -> tuple[State, Ratio]:
    """Move with probability min(1, p(proposal) / p(current) × the Hastings term).

    That term is q(current | proposal) / q(proposal | current). A symmetric proposal needs none.
    """
    log_ratio = proposal.log_density - state.log_density
    if log_hastings is not None:
        log_ratio += log_hastings
    ratio = verdict(log_ratio, rng)
    return state.moved(ratio.accepted, proposal), ratio


def verdict(log_ratio: Floats, rng: np.random.Generator) -> Ratio:
    """Accept with probability min(1, ratio)."""
    log_uniform = log_uniforms(log_ratio.shape, rng)
    return Ratio(log_ratio, log_uniform, accepts(log_ratio, log_uniform))


def accepts(log_ratio: Floats, log_uniform: Floats) -> Bools:
    return log_uniform < log_ratio


def log_uniforms(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    return np.log(rng.random(shape))
