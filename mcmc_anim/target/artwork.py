"""How the picture behind a target looks: its colours, its paper and its page."""

from functools import cached_property

import numpy as np
from PIL import Image

from ..common.arrays import Floats, Ints, Points, at, batches, dilate, erode
from ..common.colors import Colors, from_image
from ..picture.paper import Separation
from .pixels import PixelTarget

Box = tuple[int, int, int, int]  # left, top, right, bottom


class Artwork:
    """The part of a picture that lies under a target's grid."""

    ink_colors: Colors  # for each pixel
    gray: Ints  # for each cell
    page: Floats  # the whole picture's corners, in cells

    def __init__(
        self, picture: Separation, box: Box, target: PixelTarget, channel: int | None = None
    ) -> None:
        self.paper = picture.paper
        self.channel = channel  # if this is only the red, green or blue of a picture
        self._cell_pixels = target.cell_pixels
        left, top, right, bottom = box
        self.page = np.subtract([(0, 0), picture.image.size], (left, top)) / target.cell

        # Whole cells, with bare paper where they reach past the ink.
        width, height = (target.corners[1] * target.cell_pixels).tolist()
        extra = (0, height + top - bottom), (0, width + left - right)
        self._contrast = np.pad(picture.contrast[top:bottom, left:right], extra)
        image = Image.new("RGB", (width, height), picture.paper)
        image.paste(picture.image, (-left, -top))
        gray = image.convert("L") if channel is None else image.getchannel(channel)
        self.gray = np.asarray(gray.reduce(target.cell_pixels))
        self.ink_colors = _ink_colors(image, self._contrast)

    def color_at(self, points: Points) -> Colors:
        return at(self.ink_colors, points * self._cell_pixels)

    @cached_property
    def main_color(self) -> Colors:
        """The colour that most of the ink has."""
        inked = np.flatnonzero(self._contrast)
        some = inked[:: 1 + len(inked) // 2000]
        colors, index = np.unique(self.ink_colors.take(some), return_inverse=True)
        return np.asarray(colors[np.bincount(index, self._contrast.take(some)).argmax()])


def _ink_colors(image: Image.Image, contrast: Ints) -> Colors:
    """The picture, with the ink's own colour where anti-aliasing mixed it with the paper."""
    height, width = contrast.shape
    colors = np.empty((height, width), np.uint32)
    for rows in batches(height, 128):  # all at once would take three more copies
        colors[rows] = from_image(image.crop((0, rows.start, width, rows.stop)))

    peak = dilate(contrast, 2)
    near_paper = erode(np.pad(contrast, 1), 2)[1:-1, 1:-1] <= peak // 16
    fringe = np.flatnonzero(near_paper & (contrast < peak - peak // 8))
    # Climb to the strongest ink nearby, on a grid with a border so that no row wraps around.
    bordered, stride = np.pad(contrast, 1), width + 2
    neighbours = np.add.outer([0, -stride, stride], [0, -1, 1]).ravel()
    origin = (fringe // width + 1) * stride + fringe % width + 1
    for _ in range(2):
        origin += neighbours[bordered.take(origin[:, None] + neighbours).argmax(axis=1)]
    colors.put(fringe, colors[origin // stride - 1, origin % stride - 1])
    return colors
