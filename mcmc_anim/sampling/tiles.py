"""A distribution that is flat on square tiles of a grid: easy to draw from, and to evaluate."""

from functools import cached_property
from typing import Self

import numpy as np

from ..common.arrays import Floats, Points, at, pool
from ..targets.grid import Grid


class Tiles:
    def __init__(self, grid: Grid, heights: Floats, side: int = 1) -> None:
        """`heights` has, for each tile of `side` × `side` cells, the mass of one of its cells."""
        self._grid = grid
        self._heights = np.ascontiguousarray(heights)
        self._side = side
        self._filled = np.flatnonzero(self._heights > 0)
        self._cumulative = self._heights.take(self._filled).cumsum(dtype=float)
        self.mass = float(self._cumulative[-1]) * side**grid.dimensions

    @classmethod
    def covering(cls, grid: Grid, side: int) -> Self:
        """Each tile is as high as its highest cell, so no thin stroke is hard to reach or leave."""
        return cls(grid, pool(grid.ceiling, side, np.maximum), side)

    def draw(self, count: int, rng: np.random.Generator) -> Points:
        chosen = self._cumulative.searchsorted(rng.random(count) * self._cumulative[-1])
        tiles = np.column_stack(np.unravel_index(self._filled[chosen], self._heights.shape)[::-1])
        return self._grid.coordinates((tiles + rng.random(tiles.shape)) * self._side)

    def log_density(self, points: Points) -> Floats:
        """Its integral is `mass`. A tile that overhangs the grid counts whole."""
        cells = self._grid.cells(points)
        logs: Floats = at(self._log_heights, cells / self._side + 1) - self._grid.log_volume(cells)
        return logs

    @cached_property
    def _log_heights(self) -> Floats:
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(np.pad(self._heights, 1), dtype=float)
        return logs
