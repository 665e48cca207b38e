"""--ending logo: the samples swell and merge into the exact artwork."""

import math
from typing import NamedTuple, Self

from ..marks.exact import exact_artwork
from ..scene import Placement
from ..shapes import Bitmap, Fade, Group, Mask, Shape, Uncovered
from ..space.layout import Layout

SHARE = 0.2  # of the frames
OVERLAP = 14  # discs on a typical point of ink, by which the picture is whole


class Ending(NamedTuple):
    artwork: Bitmap
    mask: Mask
    area: Group

    @classmethod
    def of(cls, placed: Placement, layout: Layout) -> Self:
        artwork = exact_artwork(placed.run, layout, placed.view)
        (pale,) = placed.run.plot.typical_heights([0.05])
        radius = placed.view.scale * math.sqrt(OVERLAP / (math.pi * pale * len(placed.points)))
        # The discs must also reach past the rims of the dots.
        radius = min(radius, 14 * layout.unit) + 2 + (layout.look.dot_size or 3 * layout.unit) / 2
        mask = Mask([artwork], placed.view(placed.points), radius)
        return cls(artwork, mask, Group((), clip=placed.area, bounds_only=True))

    def at(self, time: float) -> Shape:
        if time >= 1:
            return self.area._replace(shapes=[Fade(), self.artwork])
        # Most of the change comes while the discs are small, so that part goes slowly.
        return self.area._replace(shapes=[Uncovered(self.mask, 0.1 + 0.9 * time**1.6)])
