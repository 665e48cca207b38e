"""A target that is a formula, evaluated at full precision wherever a sampler asks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..common.arrays import Floats, Points, dilate, pool
from ..common.expression import compiled
from ..errors import UsageError
from ..options.formula import NAMED, Range, dimensions
from .target import Gradient, Target, grid_over

FINE = {1: 1024, 2: 2}  # values along each side of a cell, in one and in two dimensions
NEGLIGIBLE = 1e-200  # of the peak; ratios of smaller densities would overflow
STEP = 1e-4  # cells, for differences


class FormulaTarget(Target):
    """In one dimension the grid is one row, and the density does not depend on y."""

    smooth = True

    def __init__(self, formula: str | Callable[..., Any], ranges: Range | None) -> None:
        count, named = dimensions(formula), NAMED.get(formula) if isinstance(formula, str) else None
        self._function: Callable[..., Any]
        if callable(formula):
            self._function = formula if count == 2 else lambda x, y: formula(x)
        else:
            self._function = compiled(named.formula if named else formula)
        ranges = ranges or (named.range if named else ((-4, 4),))
        (width, height), origin, cell_size = grid_over((ranges * 2)[:count])

        fine = FINE[count]
        x = origin[0] + (np.arange(width * fine) + 0.5) / fine * cell_size[0]
        y = origin[1] + (np.arange(height * fine if count == 2 else 1) + 0.5) / fine * cell_size[1]
        values = self._checked(x, y, formula if isinstance(formula, str) else "the function")
        self._peak = values.max()
        means = pool(values / self._peak, fine) / fine**count
        super().__init__(np.where(means > NEGLIGIBLE, means, 0), origin, cell_size)
        self.dimensions, self._scale = count, 1 / means.sum()
        self.density = self._density
        # Between the values that were tried, it may be a little higher.
        self.ceiling = 1.01 * self._scale * dilate(pool(values / self._peak, fine, np.maximum))

    def gradient(self, width: float) -> Gradient:
        """The formula's own, by central differences, whatever the width."""
        offsets = STEP * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])[:, None]

        def of_log_density(points: Points) -> Points:
            logs = np.log(self.density(points + offsets) + 1e-300)
            beside_an_edge = logs.min(axis=0) < -690
            return np.where(beside_an_edge, 0, (logs[:2] - logs[2:]) / (2 * STEP)).T

        return of_log_density

    def refine(self, points: Points) -> Points:
        return points if self.dimensions == 2 else points * (1, 0) + (0, 0.5)

    def _density(self, points: Points) -> Floats:
        x, y = points[..., 0], points[..., 1]
        inside = (x >= 0) & (x < self.width)
        if self.dimensions == 2:
            inside &= (y >= 0) & (y < self.height)
        placed = self.coordinates(points)
        with np.errstate(all="ignore"):
            values = self._function(placed[..., 0], placed[..., 1]) / self._peak
            return np.where(
                inside & (values > NEGLIGIBLE) & (values < np.inf), values * self._scale, 0
            )

    def _checked(self, x: Floats, y: Floats, name: str) -> Floats:
        grids = np.meshgrid(x, y)
        with np.errstate(all="ignore"):
            result = np.asarray(self._function(*grids))
        if result.shape not in ((), grids[0].shape) or result.dtype.kind not in "buif":
            raise UsageError(f"--formula: {name} must give one real number for each point")
        values = np.broadcast_to(result.astype(float), grids[0].shape)
        if len(faults := np.argwhere(~((values >= 0) & (values < np.inf)))):
            row, column = faults[len(faults) // 2]
            value = values[row, column]
            what = "not a number" if np.isnan(value) else "negative" if value < 0 else "infinite"
            where = f"x = {x[column]:.4g}" + f", y = {y[row]:.4g}" * (len(y) > 1)
            raise UsageError(f"--formula: {name} is {what} at {where}; mend it, or change --range")
        if not values.any():
            raise UsageError(
                f"--formula: {name} is zero on all of its range, as at x = {x[len(x) // 2]:.4g}; "
                "change --range"
            )
        return values
