"""A distribution that is flat on each square tile: easy to draw from, and easy to evaluate."""

from typing import Self

import numpy as np

from ..common.arrays import Floats, Points, at, pool


class Tiles:
    def __init__(self, heights: Floats, side: int = 1) -> None:
        """`heights` has a value for each tile of `side` × `side` cells, in any unit."""
        self.heights, self.side = np.ascontiguousarray(heights), side
        self._filled = np.flatnonzero(self.heights > 0)
        self._cumulative = self.heights.take(self._filled).cumsum(dtype=float)

    @classmethod
    def covering(cls, grid: Floats, side: int) -> Self:
        """Each tile is as high as its highest cell, so no thin stroke is hard to reach or leave."""
        return cls(pool(grid, side, np.maximum), side)

    def draw(self, count: int, rng: np.random.Generator) -> Points:
        chosen = self._cumulative.searchsorted(rng.random(count) * self._cumulative[-1])
        points = rng.random((count, 2))
        row, column = np.divmod(self._filled[chosen], self.heights.shape[1])
        points[:, 0] += column
        points[:, 1] += row
        return points * self.side

    def height(self, points: Points) -> Floats:
        """Proportional to the density. A tile that overhangs the grid is drawn from whole."""
        return at(self.heights, points / self.side)
