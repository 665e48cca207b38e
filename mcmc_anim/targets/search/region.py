"""A density within its bounds, as the search and the samplers evaluate it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Floats
from ...errors import UsageError
from ...options.formula import Range, for_each_variable
from ..density import Density


class Cap(NamedTuple):
    """The last sliver beside a pole, in which floats cannot follow the density.

    There it takes its mean, which is its value at `stand_in`. So the sliver keeps its mass.
    """

    axis: int
    low: float
    high: float
    stand_in: float


class Region(NamedTuple):
    density: Density
    bounds: Range  # of each variable; an end may be infinite
    strict: bool  # whether the user has said that it is a density all over these bounds
    caps: tuple[Cap, ...] = ()

    @classmethod
    def of(cls, density: Density, ranges: Range | None) -> Self:
        count = len(density.names)
        given = np.array(for_each_variable(ranges, count), float)
        support = np.array(for_each_variable(density.support, count), float)
        lows = np.maximum(given[:, 0], support[:, 0]).tolist()
        highs = np.minimum(given[:, 1], support[:, 1]).tolist()
        region = cls(density, tuple(zip(lows, highs, strict=True)), bool(np.isfinite(given).all()))
        if any(low >= high for low, high in region.bounds):
            raise region.refusal("is zero on all of its range; change --range")
        return region

    def log_density(self, *coordinates: Floats) -> Floats:
        """Unnormalised, and −∞ wherever it is not a positive, finite number."""
        capped = list(coordinates)
        for axis, low, high, stand_in in self.caps:
            within = (capped[axis] >= low) & (capped[axis] <= high)
            capped[axis] = np.where(within, stand_in, capped[axis])
        logs = self.density.log(*capped)
        inside = logs < np.inf
        for axis, (low, high) in enumerate(self.bounds):
            if low > -np.inf:
                inside = inside & (coordinates[axis] >= low)
            if high < np.inf:
                inside = inside & (coordinates[axis] <= high)
        return np.where(inside, logs, -np.inf)

    def on_lattice(self, axes: Sequence[Floats]) -> Floats:
        """The log density at every combination of these values, indexed [x, y]."""
        return self.log_density(*np.ix_(*axes))

    def within(self, reach: float) -> Region:
        """With each infinite end brought in to this distance."""
        bounds = [
            (
                low if low > -np.inf else min(high, 0) - reach,
                high if high < np.inf else max(low, 0) + reach,
            )
            for low, high in self.bounds
        ]
        return self._replace(bounds=tuple(bounds))

    @property
    def dimensions(self) -> int:
        return len(self.bounds)

    def refusal(self, problem: str) -> UsageError:
        return UsageError(f"{self.density.title} {problem}")
