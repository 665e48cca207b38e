"""What styles draw with. Lengths are in the canvas's pixels, with y down."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Ints, Points, hermite
from ..common.colors import ALL_BITS, Colors, mix
from .streaks import Streaks


class Dots(NamedTuple):
    centres: Points
    radii: Floats
    colors: Colors
    opacities: Floats

    @classmethod
    def of(
        cls, centres: Points, radius: ArrayLike, color: ArrayLike, opacity: ArrayLike = 1
    ) -> Self:
        """Radius, colour and opacity each have one value, or one for each dot."""
        return cls(centres, *_for_each(len(centres), radius, color, opacity))

    def select(self, which: slice | Ints) -> Self:
        return type(self)(*(each[which] for each in self))


class Discs(Dots):
    """Dots that nearly touch, in a few sizes. No format may round their places or their radii."""


class Lines(NamedTuple):
    """Straight pieces with round ends. Those of one `Lines` do not darken each other."""

    starts: Points
    ends: Points
    widths: Floats
    colors: Colors
    opacities: Floats

    @classmethod
    def of(cls, paths: Points, width: ArrayLike, color: ArrayLike, opacity: ArrayLike = 1) -> Self:
        """Through the points of one path, or of each of (paths, points, 2)."""
        starts = paths[..., :-1, :].reshape(-1, 2)
        ends = paths[..., 1:, :].reshape(-1, 2)
        return cls(starts, ends, *_for_each(len(starts), width, color, opacity))

    def select(self, which: slice | Ints) -> Self:
        return type(self)(*(each[which] for each in self))


@dataclass(frozen=True, eq=False)
class Flight:
    """Dots that move on smooth curves through `poses`, which they reach at `times`."""

    times: Sequence[float]
    poses: Sequence[Dots]

    def at(self, time: float) -> Dots:
        position = float(np.interp(time, self.times, range(len(self.poses))))
        index = min(int(position), len(self.poses) - 2)
        (start, end) = self.poses[index : index + 2]
        t = position - index
        return Dots(
            hermite(start.centres, end.centres, *self._velocities[index : index + 2], t=t),
            start.radii + t * (end.radii - start.radii),
            mix(start.colors, end.colors, np.array(256 * t, np.uint32)),
            (start.opacities + t * (end.opacities - start.opacities)).clip(0, 1),
        )

    @cached_property
    def _velocities(self) -> list[Points]:
        """No longer than the shorter of the legs that meet, so that nothing overshoots."""
        stops = [pose.centres for pose in (self.poses[0], *self.poses, self.poses[-1])]
        velocities = []
        for legs in pairwise(np.diff(stops, axis=0)):
            lengths = [np.hypot(*leg.T)[:, None] + 1e-9 for leg in legs]
            heading = (legs[0] / lengths[0] + legs[1] / lengths[1]) / 2
            velocities.append(np.minimum(lengths[0], lengths[1]) * heading)
        return velocities


class Particles(NamedTuple):
    """A flight at one moment. A vector film stores the flight once, for all its moments."""

    flight: Flight
    time: float
    on_grid: bool = True  # whether small ones may be moved to suit the pixels


@dataclass(frozen=True, eq=False)
class Growth:
    """Discs that each pass through `sizes`, as shares of their radii, and then are gone."""

    discs: Dots
    starts: Ints  # the first frame that shows each
    ends: Ints  # the first that no longer does; discs that start together end together
    sizes: Sequence[float]  # at even steps, from a frame before the first to one after the last

    def at(self, frame: int) -> Dots:
        ages = (frame + 1 - self.starts) / (self.ends + 1 - self.starts)
        growing = np.flatnonzero((ages > 0) & (ages < 1))
        shares = np.interp(ages[growing], np.linspace(0, 1, len(self.sizes)), self.sizes)
        discs = self.discs.select(growing)
        return discs._replace(radii=shares * discs.radii)


class Swelling(NamedTuple):
    """A growth in one frame. A vector film stores the growth once, for all its frames."""

    growth: Growth
    frame: int


class Rectangles(NamedTuple):
    corners: Points  # (rectangles, 2, 2): top left, then bottom right
    color: Colors


class Text(NamedTuple):
    words: str
    x: float
    y: float  # of the line's top
    size: float
    color: Colors
    align: float = 0  # x is its start (0), middle (0.5) or end (1)
    bold: bool = False
    font: str | None = None  # a file


class Source(NamedTuple):
    pixels: Colors
    corners: Points


class Bitmap(NamedTuple):
    """Pixels to lay over what is there."""

    pixels: Colors
    left: int = 0
    top: int = 0
    source: Source | None = None  # what it was scaled from, for a format that has no pixels


class Fade(NamedTuple):
    """Move everything drawn so far toward the background. All the way clears it."""

    share: float = 1


class Group(NamedTuple):
    shapes: Iterable[Shape]  # may be gone through more than once
    offset: tuple[int, int] = (0, 0)
    clip: Ints | None = None  # two corners, after the offset, outside which nothing is drawn
    write_mask: int = ALL_BITS  # the bits of a packed colour that its shapes may change
    bounds_only: bool = False  # the clip marks a scene's room, and next to nothing reaches past it


@dataclass(frozen=True, eq=False)
class Mask:
    """A picture on the bare background, and discs through which it can be shown."""

    picture: Iterable[Shape]
    centres: Points
    radius: float
    sweep: Floats | None = None  # what each pixel to the right, and down, adds to the discs' share


class Uncovered(NamedTuple):
    """Within the discs, at this share of their radius, the mask's picture replaces all else."""

    mask: Mask
    share: float


type Shape = (
    Uncovered
    | Streaks
    | Dots
    | Lines
    | Particles
    | Swelling
    | Rectangles
    | Text
    | Bitmap
    | Fade
    | Group
)


def _for_each(
    count: int, size: ArrayLike, color: ArrayLike, opacity: ArrayLike
) -> tuple[Floats, Colors, Floats]:
    return (
        np.full(count, size, np.float32),
        np.full(count, color, np.uint32),
        np.full(count, opacity, np.float32),
    )
