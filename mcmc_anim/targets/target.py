"""A distribution with coordinates."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Field, Floats, Points, at, coarse_blur, dilate, gradient_field

GRID_SIDE = 512  # at most, so that the cost of sampling stays fixed
LINE_CELLS = 128  # in one dimension, where each is wide enough to be seen as a bin

Density = Callable[[Points], Floats]
Gradient = Callable[[Points], Points]  # of the log of a density


class Target:
    """A density, and a grid of cells that just covers it.

    Samplers and styles measure points in cells, with y down. Users see `coordinates`.
    """

    pmf: Floats  # (height, width) each cell's probability
    density: Density  # at (..., 2) points, per cell; 0 off the grid
    ceiling: Floats  # (height, width) at least the density anywhere in each cell
    dimensions = 2  # in one, the grid is one row, and y means nothing
    smooth = False  # whether the density has a gradient of its own
    known = True  # False for a stand-in that was made from the draws themselves

    def __init__(self, weights: Floats, origin: ArrayLike = 0, cell_size: ArrayLike = 1) -> None:
        self.pmf = weights / weights.sum(dtype=float)
        self.density, self.ceiling = Field(self.pmf), self.pmf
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

    def gradient(self, width: float) -> Gradient:
        """A grid has none, so this is of a copy that is blurred enough for steps of `width`."""
        smooth, cell, border = coarse_blur(self.pmf, max(width, 0.7))
        return gradient_field(np.log(smooth + 1e-4 * smooth.max()), cell, cell, border)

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


def grid_over(ranges: Sequence[tuple[float, float]]) -> tuple[tuple[int, int], Floats, Floats]:
    """The width and height, origin and cell size of a grid over ranges of x and y, with y up."""
    (left, right), *rest = ranges
    if not rest:
        # The row's middle is at y = 0.
        return (LINE_CELLS, 1), np.array([left, 0.5]), np.array([(right - left) / LINE_CELLS, -1])
    ((bottom, top),) = rest
    # Both axes have the same unit, unless that would make the plot a sliver.
    aspect = (right - left) / (top - bottom)
    aspect = aspect if 0.5 <= aspect <= 2.5 else 1.3
    width, height = round(GRID_SIDE * min(aspect, 1)), round(GRID_SIDE / max(aspect, 1))
    cell_size = np.array([(right - left) / width, (bottom - top) / height])
    return (width, height), np.array([left, top], float), cell_size
