"""Particles that each follow a curve to or from a place of rest, and draw a streak along it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, Points
from ..common.colors import Colors

EASING = 1.7  # the exponent on time that gives a particle's distance from its place of rest


@dataclass(frozen=True, eq=False)
class Gust:
    """Each array has one entry for each particle. A vector film groups those that move alike."""

    step: float  # the distance between waypoints
    paths: Points  # (particles, waypoints, 2), from the place of rest outward
    lengths: Floats  # how far along its path each one flies
    sights: Floats  # how far along its path it shows, which is short of the canvas's edge
    rests: Floats  # the time at which it lands or takes off
    durations: Floats  # of its flight; negative if that comes before the rest
    exposures: Floats  # the time by which the end of its streak is behind its head
    widths: Floats
    colors: Colors

    def distances(self, times: Floats | float, which: Ints) -> Floats:
        """How far along their paths these particles are."""
        flown = ((times - self.rests[which]) / self.durations[which]).clip(0, 1)
        distances: Floats = self.lengths[which] * flown**EASING
        return distances

    def places(self, distances: Floats, which: Ints) -> Points:
        waypoints = self.paths.shape[1]
        steps = distances / self.step
        before = steps.astype(np.intp).clip(max=waypoints - 2)
        flat = self.paths.reshape(-1, 2)
        start, end = (flat.take(which * waypoints + before + k, axis=0) for k in (0, 1))
        places: Points = start + (steps - before)[:, None] * (end - start)
        return places

    @property
    def spans(self) -> tuple[Floats, Floats]:
        """The times at which each streak appears, and at which it is gone."""
        far = self.rests + self.durations
        return np.minimum(self.rests, far), np.maximum(self.rests, far) + self.exposures


class Streaks(NamedTuple):
    """A gust at one moment. A vector film stores the gust once, for all its moments."""

    gust: Gust
    time: float
