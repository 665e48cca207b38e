"""The part of a density that a plot shows."""

import math

import numpy as np

from .cells import Cells

USUAL = 0.2  # share of the mass that is less dense than the "usual" density of a marginal
FAINTEST = 0.03  # of that density is still shown
IGNORED, ALWAYS_SHOWN = 1e-4, 0.03  # shares of the mass, at each end
MARGIN = 0.12  # of the span, on each side
ROUNDING = 0.03  # of the span, at most
LEAST_SHARE = 1 / 16  # of a given range that the bulk must fill, for the plot to show all of it


def bulk(cells: Cells, axis: int, bounds: tuple[float, float]) -> tuple[float, float]:
    """Wherever the marginal is dense enough to be seen. A heavy tail runs off it."""
    edges = cells.edges[axis]
    masses = cells.marginal(axis)
    densities = masses / cells.widths[axis]
    summed = np.append(0, masses.cumsum())
    order = densities.argsort()
    usual = densities[order[masses[order].cumsum().searchsorted(USUAL)]]
    seen = (densities >= FAINTEST * usual) & (summed[1:] > IGNORED) & (summed[:-1] < 1 - IGNORED)
    first, last = np.flatnonzero(seen)[[0, -1]]
    low = min(edges[first], np.interp(ALWAYS_SHOWN, summed, edges))
    high = max(edges[last + 1], np.interp(1 - ALWAYS_SHOWN, summed, edges))

    span = high - low
    if math.isfinite(bounds[1] - bounds[0]) and span > LEAST_SHARE * (bounds[1] - bounds[0]):
        return bounds
    first, last = np.flatnonzero(masses)[[0, -1]]
    step = 10.0 ** math.floor(math.log10(ROUNDING * span))
    low = step * math.floor(max(low - MARGIN * span, edges[first]) / step)
    high = step * math.ceil(min(high + MARGIN * span, edges[last + 1]) / step)
    if low - MARGIN * span < bounds[0]:
        low = bounds[0]
    if high + MARGIN * span > bounds[1]:
        high = bounds[1]
    return low, high
