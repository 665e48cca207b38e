"""What a move can say of itself. A fact has its own words, and the explained view draws its shape.

A sampler may define more kinds. Places and lengths are in the target's own coordinates.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points

LARGEST_SHOWN = 100  # of a ratio, or of a change in energy
SMALLEST_SHOWN = 1e-99  # of a ratio
MOST_DIGITS = 17  # which tell any two numbers apart


@dataclass(eq=False, repr=False)
class Fact:
    """An array has a value for each chain. What all the chains share is a number or a tuple."""

    def reason(self, decided: bool) -> str:
        """A few words for the caption, before or after the verdict is out."""
        return ""

    def of_chain(self, chain: int) -> Self:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        return replace(self, **{name: value[chain].copy() for name, value in arrays.items()})


@dataclass(eq=False, repr=False)
class Ratio(Fact):
    """A verdict: the proposal is accepted if the uniform draw is below the ratio."""

    log_ratio: Floats
    log_uniform: Floats
    accepted: Bools

    @property
    def ratio(self) -> float:
        if np.isnan(self.log_ratio):  # which a verdict refuses
            return 0
        return float(np.exp(min(float(self.log_ratio), np.log(2 * LARGEST_SHOWN))))

    @property
    def uniform(self) -> float:
        return float(np.exp(self.log_uniform))

    def reason(self, decided: bool) -> str:
        # Close numbers get more digits, so that those printed bear out the sign between them.
        for digits in range(2, MOST_DIGITS + 1):
            ratio = _ratio_in_words(self.log_ratio, digits)
            uniform = _number(self.uniform, digits)
            if _rounded(self.ratio, digits) != _rounded(self.uniform, digits):
                break
        if not decided:
            return f"ratio {ratio}"
        return f"ratio {ratio} {'>' if self.accepted else '<'} u {uniform}"


@dataclass(eq=False, repr=False)
class Proposals(Fact):
    """The points at which a user's kernel asked for the density. Its verdict is its own."""

    points: Points  # (chains, proposals, dimensions)
    log_ratio: Floats  # of the density at the proposal to that at the current point

    def reason(self, decided: bool) -> str:
        if len(self.points) > 1:
            return f"{len(self.points)} points were tried"
        return f"p(proposal) / p(current) is {_ratio_in_words(self.log_ratio)}"


@dataclass(eq=False, repr=False)
class NormalProposal(Fact):
    """A Normal proposal whose axes are those of the target."""

    mean: Points
    deviations: tuple[float, ...]  # along each axis


@dataclass(eq=False, repr=False)
class LearnedProposal(Fact):
    """A Normal proposal whose axes may be tilted."""

    mean: Points
    root: tuple[tuple[float, ...], ...]  # the matrix that turns standard Normal noise into a step


@dataclass(eq=False, repr=False)
class Stretch(Fact):
    """A walker's distance from its partner was multiplied by z."""

    partner: Points
    walker: Points
    z: Floats
    most: float  # z lies between this and its reciprocal

    def reason(self, decided: bool) -> str:
        return f"z {self.z:.2f}"


@dataclass(eq=False, repr=False)
class Drift(Fact):
    """The part of a proposal that follows the gradient."""

    start: Points
    end: Points


@dataclass(eq=False, repr=False)
class Conditional(Fact):
    """One coordinate was drawn along the line through a point."""

    axis: int
    through: Points


@dataclass(eq=False, repr=False)
class Slice(Fact):
    """A height under the density, and an interval around the points that are above it."""

    height: Floats  # as a share of the density at the current point
    start: Points  # of the interval, after stepping out
    end: Points

    def reason(self, decided: bool) -> str:
        return f"its height is {_number(float(self.height))} × p(current)"


@dataclass(eq=False, repr=False)
class Trajectory(Fact):
    """A leapfrog path of fixed length."""

    momentum: Points  # at its start
    energy_change: Floats
    diverged: Bools | None = None

    def reason(self, decided: bool) -> str:
        if self.diverged:
            return "diverged"
        if abs(self.energy_change) < LARGEST_SHOWN:
            return f"ΔH {self.energy_change:+.2f}".replace("-", "−")
        return "ΔH large"


@dataclass(eq=False, repr=False)
class Doublings(Fact):
    """A trajectory that grew in both directions, from one end to the other."""

    points: Points  # (chains, points, dimensions)
    momenta: Points  # at each point
    depths: Ints  # the doubling that added each point: 0 for the start, −1 if it was never reached
    turned: Bools  # whether it stopped at a U-turn, and not at a limit or a divergence
    leap: tuple[float, ...]  # along each axis, for a momentum of 1
    diverged: Bools | None = None

    def reason(self, decided: bool) -> str:
        if not decided:
            return "the path doubles until it turns back"
        count = int(self.depths.max())
        doublings = "1 doubling" if count == 1 else f"{count} doublings"
        if self.diverged:
            return f"{doublings}, then it diverged"
        return f"{doublings}, then {'a U-turn' if self.turned else 'stopped'}"


@dataclass(eq=False, repr=False)
class Ladder(Fact):
    """Chains at rising temperatures, coldest first, after this step's swaps."""

    positions: Points  # (chains, rungs, dimensions)
    powers: tuple[float, ...]
    swapped: Bools  # (chains, rungs − 1) whether each rung traded places with the next


@dataclass(eq=False, repr=False)
class Envelope(Fact):
    """What lies above the density everywhere, for rejection sampling."""

    log_height: Callable[[Points], Floats]


# The rest describe a whole method at one moment, and no single chain.


@dataclass(eq=False, repr=False)
class ProposalDensity(Fact):
    """The q from which every draw comes."""

    log_q: Callable[[Points], Floats]  # its integral is 1


@dataclass(eq=False, repr=False)
class Weights(Fact):
    """The latest draws from a proposal, and what all of them are worth."""

    points: Points
    weights: Floats  # with a mean of 1
    draws: int
    effective: float

    def reason(self, decided: bool) -> str:
        return f"{self.draws:,} draws are worth {self.effective:,.0f}"


@dataclass(eq=False, repr=False)
class Centroids(Fact):
    """All the points, and the centroid of each one's cell."""

    points: Points
    centroids: Points


@dataclass(eq=False, repr=False)
class Loss(Fact):
    """A mixture as it is trained. Its means and scales are those of x, in the grid's cells."""

    nats: float
    weights: Floats
    means: Floats
    scales: Floats

    def reason(self, decided: bool) -> str:
        count = len(self.weights)
        components = "1 component" if count == 1 else f"{count:,} components"
        return f"{components}, loss {self.nats:.2f} nats"


@dataclass(eq=False, repr=False)
class Remark(Fact):
    """Words for the caption, with nothing to draw."""

    words: str

    def reason(self, decided: bool) -> str:
        return self.words


def _ratio_in_words(log_ratio: Floats, digits: int = 2) -> str:
    if log_ratio >= np.log(LARGEST_SHOWN):
        return f"over {LARGEST_SHOWN}"
    if log_ratio >= np.log(SMALLEST_SHOWN):
        return _number(float(np.exp(log_ratio)), digits)
    return "tiny" if np.isfinite(log_ratio) else "0"


def _number(value: float, digits: int = 2) -> str:
    return _format(value, digits).replace("e-0", "e-").replace("-", "−")


def _rounded(value: float, digits: int) -> float:
    return float(_format(value, digits))


def _format(value: float, digits: int) -> str:
    """So many decimals, or for a small number so many significant digits."""
    return f"{value:.{digits}f}" if value >= 0.1 else f"{value:#.{digits}g}"
