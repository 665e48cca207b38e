"""A flight that repeats for ever."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats
from .shapes import Dots, Flight


@dataclass(frozen=True, eq=False)
class Cycle(Flight):
    """Each dot goes through the poses once in each unit of time, and then starts again.

    `times` run evenly from 0 to 1. Dots go straight from pose to pose in their first colour.
    One that has no radius in the first and last poses is never seen to start again.
    """

    delays: Floats  # when each dot starts. A vector film is smaller if many share a delay.

    def at(self, time: float) -> Dots:
        position = np.interp((time - self.delays) % 1, self.times, range(len(self.poses)))
        index = np.minimum(position.astype(np.intp), len(self.poses) - 2)
        circles = np.array([np.column_stack([pose.centres, pose.radii]) for pose in self.poses])
        dot = np.arange(len(index))
        start = circles[index, dot]
        end = circles[index + 1, dot]
        now = start + (position - index)[:, None] * (end - start)
        radii = now[:, 2].astype(np.float32)
        # Pixels show a dot of no radius as a speck, so the smallest ones fade too.
        opacities = self.poses[0].opacities * (2 * radii).clip(max=1)
        return Dots(now[:, :2], radii, self.poses[0].colors, opacities)
