"""The one drawing primitive: round, anti-aliased dots. A line is a row of them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Points, batches
from ..colors import Colors, mix

STENCIL_PIXELS = 150_000  # worked on at once, to stay in the processor's cache


class Canvas:
    def __init__(self, pixels: Colors) -> None:
        self.pixels = pixels  # (height, width)
        self._claims = np.zeros(pixels.size, np.uint32)

    def reset(self, pixels: Colors) -> None:
        self.pixels[...] = pixels

    def stamp(
        self, centres: Points, radius: ArrayLike, color: ArrayLike, opacity: ArrayLike = 1
    ) -> None:
        """Draw (n, 2) dots. The other arguments have one value, or one for each dot."""
        count = len(centres)
        if not count:
            return
        table = np.empty((4, count), np.float32)
        table[:2], table[2], table[3] = centres.T, radius, opacity
        colors = np.full(count, color, np.uint32)
        spans = np.ceil(2 * table[2]) + 1  # pixels across
        widest = int(spans.max())
        if count * widest**2 <= STENCIL_PIXELS:
            self._stamp(table, colors, widest)
            return
        # Sorted by size, small dots do not pay for a large stencil, and end up on top.
        for span in range(widest, int(spans.min()) - 1, -1):
            alike = np.flatnonzero(spans == span)
            for batch in batches(len(alike), STENCIL_PIXELS // span**2):
                self._stamp(table[:, alike[batch]], colors[alike[batch]], span)

    def line(self, path: Points, width: float, color: ArrayLike, opacity: float = 1) -> None:
        """Draw a line through (n, 2) points."""
        along = np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())
        stops = np.linspace(0, along[-1], math.ceil(along[-1] / spacing(width / 2)) + 1)
        centres = np.column_stack([np.interp(stops, along, axis) for axis in path.T])
        self.stamp(centres, width / 2, color, opacity)

    def _stamp(self, table: Floats, colors: Colors, span: int) -> None:
        x, y, radius, opacity = table
        height, width = self.pixels.shape
        columns, across = _stencil(x, radius, span, width)
        rows, down = _stencil(y, radius, span, height)
        # Shaped (row, column, dot). Coverage falls from 1 to 0 over the pixel around the rim.
        coverage = radius + 0.5 - np.sqrt(down[:, None] + across)
        share = np.minimum(coverage, 1, out=coverage) * (255 * opacity)
        touched = (share.ravel() >= 4).nonzero()[0]
        places = ((rows * width)[:, None] + columns).take(touched)

        # Where dots overlap, the one that covers most of the pixel wins it; on a tie, the newest.
        claims = (share.astype(np.int32) << 24 | np.arange(len(x), dtype=np.int32)).take(touched)
        np.maximum.at(self._claims, places, claims.view(np.uint32))
        claims = self._claims.take(places)
        self._claims[places] = 0

        flat = self.pixels.reshape(-1)
        winning_share = (claims >> 24) + (claims >> 31)  # from 0..255 to 0..256
        flat[places] = mix(flat.take(places), colors.take(claims & 0xFFFFFF), winning_share)


def spacing(radius: float) -> float:
    """How far apart dots may be and still make a smooth line."""
    return max(0.7, 0.6 * radius)


def _stencil(centres: Floats, radius: Floats, span: int, length: int) -> tuple[Ints, Floats]:
    """Along one axis: the (span, dots) pixels near each dot, and their squared distances to it."""
    pixels = np.floor(centres - radius) + np.arange(span, dtype=np.float32)[:, None]
    squares = (pixels + 0.5 - centres) ** 2
    inside = pixels.clip(0, length - 1)
    return inside.astype(np.intp), np.where(inside == pixels, squares, np.float32(1e6))
