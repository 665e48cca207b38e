"""How the picture behind a target looks: its colours, its paper and its page."""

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
from ..common.colors import Colors, from_image
from ..picture.paper import Separation


class Artwork:
    """The part of a picture that has anything on it, and where that lies on a target's grid."""

    def __init__(
        self, picture: Separation, page: Floats, channel: int | None = None, is_picture: bool = True
    ) -> None:
        """`page` is the whole picture's corners, in cells."""
        self.paper, self.page = picture.paper, page
        self.channel = channel  # if this is only the red, green or blue of a picture
        self.is_picture = is_picture
        self.fuller: Artwork | None = None  # with all the channels, or in more detail
        shown = picture.contrast > 0
        if picture.cut_out:
            shown |= np.asarray(picture.cut_out.getchannel("A")) > 127
        box = left, top, right, bottom = Image.fromarray(shown).getbbox() or (0, 0, 1, 1)
        self.corners = page[0] + np.reshape(box, (2, 2)) * np.ptp(page, axis=0) / picture.image.size
        self.image = picture.image.crop(box)
        self.cut_out = picture.cut_out.crop(box) if picture.cut_out else None
        self.contrast = picture.contrast[top:bottom, left:right].copy()

    def add_detail(self, finer: "Artwork") -> None:
        """Take the same picture drawn larger, for an ending to show."""
        if finer.paper == self.paper:
            scale = np.ptp(self.page, axis=0) / np.ptp(finer.page, axis=0)
            finer.corners = self.page[0] + (finer.corners - finer.page[0]) * scale
            finer.page, self.fuller = self.page, finer

    @property
    def in_full(self) -> "Artwork":
        return self.fuller or self

    @property
    def _pixels_per_cell(self) -> Floats:
        scale: Floats = self.image.size / np.ptp(self.corners, axis=0)
        return scale

    def at(self, grid: Array, points: Points) -> Array:
        """Look points up in a grid that has a value for each pixel."""
        return at(grid, (points - self.corners[0]) * self._pixels_per_cell)

    def color_at(self, points: Points) -> Colors:
        return self.at(self.ink_colors, points)

    def resampled(self, x: Floats, y: Floats) -> Colors:
        """The picture on its paper, at a lattice of points."""
        (left, top), (across, down) = self.corners[0], self._pixels_per_cell
        steps = [(each[-1] - each[0]) / (len(each) - 1) for each in (x, y)]
        matrix = (
            *(steps[0] * across, 0, (x[0] - steps[0] / 2 - left) * across),
            *(0, steps[1] * down, (y[0] - steps[1] / 2 - top) * down),
        )
        affine = Image.Transform.AFFINE
        return from_image(
            self.image.transform((len(x), len(y)), affine, matrix, fillcolor=self.paper)
        )

    @cached_property
    def ink_colors(self) -> Colors:
        return _ink_colors(self.image, self.contrast)

    @cached_property
    def is_photo(self) -> bool:
        """Inked all over, and much of it rough."""
        cell = -(-max(self.image.size) // 512)
        inked = self.contrast[::cell, ::cell] > 0
        if inked.mean() <= 0.85:
            return False
        gray = (
            self.image.convert("L") if self.channel is None else self.image.getchannel(self.channel)
        )
        levels = np.asarray(gray.reduce(cell))
        return bool((inked & (dilate(levels) - erode(levels) > 2)).mean() > 0.4)

    @cached_property
    def has_tones(self) -> bool:
        """Whether it is shaded throughout, and not made of a few flat inks."""
        counts = np.bincount(self.contrast[::3, ::3].ravel(), minlength=9)[1:]
        return bool(np.sort(counts)[-8:].sum() < 0.6 * counts.sum())

    @cached_property
    def darkness(self) -> float:
        """The sum of the contrast, over an area in cells."""
        return float(self.contrast.sum(dtype=float) / self._pixels_per_cell.prod())

    @cached_property
    def main_color(self) -> Colors:
        """The colour that most of the ink has."""
        inked = np.flatnonzero(self.contrast)
        some = inked[:: 1 + len(inked) // 2000]
        colors, index = np.unique(self.ink_colors.take(some), return_inverse=True)
        return np.asarray(colors[np.bincount(index, self.contrast.take(some)).argmax()])


def _ink_colors(image: Image.Image, contrast: Ints) -> Colors:
    """The picture, with the ink's own colour where anti-aliasing mixed it with the paper."""
    height, width = contrast.shape
    colors = np.empty((height, width), np.uint32)
    for rows in batches(height, 128):  # all at once would take three more copies
        colors[rows] = from_image(image.crop((0, rows.start, width, rows.stop)))

    peak = dilate(contrast, 2)
    near_paper = erode_with_zeros(contrast) <= peak // 64  # as a soft shadow is not
    fringe = np.flatnonzero(near_paper & (contrast > 0) & (contrast < peak - peak // 8))
    # Climb to the strongest ink nearby, on a grid with a border so that no row wraps around.
    bordered, stride = np.pad(contrast, 1), width + 2
    neighbours = np.add.outer([0, -stride, stride], [0, -1, 1]).ravel()
    origin = (fringe // width + 1) * stride + fringe % width + 1
    for _ in range(2):
        origin += neighbours[bordered.take(origin[:, None] + neighbours).argmax(axis=1)]
    colors.put(fringe, colors[origin // stride - 1, origin % stride - 1])
    return colors
