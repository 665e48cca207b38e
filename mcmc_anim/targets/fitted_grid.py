"""A grid whose columns and rows each have their own width."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Points
from .grid import Grid

BEYOND = 1e6  # cells past each end, as wide as the last one, in which a point still has a place


class FittedGrid(Grid):
    """It has the cells of `bins` where those are fine enough, and `cell_size` is theirs."""

    def __init__(self, weights: Floats, edges: Sequence[Floats], bins: Grid) -> None:
        """`edges` rise along x, and along y, although rows run down."""
        ordered = [edges[0], *(each[::-1] for each in edges[1:])]
        super().__init__(weights, [each[0] for each in ordered], bins.cell_size)
        self.edges = edges
        self._log_widths = [np.log(np.abs(np.diff(each))) for each in ordered]
        self._numbers = [_extended(np.arange(len(each), dtype=float)) for each in ordered]
        self._places = [_extended(each) for each in ordered]
        self._rising = [(self._places[0], self._numbers[0])]
        for places, numbers in zip(self._places[1:], self._numbers[1:], strict=True):
            self._rising.append((places[::-1].copy(), numbers[::-1].copy()))

    def cells(self, points: ArrayLike) -> Points:
        given = np.asarray(points)
        cells = np.empty_like(given, float)
        for axis, (places, numbers) in enumerate(self._rising):
            cells[..., axis] = np.interp(given[..., axis], places, numbers)
        return cells

    def coordinates(self, cells: Points) -> Points:
        points = np.empty((*cells.shape[:-1], self.dimensions))
        for axis, places in enumerate(self._places):
            points[..., axis] = np.interp(cells[..., axis], self._numbers[axis], places)
        return points

    def log_volume(self, cells: Points) -> Floats:
        index = cells.astype(np.intp)
        logs = np.zeros(cells.shape[:-1])
        for axis, log_widths in enumerate(self._log_widths):
            logs += log_widths.take(index[..., axis], mode="clip")
        return logs


def _extended(edges: Floats) -> Floats:
    before = edges[0] - BEYOND * (edges[1] - edges[0])
    after = edges[-1] + BEYOND * (edges[-1] - edges[-2])
    return np.concatenate([[before], edges, [after]])
