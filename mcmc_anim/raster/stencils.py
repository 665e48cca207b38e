"""The pixels that a shape paints, worked out apart from whatever they are painted on."""

from typing import NamedTuple

import numpy as np

from ..common.arrays import Array, Ints
from ..common.colors import Colors
from ..scene.shapes import Rectangles, Text
from ..scene.window import Window

WHOLE = 256  # the share of a pixel that is all of it


class Stencil(NamedTuple):
    places: Ints  # in the flattened canvas, each at most once
    colors: Colors
    shares: Ints  # of each pixel, from 0 to WHOLE

    def select(self, which: Ints) -> Stencil:
        return Stencil(self.places.take(which), self.colors.take(which), self.shares.take(which))


def of_text(text: Text, window: Window, canvas_width: int) -> Stencil:
    from .text import text_coverage  # FreeType is slow to load

    shares = text_coverage(text.words, text.size, text.bold, text.font)
    left = round(text.x - text.align * shares.shape[1])
    box, shares = overlap(shares, left, round(text.y), window)
    return _of_grid(shares, box[0], text.color, canvas_width)


def of_rectangles(rectangles: Rectangles, window: Window, canvas_width: int) -> Stencil:
    boxes = np.rint(rectangles.corners + window.offset).astype(int).clip(*window.clip)
    corner = boxes[:, 0].min(axis=0)
    width, height = boxes[:, 1].max(axis=0) - corner
    shares = np.zeros((height, width), np.uint32)
    for (left, top), (right, bottom) in (boxes - corner).tolist():
        shares[top:bottom, left:right] = WHOLE
    return _of_grid(shares, corner, rectangles.color, canvas_width)


def _of_grid(shares: Ints, corner: Ints, color: Colors, canvas_width: int) -> Stencil:
    width = shares.shape[1]
    left, top = corner.tolist()
    inked = np.flatnonzero(shares != 0)
    places = inked + inked // max(width, 1) * (canvas_width - width) + (top * canvas_width + left)
    return Stencil(places, np.full(len(places), color, np.uint32), shares.take(inked))


def overlap(grid: Array, left: int, top: int, window: Window) -> tuple[Ints, Array]:
    """The corners on the canvas between which a grid shows, and that part of the grid."""
    corner = window.offset + np.array([left, top])
    box = np.array([corner, corner + grid.shape[::-1]]).clip(*window.clip)
    return box, grid[slices(box - corner)]


def slices(box: Ints) -> tuple[slice, slice]:
    (left, top), (right, bottom) = box.tolist()
    return slice(top, bottom), slice(left, right)
