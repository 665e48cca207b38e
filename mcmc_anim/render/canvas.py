"""The one drawing primitive: round, anti-aliased dots. A line is a row of them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from ..animation import Frame
from ..arrays import Floats, Ints, Points, batches
from ..colors import Colors, mix
from .routes import along

STENCIL_PIXELS = 150_000  # worked on at once, to stay in the processor's cache


class Canvas:
    def __init__(self, pixels: Colors) -> None:
        self.pixels = pixels  # (height, width)
        self._claims = np.zeros(pixels.size, np.uint32)
        self._bounds = np.array([(0, 0), pixels.shape[::-1]], np.float32)[..., None, None]
        self._touched: list[Ints] | None = None  # since the last frame, unless they are too many
        self._touches = 0
        self._covered: list[tuple[Ints | slice, Colors]] | None = None  # while drawing briefly

    def frame(self) -> Frame:
        """The pixels, and where they were drawn on since the last frame."""
        touched, self._touched, self._touches = self._touched, [], 0
        return Frame(self.pixels, np.concatenate(touched) if touched else None)

    @contextmanager
    def briefly(self) -> Iterator[None]:
        """Whatever is drawn within the block is taken off again after it."""
        covered = self._covered = []
        yield
        self._covered = None
        for places, colors in reversed(covered):
            self._put(places, colors)

    def reset(self, pixels: Colors) -> None:
        self._put(slice(None), pixels.ravel())

    def stamp(
        self,
        centres: Points,
        radius: ArrayLike,
        color: ArrayLike,
        opacity: ArrayLike = 1,
        box: Floats | None = None,
    ) -> None:
        """Draw (n, 2) dots. Radius, colour and opacity have one value, or one for each dot.

        Nothing is drawn outside the `box`, which is two corners.
        """
        count = len(centres)
        if not count:
            return
        table = np.empty((4, count), np.float32)
        table[:2], table[2], table[3] = centres.T, radius, opacity
        colors = np.empty(count, np.uint32)
        colors[:] = color
        bounds = self._bounds if box is None else box[..., None, None].clip(*self._bounds)
        widest = math.ceil(2 * table[2].max()) + 1  # pixels across
        if count * widest**2 <= STENCIL_PIXELS:
            self._stamp(table, colors, widest, bounds)
            return
        # Sorted by size, small dots do not pay for a large stencil, and end up on top.
        spans = np.ceil(2 * table[2]) + 1
        for span in range(widest, int(spans.min()) - 1, -1):
            alike = np.flatnonzero(spans == span)
            for batch in batches(len(alike), STENCIL_PIXELS // span**2):
                self._stamp(table.take(alike[batch], axis=1), colors[alike[batch]], span, bounds)

    def line(self, path: Points, width: float, color: ArrayLike, opacity: float = 1) -> None:
        """Draw a line through (n, 2) points."""
        centres = np.vstack([path[:1], along(path[None], spacing(width / 2))[0], path[-1:]])
        self.stamp(centres, width / 2, color, opacity)

    def _stamp(self, table: Floats, colors: Colors, span: int, bounds: Floats) -> None:
        centres, radius, opacity = table[:2, None], table[2], table[3]
        # For x and for y: the (span, dots) pixels near each dot, and their squared distances to it.
        near = np.floor(centres - radius) + np.arange(span, dtype=np.float32)[:, None]
        squares = np.square(near + (0.5 - centres))
        squares[(near < bounds[0]) | (near >= bounds[1])] = 1e6
        columns, rows = near.astype(np.int32)

        # Shaped (row, column, dot). Coverage falls from 1 to 0 over the pixel around the rim.
        coverage = radius + 0.5 - np.sqrt(squares[1, :, None] + squares[0])
        share = (np.minimum(coverage, 1, out=coverage) * (255 * opacity)).astype(np.int32)
        touched = (share.ravel() >= 4).nonzero()[0]
        places = (rows[:, None] * self.pixels.shape[1] + columns).take(touched).astype(np.intp)

        # Where dots overlap, the one that covers most of the pixel wins it; on a tie, the newest.
        claims = (share << 24 | np.arange(len(radius), dtype=np.int32)).take(touched)
        claims = claims.view(np.uint32)
        np.maximum.at(self._claims, places, claims)
        won = (self._claims.take(places) == claims).nonzero()[0]
        places, claims = places.take(won), claims.take(won)
        self._claims[places] = 0

        winning_share = (claims >> 24) + (claims >> 31)  # from 0..255 to 0..256
        under = self.pixels.take(places)
        self._put(places, mix(under, colors.take(claims & 0xFFFFFF), winning_share))

    def _put(self, places: Ints | slice, colors: Colors) -> None:
        flat = self.pixels.reshape(-1)
        if self._covered is not None:
            self._covered.append((places, flat[places].copy()))
        flat[places] = colors
        self._touches += colors.size
        if isinstance(places, slice) or self._touches > flat.size // 8:
            self._touched = None
        elif self._touched is not None:
            self._touched.append(places)


def spacing(radius: float) -> float:
    """How far apart dots may be and still make a smooth line."""
    return max(0.7, 0.6 * radius)
