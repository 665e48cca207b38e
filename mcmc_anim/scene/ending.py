"""--ending logo: the samples swell and merge into the exact artwork."""

import math
from typing import NamedTuple, Self

import numpy as np

from .exact import exact_artwork
from .layout import Layout
from .scene import Placement
from .shapes import Bitmap, Fade, Group, Mask, Shape, Uncovered

SHARE = 0.2  # of the frames
OVERLAP = 14  # discs on a typical point of ink, by which the picture is whole


class Ending(NamedTuple):
    artwork: Bitmap
    mask: Mask
    area: Group

    @classmethod
    def of(cls, placed: Placement, layout: Layout) -> Self:
        artwork = exact_artwork(placed.run, layout, placed.view)
        (pale,) = placed.run.target.typical_heights([0.05])
        radius = placed.view.scale * math.sqrt(OVERLAP / (math.pi * pale * len(placed.points)))
        radius = float(np.clip(radius, 2 + (layout.look.dot_size or 0) / 2, 14 * layout.unit + 2))
        mask = Mask([artwork], placed.view(placed.points), radius)
        return cls(artwork, mask, Group((), clip=placed.area))

    def at(self, time: float) -> Shape:
        if time >= 1:
            return self.area._replace(shapes=[Fade(), self.artwork])
        # Most of the change comes while the discs are small, so that part goes slowly.
        return self.area._replace(shapes=[Uncovered(self.mask, 0.12 + 0.88 * time**2)])
