"""How the picture behind a target looks: its colours, its paper and its page."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from PIL import Image

from ..common.arrays import (
    Array,
    Floats,
    Ints,
    Points,
    at,
    batches,
    dilate,
    erode,
    erode_with_zeros,
)
from ..common.colors import Colors, from_image, is_dark
from ..options.kinds import RGB
from ..picture.paper import Separation, lay_on

PALE = 30  # the contrast below which a solid part would get too few samples to show
ENOUGH_DETAIL = 1330  # pixels: on a longer canvas, an ending draws a vector picture again
# A photo is inked nearly all over, and much of it varies from pixel to pixel.
PHOTO_INKED = 0.85
PHOTO_ROUGH = 0.4
ROUGH_LEVELS = 2
# Flat artwork has most of its ink in a few levels of contrast.
FLAT_LEVELS = 8
FLAT_SHARE = 0.6
SAME_PLACE = 0.01  # the share of its page by which a dark version may reach past the light one
PHOTO_SIDE = 512  # cells, at most, in which a picture is judged to be a photo
COLOR_VOTES = 2000  # pixels, about, that choose the main colour
HALF_OPAQUE = 127
ROWS_AT_ONCE = 128
# In parts of the strongest contrast nearby: what counts as paper, and what ink may fall short.
PAPER_PARTS = 64
INK_PARTS = 8

type Box = tuple[int, int, int, int]


class Artwork:
    """The part of a picture that has anything on it, and where that lies on a target's grid."""

    def __init__(
        self,
        picture: Separation,
        page: Floats,
        is_picture: bool = True,
        fill: int = 0,
        box: Box | None = None,
    ) -> None:
        """`page` is the whole picture's corners, in cells. `box` is the part to keep, in pixels."""
        self.paper = picture.paper
        self.page = page
        self.is_picture = is_picture
        self.fill = fill  # the least weight that the target gives to a solid part of a cut-out
        self.redraw: Callable[[int], Separation] | None = None  # at a given longer side
        self._redrawn: dict[int, Artwork] = {}
        self.draw_dark: Callable[[int], Separation] | None = None  # by an SVG's own dark rules
        self._page_size = picture.image.size
        self._box = box = left, top, right, bottom = box or _shown_box(picture)
        self.corners = page[0] + np.reshape(box, (2, 2)) * np.ptp(page, axis=0) / picture.image.size
        self.image = picture.image.crop(box)
        self.cut_out = picture.cut_out.crop(box) if picture.cut_out else None
        self.contrast = picture.contrast[top:bottom, left:right].copy()

    @property
    def frame(self) -> Floats:
        """The corners of what a film must show."""
        corners: Floats = self.corners
        return corners

    def for_ending(self, side: int) -> Artwork:
        """The picture in enough detail for a canvas with this longer side, if that can be had."""
        if not self.redraw or side <= ENOUGH_DETAIL:
            return self
        if side not in self._redrawn:
            self._redrawn[side] = Artwork(self.redraw(side), self.page)
            self._redrawn[side].draw_dark = self.draw_dark
        finer = self._redrawn[side]
        return finer if finer.paper == self.paper else self

    def for_page(self, page: RGB | None) -> Artwork:
        """The version that its author made for such a page, if there is one."""
        return self._in_the_dark if page and is_dark(page) else self

    @cached_property
    def _in_the_dark(self) -> Artwork:
        if not self.draw_dark:
            return self
        drawn = self.draw_dark(max(self._page_size))
        if drawn.image.size != self._page_size:  # the two themes of an SVG film share their pixels
            image = (drawn.cut_out or drawn.image).resize(self._page_size, Image.Resampling.HAMMING)
            drawn = lay_on(image, drawn.paper)._replace(cut_out=image if drawn.cut_out else None)
        beyond = np.subtract(_shown_box(drawn), self._box) * (-1, -1, 1, 1)
        if beyond.max() > SAME_PLACE * max(self._page_size):  # the film has no room for it
            return self
        dark = Artwork(drawn, self.page, fill=self.fill, box=self._box)
        same = (dark.cut_out or dark.image) == (self.cut_out or self.image)
        return self if same else dark

    @property
    def _pixels_per_cell(self) -> Floats:
        scale: Floats = self.image.size / np.ptp(self.corners, axis=0)
        return scale

    def at(self, grid: Array, points: Points) -> Array:
        """Look points up in a grid that has a value for each pixel."""
        return at(grid, (points - self.corners[0]) * self._pixels_per_cell)

    def color_at(self, points: Points) -> Colors:
        return self.at(self.ink_colors, points)

    def fill_at(self, points: Points) -> Floats:
        """The weight that the target gives each point for being solid, whatever its colour."""
        if not self.fill or not self.cut_out:
            return np.zeros(len(points))
        weights: Floats = self.at(self._alpha, points) / 255 * self.fill
        return weights

    @cached_property
    def _alpha(self) -> Ints:
        assert self.cut_out
        return np.asarray(self.cut_out.getchannel("A"))

    def resampled(self, x: Floats, y: Floats) -> Ints:
        """The picture on its paper at a lattice of points, as (y, x, RGB) levels.

        If parts in the paper's colour are sampled, a fourth level, the opacity, outlines them.
        """
        left, top = self.corners[0]
        across, down = self._pixels_per_cell
        steps = [(each[-1] - each[0]) / (len(each) - 1) for each in (x, y)]
        matrix = (
            *(steps[0] * across, 0, (x[0] - steps[0] / 2 - left) * across),
            *(0, steps[1] * down, (y[0] - steps[1] / 2 - top) * down),
        )
        image = self.image
        if self.fill:
            image = Image.merge("RGBA", [*image.split(), Image.fromarray(self._alpha)])
        outside = (*self.paper, 0)[: len(image.mode)]
        affine = Image.Transform.AFFINE
        return np.asarray(image.transform((len(x), len(y)), affine, matrix, fillcolor=outside))

    @cached_property
    def ink_colors(self) -> Colors:
        return _ink_colors(self.image, self.contrast)

    @cached_property
    def is_photo(self) -> bool:
        """Inked all over, and much of it rough."""
        cell = math.ceil(max(self.image.size) / PHOTO_SIDE)
        inked = self.contrast[::cell, ::cell] > 0
        if inked.mean() <= PHOTO_INKED:
            return False
        levels = np.asarray(self._gray().reduce(cell))
        rough = dilate(levels) - erode(levels) > ROUGH_LEVELS
        return bool((inked & rough).mean() > PHOTO_ROUGH)

    def _gray(self) -> Image.Image:
        return self.image.convert("L")

    @property
    def is_painted(self) -> bool:
        """Whether dots must cover the ink without gaps, broad ones first."""
        return self.is_photo

    @cached_property
    def has_tones(self) -> bool:
        """Whether it is shaded throughout, and not made of a few flat inks."""
        counts = np.bincount(self.contrast[::3, ::3].ravel(), minlength=FLAT_LEVELS + 1)[1:]
        return bool(np.sort(counts)[-FLAT_LEVELS:].sum() < FLAT_SHARE * counts.sum())

    @cached_property
    def darkness(self) -> float:
        """The sum of the contrast, over an area in cells."""
        return float(self.contrast.sum(dtype=float) / self._pixels_per_cell.prod())

    @cached_property
    def main_color(self) -> Colors:
        """The colour that most of the ink has."""
        inked = np.flatnonzero(self.contrast)
        some = inked[:: 1 + len(inked) // COLOR_VOTES]
        colors, index = np.unique(self.ink_colors.take(some), return_inverse=True)
        return np.asarray(colors[np.bincount(index, self.contrast.take(some)).argmax()])


def _shown_box(picture: Separation) -> Box:
    shown = picture.contrast > 0
    if picture.cut_out:
        shown |= np.asarray(picture.cut_out.getchannel("A")) > HALF_OPAQUE
    return Image.fromarray(shown).getbbox() or (0, 0, 1, 1)


def _ink_colors(image: Image.Image, contrast: Ints) -> Colors:
    """The picture, with the ink's own colour where anti-aliasing mixed it with the paper."""
    height, width = contrast.shape
    colors = np.empty((height, width), np.uint32)
    for rows in batches(height, ROWS_AT_ONCE):  # all at once would take three more copies
        colors[rows] = from_image(image.crop((0, rows.start, width, rows.stop)))

    peak = dilate(contrast, 2)
    near_paper = erode_with_zeros(contrast) <= peak // PAPER_PARTS  # as a soft shadow is not
    fringe = np.flatnonzero(near_paper & (contrast > 0) & (contrast < peak - peak // INK_PARTS))
    # Climb to the strongest ink nearby, on a grid with a border so that no row wraps around.
    bordered = np.pad(contrast, 1)
    stride = width + 2
    neighbours = np.add.outer([0, -stride, stride], [0, -1, 1]).ravel()
    origin = (fringe // width + 1) * stride + fringe % width + 1
    for _ in range(2):
        origin += neighbours[bordered.take(origin[:, None] + neighbours).argmax(axis=1)]
    colors.put(fringe, colors[origin // stride - 1, origin % stride - 1])
    return colors
