"""What the groups around a shape add up to."""

from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Ints
from .shapes import Group


class Window(NamedTuple):
    offset: Ints
    clip: Ints  # two corners, on the canvas
    channel: int | None = None
    cuts: bool = False  # whether the clip is part of the picture

    @classmethod
    def whole(cls, width: int, height: int) -> Self:
        return cls(np.zeros(2, int), np.array([(0, 0), (width, height)]))

    def inside(self, group: Group) -> Self:
        offset = self.offset + group.offset
        clip = self.clip if group.clip is None else (group.clip + offset).clip(*self.clip)
        channel = self.channel if group.channel is None else group.channel
        cuts = self.cuts or (group.clip is not None and not group.bounds_only)
        return type(self)(offset, clip, channel, cuts)

    def holds(self, other: "Window") -> bool:
        return bool((self.clip[0] <= other.clip[0]).all() and (other.clip[1] <= self.clip[1]).all())
