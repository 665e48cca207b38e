"""--ending logo: the samples swell and merge into the exact artwork."""

import math
from typing import NamedTuple, Self

from ..marks.exact import exact_artwork
from ..scene import Placement
from ..shapes import Bitmap, Fade, Group, Mask, Shape, Uncovered
from ..space.layout import Layout

SHARE = 0.2  # of the frames
OVERLAP = 14  # discs on a typical point of ink, by which the picture is whole
MOST_DISCS = 20_000  # more would be too small to be seen growing
PALE_INK = 0.05  # the quantile of the ink's density at which the discs must still overlap so
LARGEST_RADIUS = 14  # units
USUAL_DOT = 3  # units across
SOFT_RIM = 2  # pixels
FIRST_SHARE = 0.1  # of their radius, at which the discs start
SLOW_START = 1.6  # an exponent on time, since most of the change comes while the discs are small


class Ending(NamedTuple):
    artwork: list[Bitmap]
    mask: Mask
    area: Group

    @classmethod
    def of(cls, placed: Placement, layout: Layout) -> Self:
        artwork = exact_artwork(placed.run, layout, placed.view)
        (pale,) = placed.run.plot.typical_heights([PALE_INK])
        points = placed.points[:: math.ceil(len(placed.points) / MOST_DISCS)]
        radius = placed.view.scale * math.sqrt(OVERLAP / (math.pi * pale * len(points)))
        radius = min(radius, LARGEST_RADIUS * layout.unit)
        # The discs must also reach past the rims of the dots.
        dot_size = layout.look.dot_size or USUAL_DOT * layout.unit
        radius = radius + SOFT_RIM + dot_size / 2
        mask = Mask(artwork, placed.view(points), radius)
        return cls(artwork, mask, Group((), clip=placed.area, bounds_only=True))

    def at(self, time: float) -> Shape:
        if time >= 1:
            return self.area._replace(shapes=[Fade(), *self.artwork])
        share = FIRST_SHARE + (1 - FIRST_SHARE) * time**SLOW_START
        return self.area._replace(shapes=[Uncovered(self.mask, share)])
