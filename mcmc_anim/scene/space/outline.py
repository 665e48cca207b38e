"""How far a point is from the nearest edge of a picture, to a fraction of a pixel."""

import math

import numpy as np

from ...common.arrays import Bools, Floats, Ints, Points, at, batches, dilate, pool
from ...targets.artwork import Artwork
from .layout import View

LEAST_STEP = 20  # levels between neighbours that make an edge
MOST_CELLS = 700_000  # up to which the picture is looked at more finely than the canvas
MOST_FINE = 2  # cells for each pixel, along a side
THICKEST = 3  # cells. A wider band is a texture or a blur.
COARSE = 4  # cells
FAR = 63  # cells: twice as many still fit in a signed byte


def clearance(artwork: Artwork, view: View, points: Points, most: Floats) -> Floats:
    """The radius of the widest disc around each point that crosses no edge, up to about `most`."""
    corners = view(artwork.corners)
    extent = np.ptp(corners, axis=0) + 4
    fine = float(np.clip(math.sqrt(MOST_CELLS / extent.prod()), 1, MOST_FINE))
    origin = corners[0] - 2
    x, y = (
        (start + (np.arange(math.ceil(length * fine)) + 0.5) / fine - shift) / view.scale
        for start, length, shift in zip(origin, extent, view.shift, strict=True)
    )
    edges = _edges(artwork.resampled(x, y))
    places = (view(points) - origin) * fine - 0.5  # an edge lies between four cells
    distances = _distances(edges, places.astype(np.float32), np.minimum(most * fine, FAR - 1))
    # An anti-aliased edge is a band, and the true one runs along its middle.
    to_middle: Floats = (distances + (_thickness(edges) - 1) / 2) / fine
    return to_middle


def _thickness(edges: Bools) -> float:
    """The mean width of the edges, in cells: their area over their length."""
    sides = np.count_nonzero(edges[1:] != edges[:-1])
    sides += np.count_nonzero(edges[:, 1:] != edges[:, :-1])
    return float(np.clip(2 * np.count_nonzero(edges) / (sides + 1), 1, THICKEST))


def _edges(levels: Ints) -> Bools:
    """For each two by two cells, whether some band of theirs differs."""
    highest = np.maximum(levels[1:], levels[:-1])
    lowest = np.minimum(levels[1:], levels[:-1])
    spread = np.maximum(highest[:, 1:], highest[:, :-1]) - np.minimum(lowest[:, 1:], lowest[:, :-1])
    steep = spread > LEAST_STEP
    edges: Bools = steep[..., 0].copy()
    for band in range(1, levels.shape[2]):
        edges |= steep[..., band]
    return edges


def _distances(edges: Bools, places: Points, most: Floats) -> Floats:
    """Find the nearest edge in each column, and then the nearest of those around each place."""
    reach = math.ceil(most.max())
    gaps = _column_gaps(np.pad(edges, ((1, 1), (reach + 1, reach + 1))), reach + 1)
    x = places[:, 0].clip(0, edges.shape[1]) + reach + 0.5
    y = places[:, 1].clip(0, edges.shape[0]) + 0.5
    column = np.rint(x).astype(np.intp)
    row = np.minimum(y.astype(np.intp), len(gaps) - 2)
    cell = row * gaps.shape[1] + column
    across = (x - column).astype(np.float32)
    down = (y - row).astype(np.float32)

    best = np.square(most, dtype=np.float32)
    # Most places are far from any edge, which a coarse grid shows at little cost.
    nearby = dilate(pool(edges, COARSE, np.maximum), reach // COARSE + 1)
    unsettled = np.flatnonzero(at(nearby, places / COARSE))
    for steps in batches(reach + 1, 3):
        # An edge that is so many columns away cannot be nearer than one that was found.
        unsettled = unsettled[best[unsettled] > max(steps.start - 0.5, 0) ** 2]
        offsets = np.array([(step, -step) for step in range(steps.start, steps.stop)])
        offsets = offsets.reshape(-1, 1)
        cells = cell[unsettled] + offsets
        above = gaps.take(cells, mode="clip")
        below = gaps.take(cells + gaps.shape[1], mode="clip")
        rise = above + (below - above) * down[unsettled]
        run = offsets.astype(np.float32) - across[unsettled]
        best[unsettled] = np.minimum(best[unsettled], (rise * rise + run * run).min(axis=0))
    distances: Floats = np.sqrt(best)
    return distances


def _column_gaps(edges: Bools, most: int) -> Ints:
    """The number of rows from each cell to an edge above or below it, up to `most`."""
    gaps = np.full(edges.shape, most, np.int8)
    gaps[edges] = 0
    step = 1
    while step < most:
        np.minimum(gaps[step:], gaps[:-step] + np.int8(step), out=gaps[step:])
        np.minimum(gaps[:-step], gaps[step:] + np.int8(step), out=gaps[:-step])
        step *= 2
    return gaps
