"""Draws every kind of shape on pixels."""

from collections.abc import Container, Iterable, Iterator

import numpy as np

from ..common.arrays import Bools, Floats, Ints
from ..common.colors import ALL_BITS, CLEAR, Colors, mix, over
from ..scene.shapes import (
    Bitmap,
    Dots,
    Fade,
    Group,
    Lines,
    Mask,
    Particles,
    Rectangles,
    Shape,
    Swelling,
    Text,
    Uncovered,
)
from ..scene.streaks import Streaks
from ..scene.window import Window
from .dots import Coverage, as_dots, coverage
from .masks import by_distance
from .stencils import Stencil, of_rectangles, of_text, overlap, slices
from .streaks import streak_dots

SMALL_RADIUS = 5
STREAK_SHADES = 3


class Canvas:
    def __init__(
        self, width: int, height: int, background: Colors, few_shades: bool = False
    ) -> None:
        """`few_shades` suits a format with a palette, in which each shade of a streak costs."""
        self._streak_shades = STREAK_SHADES if few_shades else None
        self.pixels = np.full((height, width), background, np.uint32)
        self.touched = np.zeros((height, width), bool)  # what was drawn on; its reader clears it
        self._background = background
        self.whole = Window.whole(width, height)
        self._best = np.zeros(width * height, np.uint32)
        self._masks: dict[Mask, tuple[Ints, Floats, Colors]] = {}

    def draw(self, shapes: Iterable[Shape], window: Window | None = None) -> None:
        window = window or self.whole
        for shape in shapes:
            match shape:
                case Group():
                    self.draw(shape.shapes, window.inside(shape))
                case Dots():
                    self._dots(shape, window)
                case Lines():
                    self._dots(as_dots(shape), window)
                case Rectangles() | Text():
                    for stencil in self.stencils(shape, window):
                        self._blend(*stencil, window)
                case Particles(flight, time, on_grid):
                    dots = flight.at(time)
                    self._dots(_on_pixel_corners(dots) if on_grid else dots, window)
                case Streaks():
                    self._dots(streak_dots(shape), window, self._streak_shades)
                case Swelling(growth, frame):
                    self._dots(growth.at(frame), window)
                case Bitmap(pixels, left, top):
                    box, pixels = overlap(pixels, left, top, window)
                    area = self._area(box, pixels != CLEAR)
                    area[...] = _mixed(window, area, over(pixels, area))
                case Uncovered(mask, share):
                    self._uncover(mask, share * mask.radius, window)
                case Fade(share):
                    inked = self.pixels[slices(window.clip)] != self._background
                    area = self._area(window.clip, inked)
                    part = None if share == 1 else np.array(256 * share, np.uint32)
                    area[inked] = _mixed(window, area[inked], self._background, part)

    def stencils(
        self, shape: Dots | Lines | Rectangles | Text, window: Window
    ) -> Iterator[Stencil]:
        """They may be painted later, and more than once."""
        width = self.pixels.shape[1]
        match shape:
            case Text():
                yield of_text(shape, window, width)
            case Rectangles():
                yield of_rectangles(shape, window, width)
            case Lines():
                yield from map(self._winners, self._coverage(as_dots(shape), window))
            case Dots():
                yield from map(self._winners, self._coverage(shape, window))

    def paint(self, stencil: Stencil, window: Window) -> None:
        """Unlike `draw`, it does not mark the pixels as touched."""
        places, colors, shares = stencil
        if len(places):
            self.pixels.ravel()[places] = _mixed(window, self.pixels.take(places), colors, shares)

    def keep_only(self, masks: Container[Mask]) -> None:
        """Forget what was worked out for any other mask. A morph has one for each logo."""
        self._masks = {mask: kept for mask, kept in self._masks.items() if mask in masks}

    def _dots(self, dots: Dots, window: Window, shades: int | None = None) -> None:
        for places, ranks, some in self._coverage(dots, window):
            # Most dots land on ink of their own colour, and change nothing there.
            new = (self.pixels.take(places) != some.colors.take(ranks & 0xFFFFFF)).nonzero()[0]
            places, colors, shares = self._winners(
                Coverage(places.take(new), ranks.take(new), some)
            )
            if shades:
                shares = (shares * shades + 128) // 256 * 256 // shades
            self._blend(places, colors, shares, window)

    def _coverage(self, dots: Dots, window: Window) -> Iterable[Coverage]:
        if not len(dots.radii):
            return ()
        if np.count_nonzero(window.offset):
            dots = dots._replace(centres=dots.centres + window.offset)
        return coverage(dots, window.clip, self.pixels.shape[1])

    def _winners(self, covered: Coverage) -> Stencil:
        """Where dots overlap, the one that covers most of a pixel wins it; on a tie, the newest."""
        places, ranks, dots = covered
        np.maximum.at(self._best, places, ranks)
        best = (self._best.take(places) == ranks).nonzero()[0]
        places = places.take(best)
        ranks = ranks.take(best)
        self._best[places] = 0
        shares = (ranks >> 24) + (ranks >> 31)  # from 0..255 to 0..256
        return Stencil(places, dots.colors.take(ranks & 0xFFFFFF), shares)

    def _uncover(self, mask: Mask, radius: float, window: Window) -> None:
        height, width = self.pixels.shape
        if mask not in self._masks:
            picture = Canvas(width, height, self._background)
            picture.draw(mask.picture, window)
            places, distances = by_distance(
                mask.centres + window.offset, mask.radius, window.clip, width
            )
            if mask.sweep is not None:
                rows, columns = np.divmod(places, width)
                gains = (np.column_stack([columns, rows]) - window.offset) @ mask.sweep
                distances = distances - mask.radius * gains
                order = distances.argsort()
                places = places[order]
                distances = distances[order]
            self._masks[mask] = places, distances, picture.pixels.take(places)
        places, distances, colors = self._masks[mask]
        inside, rim = distances.searchsorted([radius - 1, radius])
        shares = (256 * (radius - distances[inside:rim])).astype(np.uint32)
        for part, share in ((slice(inside), None), (slice(inside, rim), shares)):
            self._blend(places[part], colors[part], share, window)

    def _blend(self, places: Ints, colors: Colors, shares: Ints | None, window: Window) -> None:
        self.pixels.ravel()[places] = _mixed(window, self.pixels.take(places), colors, shares)
        self.touched.ravel()[places] = True

    def _area(self, box: Ints, changing: Bools) -> Colors:
        """The pixels between two corners, of which those that are `changing` will be drawn on."""
        self.touched[slices(box)] |= changing
        return self.pixels[slices(box)]


def _mixed(window: Window, old: Colors, new: Colors, shares: Ints | None = None) -> Colors:
    """Mix in the new colours, as far as the window's write mask allows."""
    mixed = new if shares is None else mix(old, new, shares)
    if window.write_mask == ALL_BITS:
        return mixed
    mask = np.uint32(window.write_mask)
    merged: Colors = old & ~mask | mixed & mask
    return merged


def _on_pixel_corners(dots: Dots) -> Dots:
    """Small particles then look alike in every frame. They do not twinkle, and a GIF is smaller."""
    small = dots.radii[:, None] < SMALL_RADIUS
    return dots._replace(centres=np.where(small, np.rint(dots.centres), dots.centres))
