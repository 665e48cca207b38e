"""A formula of one whole number k, spread evenly over [k − ½, k + ½).

So every sampler of a continuous target is exact for it, once its samples are rounded.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..common.arrays import Floats, Points, nearest
from ..options.formula import Range
from .density import Density
from .formula import FormulaTarget
from .grid import Grid
from .plot import BarPlot, Plot
from .search.cells import Cells
from .search.region import Region

MOST_BARS = 64
LEAST_BARS = 3  # so that an axis has numbers to show


class DiscreteTarget(FormulaTarget):
    discrete = True

    def __init__(self, density: Density, ranges: Range | None) -> None:
        super().__init__(*spread(density, ranges))

    def refine(self, points: Points) -> Points:
        return nearest(points)

    @cached_property
    def plot(self) -> Plot:
        return BarPlot(self.bins)

    def _even_cells(self, shown: Range, side: int) -> tuple[Grid, list[Floats]]:
        """Each holds equally many whole numbers."""
        ((low, high),) = shown
        first = math.ceil(low)
        count = max(math.floor(high) - first + 1, 1)
        each = math.ceil(count / MOST_BARS)
        bars = max(math.ceil(count / each), LEAST_BARS)
        return Grid(np.ones(bars), first - 0.5, each), [first - 0.5 + each * np.arange(bars + 1.0)]

    def _weighed(self, region: Region, edges: list[Floats], nodes: int) -> Cells:
        """No cell splits a number's stretch."""
        return Cells(region, [np.unique(np.floor(edges[0]) + 0.5)], nodes)


def spread(density: Density, ranges: Range | None) -> tuple[Density, Range | None]:
    """The continuous density that stands for a discrete one, and its range."""
    stepped = density._replace(
        log=_of_nearest(density.log),
        is_negative=_of_nearest(density.is_negative),
        support=_widened(density.support),
    )
    return stepped, _widened(ranges)


def _of_nearest(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda values: function(nearest(values))


def _widened(ranges: Range | None) -> Range | None:
    """To the stretches of all the whole numbers in it, with both ends."""
    if not ranges:
        return None
    ((low, high),) = ranges
    return ((float(np.ceil(low)) - 0.5, float(np.floor(high)) + 0.5),)
