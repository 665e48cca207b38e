"""Cells over a target, with the mass of each.

The grid is a helper. Jumps, envelopes, stippling and the check draw on it, but every verdict asks
the target itself.
"""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Points, at

GRID_SIDE = 512  # at most, so that the cost of sampling stays fixed
LINE_CELLS = 128  # in one dimension, where each is wide enough to be seen as a bin
ASPECTS = 0.5, 2.5  # of a plot whose axes share one unit
OTHER_ASPECT = 1.3
ROUNDING = 1e-9  # of a cell; a point on a cell's first edge stays in it, there and back


class Grid:
    """Even cells. A place "in cells" counts them from the first one's corner, x first."""

    def __init__(self, weights: Floats, origin: ArrayLike = 0, cell_size: ArrayLike = 1) -> None:
        self.pmf: Floats = weights / weights.sum(dtype=float)  # (rows, columns), or (columns,)
        self.ceiling = self.pmf  # each cell's mass, if it were all as dense as its densest point
        self.at_an_edge = np.zeros(weights.shape, bool)  # where a formula may jump within a cell
        self.dimensions = weights.ndim
        self.extent = np.array(weights.shape[::-1])
        self.side = max(weights.shape)
        self.origin = np.full(self.dimensions, origin, float)
        self.cell_size = np.full(self.dimensions, cell_size, float)
        self._corner = self.origin - ROUNDING * self.cell_size
        self._log_volume: Floats = np.log(np.abs(self.cell_size)).sum()

    @classmethod
    def over(cls, ranges: Sequence[tuple[float, float]], side: int = GRID_SIDE) -> Self:
        """A flat grid for a plot of these ranges of x and y, with y up."""
        (left, right), *others = ranges
        if not others:
            return cls(np.ones(LINE_CELLS), left, (right - left) / LINE_CELLS)
        ((bottom, top),) = others
        aspect = (right - left) / (top - bottom)
        if not ASPECTS[0] <= aspect <= ASPECTS[1]:  # it would be a sliver
            aspect = OTHER_ASPECT
        width = round(side * min(aspect, 1))
        height = round(side / max(aspect, 1))
        cell_size = (right - left) / width, (bottom - top) / height
        return cls(np.ones((height, width)), (left, top), cell_size)

    def with_weights(self, weights: Floats) -> Grid:
        return Grid(weights, self.origin, self.cell_size)

    def cells(self, points: ArrayLike) -> Points:
        """From the target's own coordinates."""
        cells: Points = (points - self._corner) / self.cell_size
        return cells

    def coordinates(self, cells: Points) -> Points:
        """To the target's own. Methods for pictures take a line as a row, so y may be spare."""
        points: Points = self.origin + cells[..., : self.dimensions] * self.cell_size
        return points

    def log_volume(self, cells: Points) -> Floats:
        """Of the cell at each place, or one number if they are all alike."""
        return self._log_volume

    @property
    def centres(self) -> Points:
        """Of every cell, in cells, shaped (*pmf.shape, dimensions)."""
        return np.moveaxis(np.indices(self.pmf.shape)[::-1] + 0.5, 0, -1)

    def density_of(self, masses: Floats) -> Callable[[Points], Floats]:
        """The density of other masses, on this grid or on a coarser one over the same range."""
        shares = masses.reshape(masses.shape[-self.dimensions :]) / masses.sum()
        zoom = shares.shape[::-1] / self.extent

        def density(points: Points) -> Floats:
            cells = self.cells(points)
            values: Floats = at(shares, cells * zoom) * zoom.prod() / np.exp(self.log_volume(cells))
            return values

        return density
