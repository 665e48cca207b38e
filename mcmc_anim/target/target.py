"""A distribution with coordinates."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Field, Floats, Points, at, dilate

GRID_SIDE = 512  # at most, so that the cost of sampling stays fixed

Density = Callable[[Points], Floats]


class Target:
    """A density, and a grid of cells that just covers it.

    Samplers and styles measure points in cells, with y down. Users see `coordinates`.
    """

    pmf: Floats  # (height, width) each cell's probability
    density: Density  # at (..., 2) points, per cell; 0 off the grid

    def __init__(self, weights: Floats, origin: ArrayLike = 0, cell_size: ArrayLike = 1) -> None:
        self.pmf = weights / weights.sum(dtype=float)
        self.density = Field(self.pmf)
        self.height, self.width = self.pmf.shape
        self.side = max(self.width, self.height)
        self.corners = np.array([(0, 0), (self.width, self.height)])
        self._origin, self._cell_size = np.asarray(origin), np.asarray(cell_size)

    def coordinates(self, points: Points) -> Points:
        converted: Points = self._origin + points * self._cell_size
        return converted

    def cells(self, coordinates: ArrayLike) -> Points:
        converted: Points = (coordinates - self._origin) / self._cell_size
        return converted

    def refine(self, points: Points) -> Points:
        """Make draws from `density` follow whatever detail is finer than it."""
        return points

    @cached_property
    def plateaus(self) -> Floats:
        """The pmf, with its anti-aliased edges raised to the ink beside them."""
        return dilate(self.pmf.astype(np.float32))

    @cached_property
    def typical_points(self) -> Points:
        """Cells at even quantiles. A film's scales come from these, and never trust the sampler."""
        cells = self.pmf.cumsum().searchsorted((np.arange(1000) + 0.5) / 1000)
        centres: Points = np.column_stack(np.divmod(cells, self.width)[::-1]) + 0.5
        return centres

    def typical_heights(self, shares: Sequence[float]) -> list[float]:
        """The heights of `plateaus` below which these shares of the mass lie."""
        heights = np.sort(at(self.plateaus, self.typical_points))
        return [float(heights[int(share * (len(heights) - 1))]) for share in shares]
