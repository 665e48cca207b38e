"""A film as the rectangles that change, which is how GIF, APNG and WebP all store it.

Pillow's own writers for these formats keep every frame in memory. So Pillow compresses each patch
as a still picture, and our writers only put the results in a container.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ..common.arrays import Ints
from ..raster.frames import pictures
from ..scene.timeline import Timeline
from .palette import BACKGROUND, UNCHANGED, Palette


class Patch(NamedTuple):
    entries: Ints  # (height, width) of the palette
    left: int  # even, as WebP requires
    top: int
    ticks: int


def patches(timeline: Timeline, palette: Palette, rate: int, least: int) -> Iterator[Patch]:
    """An opaque film's patches lie on each other. A transparent film's are each cleared away."""
    shape = timeline.layout.height, timeline.layout.width
    previous = np.full(shape, timeline.layout.background, np.uint32).ravel()
    screen = np.full(previous.shape, palette.background, np.uint8)
    for index, (picture, ticks) in enumerate(pictures(timeline, rate, least)):
        pixels = picture.ravel()
        places = (pixels != previous).nonzero()[0]
        previous[places] = colors = pixels.take(places)
        entries = palette.entries(colors)
        differs = (entries != screen.take(places)).nonzero()[0]
        places, entries = places.take(differs), entries.take(differs)
        screen[places] = entries

        if index == 0:
            yield Patch(screen.reshape(shape).copy(), 0, 0, ticks)
            continue
        if (
            timeline.layout.background
        ):  # when everything moves, drawing afresh is less than erasing too
            afresh = _mostly_moved(screen, len(places))
        else:
            afresh, places = True, screen.astype(bool).nonzero()[0]
        rows = places // timeline.layout.width
        left, right = _extent(places - rows * timeline.layout.width)
        top, bottom = _extent(rows)
        if afresh:
            patch = screen.reshape(shape)[top:bottom, left:right].copy()
        else:
            patch = np.full((bottom - top, right - left), UNCHANGED, np.uint8)
            narrower = timeline.layout.width - patch.shape[1]
            patch.ravel()[places - rows * narrower - (top * patch.shape[1] + left)] = entries
        yield Patch(patch, left, top, ticks)


def _extent(positions: Ints) -> tuple[int, int]:
    """An even start and a stop that hold them all. No format allows an empty patch."""
    if not len(positions):
        return 0, 1
    return int(positions.min()) & ~1, int(positions.max()) + 1


def _mostly_moved(screen: Ints, changes: int) -> bool:
    return changes > len(screen) // 100 and changes > int(np.count_nonzero(screen != BACKGROUND))


def compressed(
    stream: Iterator[Patch], compress: Callable[[Ints], bytes], threads: int
) -> Iterator[tuple[Patch, bytes]]:
    """Compress on other threads, in order, while the next few frames are drawn."""
    if not threads:
        yield from ((patch, compress(patch.entries)) for patch in stream)
        return
    waiting: deque[tuple[Patch, Future[bytes]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for patch in stream:
            waiting.append((patch, pool.submit(compress, patch.entries)))
            if len(waiting) > 2 + threads:
                oldest, data = waiting.popleft()
                yield oldest, data.result()
        for patch, data in waiting:
            yield patch, data.result()
