"""A timeline as a stream of pictures."""

from collections.abc import Iterator

import numpy as np

from ..common.colors import Colors
from ..scene.timeline import Timeline
from .canvas import Canvas

LONGEST_FRAME = 60  # seconds; a longer hold is shown again, since formats limit a frame's delay


def last_picture(timeline: Timeline) -> Colors:
    canvas = _blank(timeline)
    canvas.draw([timeline.finished])
    return canvas.pixels


def tick_count(timeline: Timeline, rate: float) -> int:
    return max(1, round(timeline.timing.seconds * rate))


def pictures(timeline: Timeline, rate: float, least: int = 1) -> Iterator[tuple[Colors, int]]:
    """Yield each picture, valid until the next, with its length in ticks of 1 / `rate` seconds.

    Rounding never adds up, and a frame of less than `least` ticks gives its time to the next.
    """
    lasting, screen = _blank(timeline), _blank(timeline)
    total, shown, most = max(tick_count(timeline, rate), least), 0, round(LONGEST_FRAME * rate)
    for frame, end in timeline.frames():
        lasting.draw(frame.lasting)
        tick = total if end == timeline.timing.seconds else min(round(end * rate), total - least)
        if tick - shown >= least:
            np.copyto(screen.pixels, lasting.pixels)
            screen.draw([*frame.passing, *frame.pointers])
        while (left := tick - shown) >= least:
            ticks = left if left <= most else most // 2
            shown += ticks
            yield screen.pixels, ticks


def _blank(timeline: Timeline) -> Canvas:
    return Canvas(timeline.layout.width, timeline.layout.height, timeline.layout.background)
