"""What samplers draw from: a log density, at points in the target's own coordinates.

Points are shaped (..., dimensions), with x first. A picture's are its pixels, with y down.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..common.arrays import Floats, Points, at, coarse_blur, slopes_of
from .grid import Grid
from .plot import CurvePlot, Plot

type LogDensity = Callable[[Points], Floats]  # −∞ where the target is zero
type Gradient = Callable[[Points], Points]  # of a log density

LEAST_BLUR = 0.7  # cells
HAZE = 1e-4  # of a blurred copy's peak is added to it, so that its slopes end far from the ink


class Target:
    """This one is constant on each cell of its grid, so its log density is a lookup."""

    smooth = False  # whether the density varies within a cell, and has a gradient of its own
    discrete = False  # whether its samples are whole numbers

    def __init__(self, grid: Grid, known: bool = True) -> None:
        self.grid = grid
        self.dimensions = grid.dimensions
        self.known = known  # False for a stand-in that was made from the draws themselves
        self._outer_corner = grid.origin - grid.cell_size

    def log_density(self, points: Points) -> Floats:
        """Normalised, as far as the grid can tell."""
        # With all x before all y in memory, NumPy is several times quicker on many points.
        offsets = np.subtract(points, self._outer_corner, order="F")
        return at(self._log_densities, offsets / self.grid.cell_size)

    def log_density_in_cells(self, cells: Points) -> Floats:
        """The same distribution after a change of variables, for methods that work on the grid."""
        logs: Floats = at(self._log_densities, cells + 1) + self.grid.log_volume(cells)
        return logs

    def gradient(self, width: Floats) -> Gradient:
        """A picture has none, so this is of a copy that is blurred enough for steps of `width`."""
        blur = max(float(np.abs(width / self.grid.cell_size).max()), LEAST_BLUR)
        blurred = self.blurred(blur)
        slopes = slopes_of(np.log(blurred.pmf + HAZE * blurred.pmf.max()))
        cell_size = blurred.cell_size * self.grid.cell_size
        origin = self.grid.coordinates(blurred.origin)
        return lambda points: slopes((points - origin) / cell_size) / cell_size

    def blurred(self, width: float) -> Grid:
        """A blurred copy of the grid. Its coordinates, and `width`, are the grid's cells."""
        masses, cell, border = coarse_blur(self.grid.pmf.astype(np.float32), width)
        return Grid(masses, -border * cell, cell)

    def refine(self, points: Points) -> Points:
        """Make draws from `log_density` follow whatever detail is finer than it."""
        return points

    @property
    def bins(self) -> Grid:
        """Even cells over the part that a film shows."""
        return self.grid

    @property
    def scale(self) -> Floats:
        """Along each axis, the length that a step size is a share of: the plot's longer side."""
        lengths: Floats = np.abs(self.bins.cell_size) * self.bins.side
        return lengths

    @cached_property
    def plot(self) -> Plot:
        if self.dimensions == 1:
            return CurvePlot.of(self.bins, self.grid, self.log_density)
        return Plot(self.bins, self.bins.pmf)

    @cached_property
    def _log_densities(self) -> Floats:
        """With a border of −∞, which stands for everything outside."""
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(np.pad(self.grid.pmf, 1)) - self.grid.log_volume(self.grid.origin)
        return logs
