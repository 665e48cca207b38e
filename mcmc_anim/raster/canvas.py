"""Pixels to stamp dots on. A line is a row of dots."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Ints, Points
from ..common.colors import Colors, mix
from ..scene.routes import along
from ..scene.timeline import Frame
from .stencils import Dots, Stencil, stencils, stencils_in_turn


class Canvas:
    def __init__(self, pixels: Colors) -> None:
        self.pixels = pixels  # (height, width)
        self._claims = np.zeros(pixels.size, np.uint32)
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

    def draw(self, dots: Dots) -> None:
        self._press(stencils(dots, self.pixels.shape))

    def draw_in_turns(self, dots: Dots, stops: Ints) -> Iterator[None]:
        """Each step draws the dots up to the next stop."""
        return map(self._press, stencils_in_turn(dots, stops, self.pixels.shape))

    def stamp(
        self,
        centres: Points,
        radius: ArrayLike,
        color: ArrayLike,
        opacity: ArrayLike = 1,
        box: Floats | None = None,
    ) -> None:
        """Draw (n, 2) dots. Radius, colour and opacity have one value, or one for each dot."""
        radii, opacities = (np.full(len(centres), each, np.float32) for each in (radius, opacity))
        self.draw(Dots(centres, radii, np.full(len(centres), color, np.uint32), box, opacities))

    def line(self, path: Points, width: float, color: ArrayLike, opacity: float = 1) -> None:
        """Draw a line through (n, 2) points."""
        centres = np.vstack([path[:1], along(path[None], spacing(width / 2))[0], path[-1:]])
        self.stamp(centres, width / 2, color, opacity)

    def _press(self, in_order: Iterable[Stencil]) -> None:
        for stencil in in_order:
            covered = stencil.covered.ravel().nonzero()[0]
            places = stencil.places.take(covered).astype(np.intp)
            claims = stencil.claims.take(covered)

            # Where dots overlap, the one that covers most of a pixel wins it; on a tie, the newest.
            np.maximum.at(self._claims, places, claims)
            won = (self._claims.take(places) == claims).nonzero()[0]
            places, claims = places.take(won), claims.take(won)
            self._claims[places] = 0

            shares = (claims >> 24) + (claims >> 31)  # from 0..255 to 0..256
            colors = stencil.colors.take(claims & 0xFFFFFF)
            self._put(places, mix(self.pixels.take(places), colors, shares))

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
