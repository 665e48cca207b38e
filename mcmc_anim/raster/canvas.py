"""Draws every kind of shape on pixels."""

from collections.abc import Iterable

import numpy as np

from ..common.arrays import Array, Bools, Floats, Ints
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
from .dots import as_dots, coverage
from .masks import by_distance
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
        self._whole = Window.whole(width, height)
        self._best = np.zeros(width * height, np.uint32)
        self._masks: dict[Mask, tuple[Ints, Floats, Colors]] = {}

    def draw(self, shapes: Iterable[Shape], window: Window | None = None) -> None:
        window = window or self._whole
        for shape in shapes:
            match shape:
                case Group():
                    self.draw(shape.shapes, window.inside(shape))
                case Dots():
                    self._dots(shape, window)
                case Lines():
                    self._dots(as_dots(shape), window)
                case Particles(flight, time, on_grid):
                    dots = flight.at(time)
                    self._dots(_on_pixel_corners(dots) if on_grid else dots, window)
                case Streaks():
                    self._dots(streak_dots(shape), window, self._streak_shades)
                case Swelling(growth, frame):
                    self._dots(growth.at(frame), window)
                case Rectangles(corners, color):
                    boxes = np.rint(corners + window.offset).astype(int).clip(*window.clip)
                    for area in map(self._area, boxes):
                        area[...] = _mixed(window, area, color)
                case Text():
                    from .text import text_coverage  # FreeType is slow to load

                    shares = text_coverage(shape.words, shape.size, shape.bold, shape.font)
                    left, top = round(shape.x - shape.align * shares.shape[1]), round(shape.y)
                    box, shares = _overlap(shares, left, top, window)
                    area = self._area(box)
                    area[...] = _mixed(window, area, shape.color, shares)
                case Bitmap(pixels, left, top):
                    box, pixels = _overlap(pixels, left, top, window)
                    shown = pixels != CLEAR
                    area = self._area(box, shown)
                    under = area[shown]
                    area[shown] = _mixed(window, under, over(pixels[shown], under))
                case Uncovered(mask, share):
                    self._uncover(mask, share * mask.radius, window)
                case Fade(share):
                    inked = self.pixels[_slices(window.clip)] != self._background
                    area = self._area(window.clip, inked)
                    part = None if share == 1 else np.array(256 * share, np.uint32)
                    area[inked] = _mixed(window, area[inked], self._background, part)

    def _dots(self, dots: Dots, window: Window, shades: int | None = None) -> None:
        if not len(dots.radii):
            return
        if np.count_nonzero(window.offset):
            dots = dots._replace(centres=dots.centres + window.offset)
        for places, ranks, some in coverage(dots, window.clip, self.pixels.shape[1]):
            # Most dots land on ink of their own colour, and change nothing there.
            new = (self.pixels.take(places) != some.colors.take(ranks & 0xFFFFFF)).nonzero()[0]
            places, ranks = places.take(new), ranks.take(new)
            # Where dots overlap, the one that covers most of a pixel wins it; on a tie, the newest.
            np.maximum.at(self._best, places, ranks)
            best = (self._best.take(places) == ranks).nonzero()[0]
            places, ranks = places.take(best), ranks.take(best)
            self._best[places] = 0

            shares = (ranks >> 24) + (ranks >> 31)  # from 0..255 to 0..256
            if shades:
                shares = (shares * shades + 128) // 256 * 256 // shades
            self._blend(places, some.colors.take(ranks & 0xFFFFFF), shares, window)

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
                places, distances = places[order], distances[order]
            self._masks[mask] = places, distances, picture.pixels.take(places)
        places, distances, colors = self._masks[mask]
        inside, rim = distances.searchsorted([radius - 1, radius])
        shares = (256 * (radius - distances[inside:rim])).astype(np.uint32)
        for part, share in ((slice(inside), None), (slice(inside, rim), shares)):
            self._blend(places[part], colors[part], share, window)

    def _blend(self, places: Ints, colors: Colors, shares: Ints | None, window: Window) -> None:
        self.pixels.ravel()[places] = _mixed(window, self.pixels.take(places), colors, shares)
        self.touched.ravel()[places] = True

    def _area(self, box: Ints, changing: Bools | bool = True) -> Colors:
        """The pixels between two corners, of which those that are `changing` will be drawn on."""
        self.touched[_slices(box)] |= changing
        return self.pixels[_slices(box)]


def _slices(box: Ints) -> tuple[slice, slice]:
    (left, top), (right, bottom) = box.tolist()
    return slice(top, bottom), slice(left, right)


def _overlap(grid: Array, left: int, top: int, window: Window) -> tuple[Ints, Array]:
    """The corners on the canvas between which a grid shows, and that part of the grid."""
    corner = window.offset + np.array([left, top])
    box = np.array([corner, corner + grid.shape[::-1]]).clip(*window.clip)
    return box, grid[_slices(box - corner)]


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
