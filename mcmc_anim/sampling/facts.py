"""What a sampler can record about one step. The explained view makes the geometry and the words.

An array has a value for each chain, until `of_chain` picks one. Lengths are in cells.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points


class Ratio(NamedTuple):
    """The proposal is accepted if the uniform draw is below the ratio."""

    ratio: Floats
    uniform: Floats


class NormalProposal(NamedTuple):
    mean: Points
    deviation: float


class Conditionals(NamedTuple):
    """The column that y was drawn from, and then the row that x was drawn from."""

    column: Floats
    row: Floats


class Slice(NamedTuple):
    height: Floats  # as a share of the density at the current point
    start: Points  # of the interval, after stepping out
    end: Points


class Trajectory(NamedTuple):
    momentum: Points  # at its start
    energy_change: Floats


class FarJump(NamedTuple):
    pass


class Envelope(NamedTuple):
    heights: Floats  # a grid of tiles, the same for every draw
    side: int


class ModelDraw(NamedTuple):
    pass


class Loss(NamedTuple):
    """A mixture as it is trained. Its means and scales are those of x."""

    nats: float
    weights: Floats
    means: Floats
    scales: Floats


class Blur(NamedTuple):
    share: float  # of the target's longer side; 0 once the particles are taken as samples


class Centroids(NamedTuple):
    """All the points, and the centroid of each one's cell."""

    points: Points
    centroids: Points


class Drift(NamedTuple):
    """The part of a proposal that follows the gradient."""

    start: Points
    end: Points


class Doublings(NamedTuple):
    """A trajectory that grew in both directions, from one end to the other."""

    points: Points  # (chains, most points, 2), padded with NaN
    depths: Ints  # (chains, most points) the doubling that added each point; 0 for the start
    turned: Bools  # whether it stopped at a U-turn, and not at a limit
    momenta: Points  # at each point


def turns_back(span: Points, first_momentum: Points, last_momentum: Points) -> Bools:
    """The U-turn test: whether going on from either end of a span would bring its ends closer."""
    turns: Bools = (
        np.minimum((span * first_momentum).sum(axis=-1), (span * last_momentum).sum(axis=-1)) < 0
    )
    return turns


class Ladder(NamedTuple):
    """Chains at rising temperatures, coldest first, after this step's swaps."""

    positions: Points  # (chains, rungs, 2)
    powers: tuple[float, ...]
    swapped: Bools  # (chains, rungs − 1) whether each rung traded places with the next


class Weights(NamedTuple):
    """The latest draws from a proposal, and what all of them are worth."""

    points: Points
    weights: Floats  # with a mean of 1
    draws: int
    effective: float


class Resampled(NamedTuple):
    """Samples are being chosen from so many weighted draws."""

    draws: int


Fact: TypeAlias = (
    Drift
    | Doublings
    | Ladder
    | Weights
    | Resampled
    | Centroids
    | Ratio
    | NormalProposal
    | Conditionals
    | Slice
    | Trajectory
    | FarJump
    | Envelope
    | ModelDraw
    | Loss
    | Blur
)


def of_chain(fact: Fact, chain: int) -> Fact:
    values: list[Any] = [v[chain].copy() if isinstance(v, np.ndarray) else v for v in fact]
    return type(fact)(*values)
