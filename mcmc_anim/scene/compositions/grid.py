"""Equal panels in rows and columns, each under a header."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Floats, Ints
from ...options.tables import STYLES
from ...targets.input import Input
from ..scene import ColorUse, Frame, Scene
from ..shapes import Text
from ..space.layout import Layout, proportions, unit_of

PANEL_SIDE = 384  # unless --size says otherwise
HEADER = 0.15  # a label's height, as a share of its panel's width
TITLE_SIZE = 0.36  # as a share of that height
TITLE_FIT = 1.5  # the largest font size, in the widths that the panel has for each letter
LEAST_WIDTH = 0.7  # of a panel, in its picture's longer side, to hold the label
MOST_IN_ONE_ROW = 3


class Grid(NamedTuple):
    panel: Layout
    header: int  # its height
    columns: int
    corner: Ints  # of the first header

    @classmethod
    def of(cls, inputs: Sequence[Input], count: int, layout: Layout) -> Self:
        size = np.array([layout.width, layout.height])
        shape = _panel_shape(proportions(inputs, layout.look))
        columns = _columns(shape, count, size)
        rows = math.ceil(count / columns)
        scale = (size / _extent(shape, count, columns)).min()
        header = int(HEADER * shape[0] * scale)
        width = max(1, layout.width // columns)
        height = max(1, layout.height // rows - header)
        if not STYLES[layout.look.style].fills_canvas:
            height = min(height, max(1, round(shape[1] * scale)))
        corner = (size - (columns * width, rows * (header + height))) // 2
        panel = replace(layout, width=width, height=height, unit=unit_of(width, height))
        panel = replace(panel, around=(0, 0, 0, 0))  # nothing may stray into a neighbour
        return cls(panel, header, columns, corner)

    def placed(self, index: int, scene: Scene) -> Scene:
        left, top = self._header_corner(index)
        return scene.moved((left, top + self.header), self.panel)

    def title(self, index: int, words: str, top: float) -> Text:
        size = min(TITLE_SIZE * self.header, TITLE_FIT * self.panel.width / len(words))
        return self.text(index, words, top, size)._replace(bold=True)

    def text(self, index: int, words: str, top: float, size: float) -> Text:
        """Centred in a panel's header. `top` is a share of the header's height."""
        x, y = self._header_corner(index)
        middle = x + self.panel.width / 2
        return Text(words, middle, y + top * self.header, size, self.panel.text_color, 0.5)

    def together(self, scenes: Sequence[Scene]) -> Scene:
        """The placed scenes, on one clock."""
        return Scene(
            lambda: map(Frame.together, zip(*(scene.play() for scene in scenes), strict=True)),
            ColorUse.together([scene.colors for scene in scenes]).adding(self.panel.text_color),
            [each for scene in scenes for each in scene.placements],
            stops=next((scene.stops for scene in scenes if scene.stops), ()),  # the first panel's
        )

    def _header_corner(self, index: int) -> tuple[int, int]:
        row, column = divmod(index, self.columns)
        left, top = self.corner.tolist()
        return left + column * self.panel.width, top + row * (self.header + self.panel.height)


def grid_proportions(picture: Floats, count: int) -> Floats:
    """The width and height of all the panels together, with a picture's longer side as 1."""
    columns = count if count <= MOST_IN_ONE_ROW else math.ceil(count / 2)
    return _extent(_panel_shape(picture), count, columns)


def _columns(shape: Floats, count: int, size: Floats) -> int:
    """As many as let the panels be largest."""
    return max(range(count, 0, -1), key=lambda n: float((size / _extent(shape, count, n)).min()))


def _panel_shape(picture: Floats) -> Floats:
    shape: Floats = np.maximum(picture, (LEAST_WIDTH, 0))
    return shape


def _extent(shape: Floats, count: int, columns: int) -> Floats:
    width, height = shape
    return np.array([columns * width, math.ceil(count / columns) * (height + HEADER * width)])
