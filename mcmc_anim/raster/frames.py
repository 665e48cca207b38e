"""A timeline as a stream of pictures."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Ints
from ..common.colors import Colors
from ..scene.shapes import Group, Shape, Text
from ..scene.timing.timeline import Timeline
from .canvas import Canvas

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
    screen = _blank(timeline, few_shades)
    previous = screen.pixels.copy()
    covered = np.empty(0, np.intp)
    on_top: list[Shape] = []
    total = max(timeline.timing.ticks(rate), least)
    shown = 0
    most = round(LONGEST_FRAME * rate)
    for frame, end in timeline.frames():
        lasting.draw(frame.lasting)
        tick = total if end == timeline.timing.seconds else min(round(end * rate), total - least)
        if tick - shown < least:
            continue
        before, on_top = on_top, [*frame.passing, *frame.pointers]
        if _same(before, on_top) and not lasting.touched.any():  # a pause
            changed = covered[:0]
        else:
            # Only what was drawn on can change, so the work follows the ink and not the canvas.
            lasting.touched.ravel()[covered] = True
            stale = _take_touched(lasting)
            screen.pixels.ravel()[stale] = lasting.pixels.take(stale)
            screen.draw(on_top)
            covered = _take_touched(screen)
            changed = np.append(
                _update(previous, screen.pixels, stale), _update(previous, screen.pixels, covered)
            )
        while (left := tick - shown) >= least:
            ticks = left if left <= most else most // 2
            shown += ticks
            yield Picture(screen.pixels, changed, ticks)
            changed = changed[:0]


def _same(old: Iterable[Shape], new: Iterable[Shape]) -> bool:
    """Whether these are the very same shapes, though groups and words may have been made anew."""
    if old is new:
        return True
    if not isinstance(old, list) or not isinstance(new, list) or len(old) != len(new):
        return False
    return all(map(_same_shape, old, new))


def _same_shape(old: Shape, new: Shape) -> bool:
    if isinstance(old, Group) and isinstance(new, Group):
        in_place = old.offset == new.offset and old.clip is new.clip
        return in_place and old.write_mask == new.write_mask and _same(old.shapes, new.shapes)
    if isinstance(old, Text) and isinstance(new, Text):
        return old == new
    return old is new


def _take_touched(canvas: Canvas) -> Ints:
    places = np.flatnonzero(canvas.touched)
    canvas.touched.ravel()[places] = False
    return places


def _update(old: Colors, new: Colors, places: Ints) -> Ints:
    """Copy these places, and return those that differed."""
    changed: Ints = places[old.take(places) != new.take(places)]
    old.ravel()[changed] = new.take(changed)
    return changed


def _blank(timeline: Timeline, few_shades: bool = False) -> Canvas:
    layout = timeline.layout
    return Canvas(layout.width, layout.height, layout.background, few_shades)
