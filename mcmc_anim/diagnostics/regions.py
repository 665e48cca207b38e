"""The sets of cells in which the check counts samples. They depend on the target alone."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points, dilate, erode, pool
from ..common.pieces import label
from ..targets.target import Target

FINEST_SQUARES = 64  # along the longer side
LEVELS = 64  # of density, four to each halving
EDGE_REACHES = (1, 2, 4, 8, 16)  # cells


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


def place(target: Target, point: Points) -> str:
    x, y = target.coordinates(point)
    return f"({x:.4g}, {y:.4g})" if target.dimensions == 2 else f"x = {x:.4g}"


def all_regions(target: Target, cells: Ints) -> Iterator[Regions]:
    """`cells` has each sample's flat index in the grid. The plainest kinds come first."""
    yield _pieces(target, cells)
    yield from _levels_and_edges(target, cells)
    yield from _squares(target, cells)


def _pieces(target: Target, cells: Ints) -> Regions:
    inside = target.pmf > 0
    pieces = label(inside).ravel()

    def name(region: int) -> str:
        own = np.flatnonzero((pieces == region) & inside.ravel())
        row, column = divmod(own[len(own) // 2], target.width)
        return f"the piece at {place(target, np.array([column, row]) + 0.5)}"

    return Regions(np.bincount(pieces, target.pmf.ravel()), pieces[cells], name)


def _levels_and_edges(target: Target, cells: Ints) -> Iterator[Regions]:
    """A wrong acceptance rule shows where the density is low, and where it falls steeply."""
    relative = np.multiply(target.pmf, 2 ** (LEVELS / 4) / target.pmf.max(), dtype=np.float32)
    level = (4 * np.log2(relative.clip(1, None))).astype(np.uint8).clip(0, LEVELS - 1)

    depth, lowest, reached = np.zeros_like(level), np.pad(level, 1), 0
    for reach in EDGE_REACHES:
        lowest, reached = erode(lowest, reach - reached), reach
        depth += lowest[1:-1, 1:-1] + 4 >= level  # nothing in reach is under half as dense

    both = depth.astype(np.uint16).ravel() * LEVELS + level.ravel()
    mass = np.bincount(both, target.pmf.ravel(), (len(EDGE_REACHES) + 1) * LEVELS)
    mass = mass.reshape(-1, LEVELS)

    def faint(region: int) -> str:
        return f"the area under {100 * 2 ** ((region + 1 - LEVELS) / 4):.2g}% of the peak density"

    def rim(region: int) -> str:
        distance = np.ptp(target.coordinates(np.array([[0, 0], [EDGE_REACHES[region], 0]]))[:, 0])
        return f"the area within {distance:.3g} of an edge"

    yield Regions(mass.sum(axis=0), level.ravel()[cells], faint, nested=True)
    yield Regions(mass.sum(axis=1), depth.ravel()[cells], rim, nested=True)


def _squares(target: Target, cells: Ints) -> Iterator[Regions]:
    """Squares of every size, each twice as wide as the last."""
    side = math.ceil(target.side / FINEST_SQUARES)
    grid = pool(target.pmf, side)
    rows, columns = (np.arange(length) // side for length in target.pmf.shape)
    square = np.add.outer(rows * grid.shape[1], columns).ravel()[cells]
    while grid.size > 1:

        def name(region: int, side: int = side, across: int = grid.shape[1]) -> str:
            corner = np.array(divmod(region, across)[::-1]) * side
            opposite = np.minimum(corner + side, target.corners[1])
            return f"the box from {place(target, corner)} to {place(target, opposite)}"

        yield Regions(grid.ravel(), square, name)
        if max(grid.shape) > FINEST_SQUARES // 8:
            yield _sparse(grid, square)
        rows, columns = (np.arange(length) // 2 for length in grid.shape)
        grid, side = pool(grid, 2), 2 * side
        square = np.add.outer(rows * grid.shape[1], columns).ravel()[square]


def _sparse(grid: Floats, square: Ints) -> Regions:
    """The squares with little mass, wherever they lie: thin strokes, and tails."""
    eighth = (grid.ravel() * (7.999 / grid.max())).astype(np.intp)
    mass = np.bincount(eighth, grid.ravel())
    return Regions(mass, eighth[square], lambda _: "the thin or sparse area", nested=True)


def near_support(target: Target, reach: int) -> Bools:
    """The cells within `reach` of any mass, on a grid with that much border."""
    return dilate(np.pad(target.pmf > 0, reach), reach)
