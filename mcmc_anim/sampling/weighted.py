"""Weighted rows become draws of equal weight, which is what every later stage takes."""

import numpy as np

from ..common.arrays import Floats, Ints
from ..draws import Draws

MOST_REPEATS = 2_000_000  # draws that whole-number weights may unfold into
SORTED_CORRELATION = 0.8  # of the weights' ranks, a fiftieth of the rows apart


def unweighted(draws: Draws) -> Draws:
    """Repeat each row in proportion to its weight. Chains keep their order."""
    if draws.weights is None:
        return draws
    order = np.arange(len(draws.weights))
    for chain in np.split(order, np.flatnonzero(np.diff(draws.chain)) + 1):
        if _is_sorted(draws.weights[chain]):
            np.random.default_rng(0).shuffle(chain)
    rows = order.repeat(_repeats(draws.weights[order]))
    divergent = None
    if draws.divergent is not None:  # a repeat is no new divergence
        divergent = draws.divergent[rows] & (np.diff(rows, prepend=-1) != 0)
    return draws._replace(
        values=draws.values[rows],
        chain=np.unique(draws.chain[rows], return_inverse=True)[1],
        rgb=None if draws.rgb is None else draws.rgb[rows],
        weights=None,
        divergent=divergent,
    )


def _repeats(weights: Floats) -> Ints:
    """Whole numbers count a chain's stays. Other weights are resampled, at even steps."""
    if (weights % 1 == 0).all() and weights.max() <= MOST_REPEATS:
        stays: Ints = weights.astype(np.intp)
        stays //= np.gcd.reduce(stays)
        if stays.sum() <= MOST_REPEATS:
            return stays
    summed = (weights / weights.max()).cumsum()
    due = np.rint(len(weights) * summed / summed[-1]).astype(np.intp)
    repeats: Ints = np.diff(due, prepend=0)
    return repeats


def _is_sorted(weights: Floats) -> bool:
    """Nested sampling writes its rows by likelihood. That order is no chain's, and no drift."""
    lag = 1 + len(weights) // 50
    levels, ranks = np.unique(weights, return_inverse=True)
    if len(levels) < 50:
        return False
    centred = ranks - ranks.mean()
    return bool(centred[lag:] @ centred[:-lag] > SORTED_CORRELATION * (centred @ centred))
