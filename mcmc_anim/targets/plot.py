"""Where a film shows a target: on an even grid of two dimensions, whose rows run down.

Styles see only this. A target of one dimension is the area under its curve, so a wrong sampler
fills that area unevenly, and any style can show it.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ..common.arrays import Field, Floats, Points, at, dilate
from .grid import Grid

FARTHEST = 1500  # cells from the plot's corner at which a far outlier is put
WIDTH, HEIGHT = 512, 280  # of the plot of a curve, in cells
PEAK = 0.78  # of that height, which leaves room for bars that overshoot
FINE = 4  # points of the curve in each cell


class Plot:
    def __init__(self, bins: Grid, pmf: Floats) -> None:
        self.bins = bins  # even cells over the same range, in the target's own dimensions
        self.pmf = pmf  # (height, width)
        self.height, self.width = pmf.shape
        self.side = max(pmf.shape)
        self.corners = np.array([(0, 0), (self.width, self.height)])

    def place(self, points: Points) -> Points:
        """From the target's own coordinates to the plot's cells."""
        return self.bins.cells(points).clip(-FARTHEST, FARTHEST)

    def coordinates(self, cells: Points) -> Points:
        return self.bins.coordinates(cells)

    def heading(self, direction: Points) -> Points:
        """A direction in the target, as it points on the plot."""
        turned: Points = direction * np.sign(self.bins.cell_size)
        return turned

    @cached_property
    def density(self) -> Field:
        """The pmf at places in cells."""
        return Field(self.pmf)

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


class CurvePlot(Plot):
    """The area under the graph of a density of x."""

    def __init__(self, bins: Grid, log_density: Callable[[Points], Floats]) -> None:
        x = (np.arange(FINE * WIDTH) + 0.5) / FINE
        density = np.exp(log_density(bins.coordinates(x[:, None] * bins.side / WIDTH)))
        self.gain = PEAK * HEIGHT / density.max()  # cells of height for a density of 1
        heights = self.gain * density
        self.curve = np.column_stack([x, HEIGHT - heights])
        columns = heights.reshape(WIDTH, FINE).mean(axis=1)
        inside = (columns - np.arange(HEIGHT)[::-1, None]).clip(0, 1)
        super().__init__(bins, inside / inside.sum())

    def place(self, points: Points, shares: Floats | float = 1) -> Points:
        """At these shares of the curve's height."""
        x = (self.bins.cells(points)[..., 0] * WIDTH / self.bins.side).clip(-FARTHEST, FARTHEST)
        top = np.interp(x, self.curve[:, 0], self.curve[:, 1], left=HEIGHT, right=HEIGHT)
        base = HEIGHT - 0.5
        return np.stack([x, base - shares * (base - top).clip(min=0)], axis=-1)

    def coordinates(self, cells: Points) -> Points:
        return self.bins.coordinates(cells * self.bins.side / WIDTH)

    def heading(self, direction: Points) -> Points:
        return np.append(direction, 0)
