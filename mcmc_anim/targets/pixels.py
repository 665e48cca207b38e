"""A target that has a weight for every pixel, however many there are."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, Field, Floats, Points, batches, pool
from .grid import GRID_SIDE, Grid
from .target import Target

PIXELS_AT_ONCE = 1_000_000
OFF_THE_ENDS = 1e-9  # of the mass, so that a quantile never falls in an empty bin
OFF_THE_EDGES = 1e-6  # of a bin, so that rounding never moves a place into the next


class PixelTarget(Target):
    """A cell is one pixel, or a square of pixels if the weights are over GRID_SIDE long."""

    def __init__(self, weights: Array, origin: ArrayLike = 0, pixel_size: ArrayLike = 1) -> None:
        rows, columns = weights.shape
        self.cell = math.ceil(max(rows, columns) / GRID_SIDE)
        # Ink that is thinner than a cell is not padded out to one, which could take gigabytes.
        across = min(self.cell, columns)
        down = min(self.cell, rows)
        self.cell_pixels = across, down
        self._weights = np.pad(weights, ((0, -rows % down), (0, -columns % across)))
        cells = pool(self._weights, self.cell, dtype=float)
        super().__init__(Grid(cells, origin, np.asarray(pixel_size) * self.cell_pixels))

    def refine(self, points: Points) -> Points:
        """Move points within their cells, from evenly spread to spread as the pixels' weights are.

        This is inverse-CDF sampling of a row, then a column, with the point's own place in its
        cell as the random numbers. So a repeated point stays a repeat.
        """
        if self.cell == 1:
            return points
        across, down = self.cell_pixels
        height, width = self.grid.pmf.shape
        squares = self._weights.reshape(height, down, width, across)
        highest, lowest = (pool(self._weights, self.cell, op) for op in (np.maximum, np.minimum))
        places = self.grid.cells(points)
        uneven = np.flatnonzero(Field(highest != lowest)(places))
        refined = points.copy()
        for batch in batches(len(uneven), PIXELS_AT_ONCE // (across * down)):
            within, cells = np.modf(places[uneven[batch]])
            column, row = cells.astype(np.intp).T
            weights = squares[row, :, column, :].astype(float)
            y = _inverse_cdf(weights.sum(axis=2), within[:, 1])
            x = _inverse_cdf(weights[np.arange(len(y)), y.astype(np.intp)], within[:, 0])
            moved = cells + np.column_stack([x, y]) / self.cell_pixels
            refined[uneven[batch]] = self.grid.coordinates(moved)
        return refined


def _inverse_cdf(weights: Floats, quantile: Floats) -> Floats:
    """For each row of a histogram, the place that has this share of its mass before it."""
    cumulative = weights.cumsum(axis=1)
    mass = quantile.clip(OFF_THE_ENDS, 1 - OFF_THE_ENDS) * cumulative[:, -1]
    rows = np.arange(len(mass))
    bins = (cumulative < mass[:, None]).sum(axis=1)
    short = (cumulative[rows, bins] - mass) / weights[rows, bins]
    place: Floats = bins + (1 - short).clip(OFF_THE_EDGES, 1 - OFF_THE_EDGES)
    return place
