"""The one drawing primitive: round, anti-aliased dots, and the pixels that they cover."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points, batches
from ..common.colors import Colors

STENCIL_PIXELS = 150_000  # worked on at once, to stay in the processor's cache
PIXELS_AHEAD = 50_000  # cut before they are due; more would cost memory and save no time
MOST_DOTS = 100_000  # sorted by size at once

Shape = tuple[int, ...]  # the canvas's height and width


class Dots(NamedTuple):
    centres: Points  # in the canvas's pixels
    radii: Floats
    colors: Colors
    box: Floats | None = None  # two corners, outside which nothing is drawn
    opacities: Floats | None = None

    def part(self, which: slice) -> "Dots":
        opacities = None if self.opacities is None else self.opacities[which]
        return Dots(self.centres[which], self.radii[which], self.colors[which], self.box, opacities)

    def take(self, which: Ints) -> "Dots":
        opacities = None if self.opacities is None else self.opacities[which]
        centres = self.centres.take(which, axis=0)  # many times quicker than indexing rows
        return Dots(centres, self.radii[which], self.colors[which], self.box, opacities)


class Stencil(NamedTuple):
    """The square of pixels around each of some dots, shaped (row, column, dot)."""

    covered: Bools
    places: Ints  # in the flattened canvas
    claims: Ints  # the share of the pixel that is covered in the top byte, and below it the dot
    colors: Colors  # (dots,)

    def part(self, dots: slice) -> "Stencil":
        which = ..., dots
        return Stencil(self.covered[which], self.places[which], self.claims[which], self.colors)


def stencils(dots: Dots, shape: Shape) -> Iterator[Stencil]:
    """Cut any number of dots, of any sizes."""
    for some in map(dots.part, batches(len(dots.radii), MOST_DOTS)):
        widest = _widest(some.radii)
        if len(some.radii) * widest**2 <= STENCIL_PIXELS:
            yield _cut(some, widest, shape)
            continue
        # Sorted by size, small dots do not pay for a large square, and end up on top.
        spans = np.ceil(2 * some.radii.astype(np.float32, copy=False)) + 1
        for span in range(widest, int(spans.min()) - 1, -1):
            alike = np.flatnonzero(spans == span)
            for batch in batches(len(alike), STENCIL_PIXELS // span**2):
                yield _cut(some.take(alike[batch]), span, shape)


def stencils_in_turn(dots: Dots, stops: Ints, shape: Shape) -> Iterator[Iterable[Stencil]]:
    """Yield the stencils for the dots up to each stop. Many cost little more to cut than a few."""
    ahead, first, last = None, 0, 0  # a stencil, and the dots that it has
    for start, stop in pairwise([0, *stops.tolist()]):
        if ahead is None or stop > last:
            span = _widest(dots.radii[start : start + PIXELS_AHEAD])
            first, last = start, start + PIXELS_AHEAD // span**2
            ahead = _cut(dots.part(slice(first, last)), span, shape) if stop <= last else None
        if ahead is None:
            yield stencils(dots.part(slice(start, stop)), shape)
        else:
            yield [ahead.part(slice(start - first, stop - first))]


def _widest(radii: Floats) -> int:
    """How many pixels the largest dot can reach across, at the precision that dots are cut in."""
    return math.ceil(2 * float(np.float32(radii.max(initial=0)))) + 1


def _cut(dots: Dots, span: int, shape: Shape) -> Stencil:
    centres = np.ascontiguousarray(dots.centres.T, np.float32)[:, None]
    radii = dots.radii.astype(np.float32, copy=False)
    opacities = 1 if dots.opacities is None else dots.opacities.astype(np.float32, copy=False)
    bounds = np.array([(0, 0), shape[::-1]], np.float32)
    low, high = (bounds if dots.box is None else dots.box.clip(*bounds))[..., None, None]

    # For x and for y: the (span, dots) pixels near each dot, and their squared distances to it.
    near = np.floor(centres - radii) + np.arange(span, dtype=np.float32)[:, None]
    squares = np.square(near + (0.5 - centres))
    squares[(near < low) | (near >= high)] = 1e6
    columns, rows = near.astype(np.int32)

    # Coverage falls from 1 to 0 over the pixel around the rim.
    coverage = radii + 0.5 - np.sqrt(squares[1, :, None] + squares[0])
    shares = (np.minimum(coverage, 1, out=coverage) * (255 * opacities)).astype(np.int32)
    claims = (shares << 24 | np.arange(len(radii), dtype=np.int32)).view(np.uint32)
    return Stencil(shares >= 4, rows[:, None] * shape[1] + columns, claims, dots.colors)
