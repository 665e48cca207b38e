"""A target that is a formula, evaluated at full precision wherever a sampler asks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..common.arrays import Floats, Points, dilate, pool
from ..common.expression import compiled
from ..errors import UsageError
from ..options.formula import NAMED, Range, dimensions
from .grid import Grid
from .target import Gradient, Target

FINE = {1: 1024, 2: 2}  # values along each side of a cell, in one and in two dimensions
STEP = 1e-7  # of the plot's side, for differences


class FormulaTarget(Target):
    smooth = True

    def __init__(self, formula: str | Callable[..., Any], ranges: Range | None) -> None:
        count, named = dimensions(formula), NAMED.get(formula) if isinstance(formula, str) else None
        self._function: Callable[..., Any]
        if callable(formula):
            self._function = formula
        else:
            self._function = compiled(named.formula if named else formula, "xy"[:count])
        ranges = ranges or (named.range if named else ((-4, 4),))
        self._low, self._high = np.transpose((ranges * 2)[:count])
        cells, fine = Grid.over((ranges * 2)[:count]), FINE[count]
        finer = Grid(np.ones(np.multiply(cells.pmf.shape, fine)))
        points = cells.coordinates(finer.centres / fine)
        values = self._checked(points, formula if isinstance(formula, str) else "the function")
        means = pool(values / values.max(), fine) / fine**count
        super().__init__(cells.with_weights(means))
        # Between the values that were tried, it may be a little higher.
        highest = dilate(pool(values / values.max(), fine, np.maximum))
        self.grid.ceiling = 1.01 * highest / means.sum()
        self._log_total = np.log(values.max() * means.sum()) + self.grid.log_volume(points)

    def log_density(self, points: Points) -> Floats:
        inside = ((points >= self._low) & (points <= self._high)).all(axis=-1)
        with np.errstate(all="ignore"):
            logs = np.log(1.0 * self._function(*np.moveaxis(points, -1, 0))) - self._log_total
        return np.where(inside & (logs < np.inf), logs, -np.inf)

    def log_density_in_cells(self, cells: Points) -> Floats:
        logs: Floats = self.log_density(self.grid.coordinates(cells)) + self.grid.log_volume(cells)
        return logs

    def gradient(self, width: Floats) -> Gradient:
        """The formula's own, by central differences, whatever the width."""
        steps = STEP * self.scale
        offsets = np.array([np.diag(steps), -np.diag(steps)])[:, None]

        def of_log_density(points: Points) -> Points:
            ahead, behind = self.log_density(points[:, None] + offsets)
            slopes = (ahead - behind) / (2 * steps)
            return np.where(np.isfinite(slopes), slopes, 0)  # beside an edge it has none

        return of_log_density

    def _checked(self, points: Points, name: str) -> Floats:
        with np.errstate(all="ignore"):
            result = np.asarray(self._function(*np.moveaxis(points, -1, 0)))
        if result.shape not in ((), points.shape[:-1]) or result.dtype.kind not in "buif":
            raise UsageError(f"--formula: {name} must give one real number for each point")
        values = np.broadcast_to(result.astype(float), points.shape[:-1])
        if len(faults := np.argwhere(~((values >= 0) & (values < np.inf)))):
            cell = tuple(faults[len(faults) // 2])
            value = values[cell]
            what = "not a number" if np.isnan(value) else "negative" if value < 0 else "infinite"
            where = ", ".join(map("{} = {:.4g}".format, "xy", points[cell]))
            raise UsageError(f"--formula: {name} is {what} at {where}; mend it, or change --range")
        if not values.any():
            raise UsageError(f"--formula: {name} is zero on all of its range; change --range")
        return values
