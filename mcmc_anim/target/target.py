"""A distribution with coordinates."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Field, Floats, Points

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

    def refine(self, points: Points) -> Points:
        """Make draws from `density` follow whatever detail is finer than it."""
        return points
