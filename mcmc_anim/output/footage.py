"""A film as whole frames with straight alpha, which is how editors take it."""

from collections.abc import Iterator

import numpy as np

from ..common.arrays import Ints
from ..common.colors import Colors, to_image
from ..raster.frames import pictures
from ..scene.timing.timeline import Timeline

MICROSECONDS = 1_000_000  # ticks in a second


def at_rate(timeline: Timeline, rate: float) -> Iterator[tuple[Ints, int]]:
    """Yield each RGBA frame, and how often it is shown at `rate` frames a second."""
    for pixels, _, ticks in pictures(timeline, rate):
        yield _straight(pixels), ticks


def timed(timeline: Timeline) -> Iterator[tuple[Ints, float]]:
    """Yield each RGBA frame, and the seconds for which it is shown."""
    for frame, ticks in at_rate(timeline, MICROSECONDS):
        yield frame, ticks / MICROSECONDS


def _straight(pixels: Colors) -> Ints:
    return np.array(to_image(pixels).convert("RGBA"))
