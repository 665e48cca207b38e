"""--ending logo: the samples swell and merge into the exact artwork."""

import math
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Floats
from ..marks.exact import exact_artwork
from ..scene import Placement
from ..shapes import Bitmap, Fade, Group, Mask, Shape, Uncovered
from ..space.layout import Layout

OVERLAP = 14  # discs on a typical point of ink, by which the picture is whole
MOST_DISCS = 10_000  # more would be too small to be seen growing
PALE_INK = 0.05  # the quantile of the ink's density at which the discs must still overlap so
LARGEST_RADIUS = 14  # units
USUAL_DOT = 3  # units across
SOFT_RIM = 2  # pixels
FIRST_SHARE = 0.1  # of their radius, at which the discs start
SLOW_START = 1.6  # an exponent on time, since most of the change comes while the discs are small
# Behind a front, as shares of the film:
WAIT = 0.02  # the least time for which a sample is seen before its disc starts to grow
SWELLING = 0.08  # the time that the disc takes


class Ending(NamedTuple):
    artwork: list[Bitmap]
    mask: Mask
    area: Group
    shares: Floats  # of the discs' radius in each frame of the film; NaN before it starts

    @classmethod
    def of(cls, placed: Placement, layout: Layout, frames: int) -> Self:
        """The film has so many `frames`, and the scene those of the layout."""
        artwork = exact_artwork(placed.run, layout, placed.view)
        (pale,) = placed.run.plot.typical_heights([PALE_INK])
        points = placed.points[:: math.ceil(len(placed.points) / MOST_DISCS)]
        radius = placed.view.scale * math.sqrt(OVERLAP / (math.pi * pale * len(points)))
        radius = min(radius, LARGEST_RADIUS * layout.unit)
        # The discs must also reach past the rims of the dots.
        dot_size = layout.look.dot_size or USUAL_DOT * layout.unit
        radius = radius + SOFT_RIM + dot_size / 2
        centres = placed.view(points)
        if placed.heading is None or frames == layout.frames:
            sweep = None
            shares = _all_at_once(layout.frames, frames)
        else:
            sweep, shares = _behind_a_front(placed, placed.heading, frames)
        area = Group((), clip=placed.area, bounds_only=True)
        return cls(artwork, Mask(artwork, centres, radius, sweep), area, shares)

    def at(self, frame: int) -> list[Shape]:
        if frame == len(self.shares) - 1:
            return [self.area._replace(shapes=[Fade(), *self.artwork])]
        share = float(self.shares[frame])
        if math.isnan(share):
            return []
        return [self.area._replace(shapes=[Uncovered(self.mask, share)])]


def _all_at_once(start: int, frames: int) -> Floats:
    times = np.linspace(0, 1, frames - start + 1)[1:]
    return np.append(np.full(start, np.nan), FIRST_SHARE + (1 - FIRST_SHARE) * times**SLOW_START)


def _behind_a_front(placed: Placement, heading: Floats, frames: int) -> tuple[Floats, Floats]:
    """A second front, as slow as it can be if it is to end with the film and overtake no sample."""
    along = placed.view(placed.points) @ heading
    ahead = along.max() - along
    landings = (placed.counts.searchsorted(np.arange(len(along)), "right") + 1) / frames
    finish = 1 - SWELLING  # when the last disc starts
    spare = (finish - WAIT - landings).clip(min=WAIT)
    speed = max((ahead / spare).max(), 1)
    times = np.arange(1, frames + 1) / frames
    shares = (times - finish + along.max() / speed) / SWELLING
    started = times > finish - ahead.max() / speed
    return -heading / (speed * SWELLING), np.where(started, shares, np.nan)
