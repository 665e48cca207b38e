"""Which ticks and names fit along a film's axes, and the room that they need. Lengths are units."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ...common.arrays import Floats
from ...common.fonts import BUNDLED, bundled_font
from ...common.labels import MOST_TICKS, Scale, Tick, printable
from ...targets.input import Input

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

TEXT, LEAST_TEXT = 13, 9  # sizes
LINE = 17  # the height of a line of text
GAP = 6  # between an axis and its numbers
SPACING = 80, 55  # between ticks along x and y, at best


@lru_cache(maxsize=256)
def width_of(words: str, bold: bool = False) -> float:
    """At the size TEXT."""
    return _font(bold).getlength(words) * TEXT / 100


@cache
def _font(bold: bool) -> FreeTypeFont:
    from ...picture.text import at_size  # FreeType is slow to load

    regular_name, bold_name = BUNDLED
    file = bundled_font(bold_name if bold else regular_name)
    return at_size(str(file), 100)


def scale_of(input: Input, axis: int) -> Scale:
    """From the grid's left to its right, or from its top to its bottom."""
    plot = input.plot
    scale = Scale.of(*plot.coordinates(plot.corners)[:, axis].tolist())
    return scale._replace(whole_numbers=plot.whole_numbers)


def axes_room(input: Input) -> Floats:
    """What the labels need around the grid: (left, above) and (right, below)."""
    if not input.axes:
        return np.zeros((2, 2))
    widest = [
        max(
            width_of(tick.label) for ticks in scale_of(input, axis).tick_choices() for tick in ticks
        )
        for axis in range(len(input.axes))
    ]
    overhang = widest[0] / 2
    below = GAP + 2 * LINE
    if len(input.axes) == 1:
        return np.array([(overhang, 0), (overhang, below)])
    return np.array([(max(overhang, widest[1] + GAP), LINE + GAP), (overhang, below)])


def ticks_along(scale: Scale, axis: int, length: float) -> list[Tick]:
    """As near to the best spacing as may be, with labels that do not touch."""

    def spacing(ticks: list[Tick]) -> float:
        return length * (ticks[1].value - ticks[0].value) / abs(scale.end - scale.start)

    def fits(ticks: list[Tick], gap: float = TEXT) -> bool:
        if axis == 1:
            return spacing(ticks) >= LINE
        return spacing(ticks) >= max(width_of(tick.label) for tick in ticks) + gap

    choices = scale.tick_choices()
    best = min(SPACING[axis], length / 3)
    few_bars = scale.whole_numbers and not scale.power and scale.end - scale.start <= MOST_TICKS
    if few_bars and fits(choices[0], GAP):
        return choices[0]  # each bar has its number
    return min(
        filter(fits, choices),
        key=lambda ticks: abs(np.log(spacing(ticks) / best)),
        default=choices[-1][:1],
    )


def fitted_name(name: str, note: str, room: float) -> tuple[str, float]:
    """The words and their size. A long name is set smaller and then cut, but its note is kept."""
    name = printable(name)
    words = name + note
    kept = len(name)
    while kept > 1 and width_of(words, bold=True) * LEAST_TEXT / TEXT > room:
        kept = int(0.9 * kept)
        words = f"{name[:kept]}…{note}"
    return words, TEXT * min(1, room / max(width_of(words, bold=True), 1))
