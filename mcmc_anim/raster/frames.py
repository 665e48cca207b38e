"""A timeline as a stream of pictures."""

from collections.abc import Iterator
from typing import NamedTuple

from ..common.arrays import Ints
from ..common.colors import Colors
from ..scene.timing.timeline import Timeline
from .canvas import Canvas
from .screen import Screen

LONGEST_FRAME = 60  # seconds; a longer hold is shown again, since formats limit a frame's delay


class Picture(NamedTuple):
    pixels: Colors  # valid until the next picture
    changed: Ints  # flat places that differ from the picture before, or from the background
    ticks: int


def last_picture(timeline: Timeline) -> Colors:
    canvas = _blank(timeline)
    canvas.draw([timeline.finished])
    return canvas.pixels


def pictures(
    timeline: Timeline, rate: float, least: int = 1, few_shades: bool = False
) -> Iterator[Picture]:
    """Yield each picture with its length in ticks of 1 / `rate` seconds.

    Rounding never adds up, and a frame of less than `least` ticks gives its time to the next.
    """
    lasting = _blank(timeline)
    screen = Screen(lasting, _blank(timeline, few_shades))
    total = max(timeline.timing.ticks(rate), least)
    shown = 0
    most = round(LONGEST_FRAME * rate)
    for frame, end in timeline.frames():
        lasting.draw(frame.lasting)
        tick = total if end == timeline.timing.seconds else min(round(end * rate), total - least)
        if tick - shown < least:
            continue
        changed = screen.show([*frame.passing, *frame.pointers])
        while (left := tick - shown) >= least:
            ticks = left if left <= most else most // 2
            shown += ticks
            yield Picture(screen.pixels, changed, ticks)
            changed = changed[:0]


def _blank(timeline: Timeline, few_shades: bool = False) -> Canvas:
    layout = timeline.layout
    return Canvas(layout.width, layout.height, layout.background, few_shades)
