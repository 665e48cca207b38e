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
from ..common.colors import CLEAR, Colors, over, unpack
from ..raster.frames import Picture, pictures
from ..scene.timing.timeline import Timeline
from .dither import without_bands
from .palette import BACKGROUND, UNCHANGED, Palette

type Box = tuple[slice, slice]


class Patch(NamedTuple):
    entries: Ints  # (height, width) of the palette
    left: int  # even, as WebP requires
    top: int
    ticks: int
    cleared: bool = False  # whether its rectangle is made clear when the next patch is due

    @property
    def box(self) -> Box:
        height, width = self.entries.shape
        return slice(self.top, self.top + height), slice(self.left, self.left + width)


def patches(
    timeline: Timeline, palette: Palette, rate: int, least: int, replacing: bool = False
) -> Iterator[Patch]:
    """Each patch is laid over those before it, or with `replacing` replaces their pixels."""
    stream = pictures(timeline, rate, least, few_shades=True)
    if timeline.endings and palette.fine:
        stream = without_bands(stream, palette, timeline.timing, rate)
    screen = np.full((timeline.layout.height, timeline.layout.width), palette.background, np.uint8)
    if timeline.layout.transparent and not replacing:
        return _building_up(stream, palette, screen)
    return _covering(stream, palette, screen, replacing, timeline.scene.colors.moving)


def _covering(
    stream: Iterator[Picture], palette: Palette, screen: Ints, replacing: bool, moving: bool
) -> Iterator[Patch]:
    for index, (pixels, changed, ticks) in enumerate(stream):
        entries = palette.entries(pixels.take(changed))
        differs = np.flatnonzero(entries != screen.take(changed))
        places = changed.take(differs)
        entries = entries.take(differs)
        screen.ravel()[places] = entries
        patch = _patch(places, entries, screen.shape[1], ticks)
        if index == 0:
            patch = Patch(screen.copy(), 0, 0, ticks)
        elif replacing or _mostly_moved(screen, len(places)):
            patch = patch._replace(entries=screen[patch.box].copy())
        elif moving:
            patch = patch._replace(entries=_in_long_runs(patch.entries, screen[patch.box]))
        yield patch


def _in_long_runs(entries: Ints, screen: Ints) -> Ints:
    """Bare background may be kept or drawn again. Drawn after a change, it lengthens a run."""
    changed = (entries != UNCHANGED).ravel()
    starts = np.flatnonzero(changed | (screen != BACKGROUND).ravel())
    drawn = np.repeat(np.append(False, changed[starts]), np.diff(np.r_[0, starts, entries.size]))
    return np.where(drawn.reshape(entries.shape), screen, UNCHANGED)


def _mostly_moved(screen: Ints, changes: int) -> bool:
    """Then drawing afresh is less than erasing too."""
    return changes > screen.size // 100 and changes > int(np.count_nonzero(screen != BACKGROUND))


def _building_up(stream: Iterator[Picture], palette: Palette, screen: Ints) -> Iterator[Patch]:
    """A patch can only add ink to a clear canvas. To take some away, the one before is cleared."""
    (height, width) = screen.shape
    waiting = None
    corners = np.array([0, height * width - 1])
    alphas = np.zeros(screen.shape, np.uint8)
    shown = np.zeros(screen.shape, np.uint32)
    for pixels, changed, ticks in stream:
        colors = pixels.take(changed)
        alpha = palette.shown_alphas(colors)
        fading = changed[alpha < alphas.take(changed)]
        alphas.ravel()[changed] = alpha
        screen.ravel()[changed] = palette.entries(colors)
        if waiting and len(fading):
            waiting = _grown(waiting, fading, width)._replace(cleared=True)
            shown[waiting.box] = CLEAR
            due = np.zeros(screen.shape, bool)
            due.ravel()[changed] = True
            due[waiting.box] = screen[waiting.box] != UNCHANGED
            changed = np.flatnonzero(due)
        under = shown.take(changed)
        entries = screen.take(changed)
        inked = np.flatnonzero(under)
        entries[inked] = palette.entries(
            _topping(palette.colors.take(entries[inked]), under[inked])
        )
        shown.ravel()[changed] = over(palette.colors.take(entries), under)
        patch = _patch(changed, entries, width, ticks)
        if waiting:
            yield waiting
        waiting = patch if waiting else _grown(patch, corners, width)
    if waiting:  # not every player clears the canvas when the film starts again
        yield _grown(waiting, corners, width)._replace(cleared=True)


def _topping(wanted: Colors, under: Colors) -> Colors:
    """The colours that give `wanted` when they are laid over `under`."""
    goal, below = (unpack(each).astype(np.float32) for each in (wanted, under))
    left = ((255 - goal[:, 3:]) / (255 - below[:, 3:]).clip(min=1)).clip(max=1)  # shows through
    levels = (goal - left * below).clip(0, 255 * (1 - left)).round().astype(np.uint8)
    topping: Colors = np.where(wanted == under, CLEAR, levels.view(np.uint32)[:, 0])
    return topping


def _patch(places: Ints, entries: Ints, width: int, ticks: int) -> Patch:
    """The smallest patch that holds these flat places of a canvas."""
    rows = places // width
    (left, right) = _extent(places - rows * width)
    (top, bottom) = _extent(rows)
    grid = np.full((bottom - top, right - left), UNCHANGED, np.uint8)
    grid.ravel()[places - rows * (width - grid.shape[1]) - (top * grid.shape[1] + left)] = entries
    return Patch(grid, left, top, ticks)


def _grown(patch: Patch, places: Ints, width: int) -> Patch:
    """The same patch, in a rectangle that holds these places too."""
    rows, columns = patch.box
    corners = [rows.start * width + columns.start, (rows.stop - 1) * width + columns.stop - 1]
    grown = _patch(np.append(places, corners), np.array(UNCHANGED), width, patch.ticks)
    inner = patch._replace(left=patch.left - grown.left, top=patch.top - grown.top)
    grown.entries[inner.box] = patch.entries
    return grown


def _extent(positions: Ints) -> tuple[int, int]:
    """An even start and a stop that hold them all. No format allows an empty patch."""
    if not len(positions):
        return 0, 1
    return int(positions.min()) & ~1, int(positions.max()) + 1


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
