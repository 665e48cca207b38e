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
from ..compositions import grid
from ..shapes import Text
from .layout import Layout, proportions, unit_of

LEAST_HEIGHT = 0.6  # of an automatic canvas's width, that captions are sized for
CAPTIONED_LOGO = 0.72  # the most of a wide room's width that a logo takes, above captions


class Page(NamedTuple):
    size: tuple[int, int]
    content: Layout  # the part that the scene is drawn on
    offset: tuple[int, int]
    caption: list[Text]

    @classmethod
    def of(cls, inputs: Sequence[Input], panels: int, look: LookOptions) -> Self:
        shape = proportions(inputs, look)
        shape = grid.grid_proportions(shape, panels) if panels > 1 else shape
        if look.caption:
            return cls._with_captions(inputs, shape, panels, look)
        size = _canvas_size(shape, panels, look)
        return cls._centred(inputs, size, _room(size, look), 0, look)

    @classmethod
    def _with_captions(
        cls, inputs: Sequence[Input], shape: Floats, panels: int, look: LookOptions
    ) -> Self:
        from .captions import set_captions

        size = _canvas_size(shape, panels, look)
        room = _room(size, look)
        named = bool(inputs[0].words)
        if _is_fixed(look):
            block = set_captions(look.caption, look.font, room, named)
        else:  # the canvas grows by what the captions need, and is then scaled to its length
            ample = room[0] * np.array([1, max(shape[1] / shape[0], LEAST_HEIGHT)])
            needed = set_captions(look.caption, look.font, ample, named).height / room[0]
            size = _canvas_size(shape + np.array([0, needed * shape[0]]), panels, look)
            room = _room(size, look)
            block = set_captions(look.caption, look.font, ample * room[0] / ample[0], named)

        below = np.ceil(block.height)
        extent = np.maximum(room - (0, below), 1)
        if panels == 1 and not STYLES[look.style].fills_canvas:
            if _is_fixed(look) and look.margin and room[0] > room[1]:
                extent[0] = np.ceil(CAPTIONED_LOGO * room[0])
            # The captions stay close under the logo, and all are centred together.
            extent[1] = np.ceil(min(extent[1], extent[0] * shape[1] / shape[0]))
        page = cls._centred(inputs, size, extent, below, look)
        first = page.offset[1] + extent[1]
        if look.margin:  # or else the picture brings a margin of its own, and the gap goes below
            first += block.gap
        caption = [
            Text(words, size[0] / 2, first + top, height, page.content.tint(tint), 0.5, font=font)
            for words, top, height, tint, font in block.lines
        ]
        return page._replace(caption=caption)

    @classmethod
    def _centred(
        cls, inputs: Sequence[Input], size: Floats, extent: Floats, below: float, look: LookOptions
    ) -> Self:
        left, top = ((size - extent - (0, below)) // 2).astype(int).tolist()
        width, height = extent.astype(int).tolist()
        content = Layout(width, height, unit_of(*size), _paper(inputs[0].artwork.paper, look), look)
        return cls((int(size[0]), int(size[1])), content, (left, top), [])


def _is_fixed(look: LookOptions) -> bool:
    return len(look.size or ()) == 2


def _room(size: Floats, look: LookOptions) -> Floats:
    margin = np.ceil((look.margin or 0) * size.min())
    room: Floats = np.maximum(size - 2 * margin, 1)
    return room


def _paper(own: RGB, look: LookOptions) -> RGB:
    """What marks must show on."""
    if look.page:
        return look.page
    if isinstance(look.color, tuple) and visibility(look.color, own) < VANISHING:
        return WHITE if is_dark(look.color) else NEAR_BLACK
    return own


def _canvas_size(shape: Floats, panels: int, look: LookOptions) -> Floats:
    if _is_fixed(look):
        return np.array(look.size)
    margin = look.margin or 0
    extent = shape + 2 * margin * shape.min() / (1 - 2 * margin)
    side = grid.PANEL_SIDE * extent.max() if panels > 1 and not look.size else look.longer_side
    step = 2 if look.trim else 1  # video likes even sides, and the margin has room to give
    others = np.maximum(step * np.rint(side * extent / extent.max() / step), max(step, 2 * panels))
    size: Floats = np.where(extent == extent.max(), round(side), others.clip(max=round(side)))
    return size
