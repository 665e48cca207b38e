"""Share out the canvas among the margin, the picture and the caption."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Floats
from ...common.colors import NEAR_BLACK, VANISHING, WHITE, is_dark, visibility
from ...options.kinds import RGB
from ...options.stages import LookOptions
from ...options.tables import STYLES
from ...targets.input import Input
from ..compositions import race
from ..shapes import Text
from .layout import Layout, proportions, unit_of

LINE_HEIGHT = 1.3  # in font sizes
CAPTION_GAP = 0.5  # font sizes above a caption, where --margin leaves the picture none of its own
CAPTION_TINT = 190  # of 256, from the paper to the text
LINE_ROOM = 0.075  # that an automatic canvas adds for each line, as a share of the picture's side
FONT_SIZE = 0.062  # as a share of the room's mean side
LEAST_FONT_SIZE = 11  # pixels, unless the words would not fit
MOST_WIDTH, MOST_HEIGHT = 0.94, 0.45  # shares of the room that a caption may take


class Page(NamedTuple):
    size: tuple[int, int]
    content: Layout  # the part that the scene is drawn on
    offset: tuple[int, int]
    caption: list[Text]

    @classmethod
    def of(cls, inputs: Sequence[Input], panels: int, look: LookOptions) -> Self:
        shape = proportions(inputs, look)
        shape = race.grid_proportions(shape, panels) if panels > 1 else shape
        lines = (look.caption or "").splitlines()
        size = _canvas_size(shape, len(lines), panels, look)
        margin = np.ceil((look.margin or 0) * size.min())
        room = np.maximum(size - 2 * margin, 1)

        font_size = _font_size(lines, room, look)
        gap = CAPTION_GAP if look.margin else 0
        below = np.ceil(font_size * (LINE_HEIGHT * len(lines) + gap))
        extent = np.maximum(room - (0, below), 1)
        if lines and panels == 1 and not STYLES[look.style].fills_canvas:
            # The caption stays close under the logo, and the two are centred together.
            extent[1] = np.ceil(min(extent[1], extent[0] * shape[1] / shape[0]))
        left, top = ((size - extent - (0, below)) // 2).astype(int).tolist()

        width, height = extent.astype(int).tolist()
        content = Layout(width, height, unit_of(*size), _paper(inputs[0].artwork.paper, look), look)
        color = content.tint(CAPTION_TINT)
        first = top + height + below - font_size * LINE_HEIGHT * len(lines)
        caption = [
            Text(line, size[0] / 2, y, font_size, color, 0.5, font=look.font)
            for line, y in zip(
                lines, first + font_size * LINE_HEIGHT * np.arange(len(lines)), strict=True
            )
        ]
        return cls((int(size[0]), int(size[1])), content, (left, top), caption)


def _paper(own: RGB, look: LookOptions) -> RGB:
    """What marks must show on."""
    if look.page:
        return look.page
    if isinstance(look.color, tuple) and visibility(look.color, own) < VANISHING:
        return WHITE if is_dark(look.color) else NEAR_BLACK
    return own


def _canvas_size(shape: Floats, lines: int, panels: int, look: LookOptions) -> Floats:
    if look.size and len(look.size) == 2:
        return np.array(look.size)
    caption = LINE_ROOM * lines * np.sqrt(shape.prod()) ** 0.5 * shape.max() ** 0.5
    extent = shape + np.array([0, caption])
    margin = look.margin or 0
    extent = extent + 2 * margin * extent.min() / (1 - 2 * margin)
    side = race.PANEL_SIDE * extent.max() if panels > 1 and not look.size else look.longer_side
    step = 2 if look.trim else 1  # video likes even sides, and the margin has room to give
    others = np.maximum(step * np.rint(side * extent / extent.max() / step), max(step, 2 * panels))
    size: Floats = np.where(extent == extent.max(), round(side), others.clip(max=round(side)))
    return size


def _font_size(lines: Sequence[str], room: Floats, look: LookOptions) -> float:
    """In proportion to the room, but no larger than lets every line fit."""
    if not lines:
        return 0
    from ...picture.text import open_font

    font = open_font("".join(lines), look.font or "DejaVuSans", 100)
    widest = max(1, *(font.getlength(line) for line in lines)) / 100
    fits_width = MOST_WIDTH * room[0] / widest
    fits_height = MOST_HEIGHT * room[1] / (LINE_HEIGHT * len(lines))
    usual = max(FONT_SIZE * np.sqrt(room.prod()), LEAST_FONT_SIZE)
    return float(min(usual, fits_width, fits_height))
