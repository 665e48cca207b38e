"""What the groups around a shape add up to."""

from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Ints
from ..common.colors import ALL_BITS
from .shapes import Group


class Window(NamedTuple):
    offset: Ints
    clip: Ints  # two corners, on the canvas
    write_mask: int = ALL_BITS
    cuts: bool = False  # whether the clip is part of the picture

    @classmethod
    def whole(cls, width: int, height: int) -> Self:
        return cls(np.zeros(2, int), np.array([(0, 0), (width, height)]))

    def inside(self, group: Group) -> Self:
        offset = self.offset + group.offset
        clip = self.clip if group.clip is None else (group.clip + offset).clip(*self.clip)
        cuts = self.cuts or (group.clip is not None and not group.bounds_only)
        return type(self)(offset, clip, self.write_mask & group.write_mask, cuts)

    def holds(self, other: Window) -> bool:
        return bool((self.clip[0] <= other.clip[0]).all() and (other.clip[1] <= self.clip[1]).all())
