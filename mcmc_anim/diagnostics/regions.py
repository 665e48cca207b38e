"""The sets of cells in which the check counts samples. They depend on the target alone."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points, dilate, erode, pool
from ..common.pieces import label
from ..targets.grid import Grid

FINEST_SQUARES = 64  # along the longer side
LEVELS = 64  # of density
HALVING = 4  # levels
EDGE_REACHES = (1, 2, 4, 8, 16)  # cells
SPARSE_SQUARES = 8  # along the longer side; only finer squares can tell a thin stroke
EIGHTHS = 7.999  # just under 8, so that the densest square falls in the last eighth


class Regions(NamedTuple):
    """Numbered bins of one kind. If `nested`, region i is all the bins up to i."""

    mass: Floats  # of each bin
    bin: Ints  # of each sample
    name: Callable[[int], str]
    nested: bool = False

    def totals(self, by_bin: Floats) -> Floats:
        return by_bin.cumsum() if self.nested else by_bin

    def holds(self, region: int) -> Bools:
        held: Bools = self.bin <= region if self.nested else self.bin == region
        return held


def place(grid: Grid, cell: Points) -> str:
    """With enough digits to tell it from the cells around it."""
    point = grid.coordinates(cell)
    beside = grid.coordinates(cell + grid.side / FINEST_SQUARES)
    spare = np.log10(
        1 + np.abs(point) / np.maximum(np.abs(beside - point), np.spacing(np.abs(point)))
    )
    words = [f"{value:.{max(4, 2 + int(more))}g}" for value, more in zip(point, spare, strict=True)]
    return f"({', '.join(words)})" if len(words) > 1 else words[0]


def all_regions(grid: Grid, cells: Ints) -> Iterator[Regions]:
    """`cells` has each sample's flat index in the grid. The plainest kinds come first."""
    pmf = np.atleast_2d(grid.pmf)
    yield _pieces(grid, pmf, cells)
    yield from _levels_and_edges(grid, pmf, cells)
    yield from _squares(grid, pmf, cells)


def _pieces(grid: Grid, pmf: Floats, cells: Ints) -> Regions:
    inside = pmf > 0
    pieces = label(inside).ravel()

    def name(region: int) -> str:
        own = np.flatnonzero((pieces == region) & inside.ravel())
        row, column = divmod(own[len(own) // 2], pmf.shape[1])
        return f"the piece at {place(grid, np.array([column, row]) + 0.5)}"

    return Regions(np.bincount(pieces, pmf.ravel()), pieces[cells], name)


def _levels_and_edges(grid: Grid, pmf: Floats, cells: Ints) -> Iterator[Regions]:
    """A wrong acceptance rule shows where the density is low, and where it falls steeply."""
    # A cell that a formula's edge cuts may have been weighed too low. By its ceiling it counts
    # with its neighbours, and their errors cancel.
    level = _levels(np.where(grid.at_an_edge, grid.ceiling, pmf), pmf.max())

    depth = np.zeros_like(level)
    lowest = np.pad(_levels(pmf, pmf.max()), 1)
    reached = 0
    for reach in EDGE_REACHES:
        lowest = erode(lowest, reach - reached)
        reached = reach
        even = lowest[1:-1, 1:-1] + HALVING >= level  # nothing in reach is under half as dense
        depth = np.where(even, depth + 1, depth)

    both = depth.astype(np.uint16).ravel() * LEVELS + level.ravel()
    mass = np.bincount(both, pmf.ravel(), (len(EDGE_REACHES) + 1) * LEVELS).reshape(-1, LEVELS)

    def faint(region: int) -> str:
        percent = 100 * 2 ** ((region + 1 - LEVELS) / HALVING)
        return f"the area with less than {percent:.2g}% of the peak density"

    def rim(region: int) -> str:
        distance = EDGE_REACHES[region] * abs(grid.cell_size[0])
        return f"the area within {distance:.3g} of an edge"

    yield Regions(mass.sum(axis=0), level.ravel()[cells], faint, nested=True)
    yield Regions(mass.sum(axis=1), depth.ravel()[cells], rim, nested=True)


def _levels(masses: Floats, peak: float) -> Ints:
    relative = np.multiply(masses, 2 ** (LEVELS / HALVING) / peak, dtype=np.float32)
    levels: Ints = (HALVING * np.log2(relative.clip(1, None))).astype(np.uint8)
    return levels.clip(0, LEVELS - 1)


def _squares(grid: Grid, pmf: Floats, cells: Ints) -> Iterator[Regions]:
    """Squares of every size, each twice as wide as the last."""
    side = math.ceil(grid.side / FINEST_SQUARES)
    squares = pool(pmf, side)
    rows, columns = (np.arange(length) // side for length in pmf.shape)
    square = np.add.outer(rows * squares.shape[1], columns).ravel()[cells]
    while squares.size > 1:

        def name(region: int, side: int = side, across: int = squares.shape[1]) -> str:
            corner = np.array(divmod(region, across)[::-1]) * side
            opposite = np.minimum(corner + side, pmf.shape[::-1])
            shape = "box" if grid.dimensions == 2 else "range"
            return f"the {shape} from {place(grid, corner)} to {place(grid, opposite)}"

        yield Regions(squares.ravel(), square, name)
        if max(squares.shape) > SPARSE_SQUARES:
            yield _sparse(squares, square)
        rows, columns = (np.arange(length) // 2 for length in squares.shape)
        squares = pool(squares, 2)
        side *= 2
        square = np.add.outer(rows * squares.shape[1], columns).ravel()[square]


def _sparse(grid: Floats, square: Ints) -> Regions:
    """The squares with little mass, wherever they lie: thin strokes, and tails."""
    eighth = (grid.ravel() * (EIGHTHS / grid.max())).astype(np.intp)
    mass = np.bincount(eighth, grid.ravel())
    return Regions(mass, eighth[square], lambda _: "the thin or sparse area", nested=True)


def near_support(grid: Grid, reach: int) -> Bools:
    """The cells within `reach` of any mass, on a grid with that much border."""
    return dilate(np.pad(grid.pmf > 0, reach), reach)
