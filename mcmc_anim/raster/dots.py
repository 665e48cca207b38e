"""Which pixels round, anti-aliased dots cover, and how much of each."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Ints, batches
from ..scene.shapes import Dots, Lines

PIXELS_AT_ONCE = 150_000  # to stay in the processor's cache
DOTS_AT_ONCE = 100_000
DIMPLE = 0.125  # pixels by which the edge of a line dips between its dots
MOST_IN_A_LINE = 10_000  # dots
WORTH_A_CALL = 30_000  # pixels that take about as long as one more pass over a few dots


class Coverage(NamedTuple):
    """One entry for each pixel of each dot, so a pixel may come more than once."""

    places: Ints  # in the flattened canvas
    ranks: Ints  # the share that is covered, from 0 to 255, in the top byte; below it, the dot
    dots: Dots


def coverage(dots: Dots, clip: Ints, canvas_width: int) -> Iterator[Coverage]:
    """Go through any number of dots, of any sizes, within the two corners of `clip`."""
    widest = _span(dots.radii.max())
    if len(dots.radii) * widest**2 <= WORTH_A_CALL:
        yield _cover(dots, widest, clip, canvas_width)
        return
    for some in map(dots.select, batches(len(dots.radii), DOTS_AT_ONCE)):
        for alike, span in _by_size(some):
            for batch in batches(len(alike.radii), PIXELS_AT_ONCE // span**2):
                yield _cover(alike.select(batch), span, clip, canvas_width)


def _by_size(dots: Dots) -> Iterator[tuple[Dots, int]]:
    """Sorted by size, small dots do not pay for a large square, and end up on top."""
    spans = np.ceil(2 * dots.radii).astype(np.intp) + 1
    classes = list(_size_classes(np.bincount(spans).tolist()))
    if len(classes) == 1:
        yield dots, int(spans.max())
        return
    for least, span in classes:
        yield dots.select(np.flatnonzero((spans >= least) & (spans <= span))), span


def _span(radius: float) -> int:
    """The side of a square of pixels that holds such a dot, wherever its centre is."""
    return math.ceil(2 * float(radius)) + 1


def _size_classes(counts: list[int]) -> Iterator[tuple[int, int]]:
    """Ranges of spans, largest first. Dots share a larger square if that wastes few pixels."""
    widest = len(counts) - 1
    wasted = 0
    for span in range(widest, 0, -1):
        wasted += counts[span] * (widest**2 - span**2)
        if wasted > WORTH_A_CALL:
            yield span + 1, widest
            widest = span
            wasted = 0
    yield 0, widest


def as_dots(lines: Lines) -> Dots:
    """A line is a row of dots, close enough to look smooth."""
    starts = lines.starts.T  # NumPy is much quicker on two long rows than on many short ones
    vectors = lines.ends.T - starts
    lengths = np.sqrt(vectors[0] ** 2 + vectors[1] ** 2)
    spacing = np.sqrt(4 * DIMPLE * lines.widths.clip(min=1))
    counts = np.ceil(lengths / spacing).clip(1, MOST_IN_A_LINE).astype(np.intp)
    line = np.arange(len(counts)).repeat(counts)
    along = np.arange(0.5, len(line)) - (counts.cumsum() - counts).take(line)
    centres = starts.take(line, axis=1) + along * (vectors / counts).take(line, axis=1)
    radii = lines.widths / 2
    return Dots(centres.T, radii.take(line), lines.colors.take(line), lines.opacities.take(line))


def _cover(dots: Dots, span: int, clip: Ints, canvas_width: int) -> Coverage:
    """Try a square of `span` × `span` pixels around each dot. Arrays are (row, column, dot)."""
    centres = np.ascontiguousarray(dots.centres.T, np.float32)[:, None]
    radii, opacities = (np.asarray(each, np.float32) for each in (dots.radii, dots.opacities))
    low, high = clip.astype(np.float32)[..., None, None]

    # For x and for y: the pixels near each dot, and their squared distances to it.
    near = np.floor(centres - radii) + np.arange(span, dtype=np.float32)[:, None]
    squares = np.square(near + (0.5 - centres))
    outside = (near < low) | (near >= high)
    squares[outside] = 1e6
    near[outside] = 0
    columns, rows = near.astype(np.int32)

    # Coverage falls from 1 to 0 over the pixel around the rim.
    distances = squares[1, :, None] + squares[0]
    np.sqrt(distances, out=distances)
    covered = np.subtract(radii + 0.5, distances, out=distances)
    covered.clip(-1, 1, out=covered)
    covered *= 255 * opacities
    shares = covered.astype(np.int32)
    inside = (shares >= 4).ravel().nonzero()[0]
    places = (rows[:, None] * canvas_width + columns).take(inside).astype(np.intp)
    ranks = (shares << 24 | np.arange(len(radii), dtype=np.int32)).view(np.uint32).take(inside)
    return Coverage(places, ranks, dots)
