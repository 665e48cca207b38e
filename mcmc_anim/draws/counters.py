"""Columns that only count the rows, whatever their names."""

import numpy as np

from ..common.arrays import Floats

FEWEST_ROWS = 5  # with fewer, a parameter may well step evenly by chance
FEWEST_UNEVEN = 20  # the same, for a count that has gaps or starts again
EVEN_SHARE = 0.8  # of the steps. A parameter goes down as often as up, so it has at most half.
ROUNDING = 1e-3  # of the stride


def counts_rows(values: Floats) -> bool:
    """Whether the values go in even steps, as 0, 100, 200 do. They may start again."""
    values = _without_repeats(values)
    if len(values) < FEWEST_ROWS or not np.isfinite(values).all():
        return False
    steps = np.diff(values)
    stride = np.sort(steps)[len(steps) // 2]
    if stride == 0:
        return False
    even = np.abs(steps - stride) <= ROUNDING * abs(stride)
    if even.all():
        return True
    if len(values) < FEWEST_UNEVEN:
        return False
    restarts = (values[1:] == values[0]) & (steps != 0)
    if even.mean() >= EVEN_SHARE or (even | restarts).all():
        return True
    return bool((steps > 0).all() and (values % 1 == 0).all())  # some rows were taken out


def first_restart(counter: Floats, chain: Floats) -> int | None:
    """The first row at which a counter turns back within a chain. Rows are ordered by chain."""
    direction = np.sign(np.diff(counter))
    usual = 1 if direction.sum() >= 0 else -1
    turns = np.flatnonzero((direction == -usual) & (np.diff(chain) == 0))
    return int(turns[0]) + 1 if len(turns) else None


def _without_repeats(values: Floats) -> Floats:
    """Chains that take turns repeat each count equally often, as in 0, 0, 1, 1, 2, 2."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    lengths = np.diff(starts, append=len(values))
    if lengths[0] and (lengths == lengths[0]).all() and lengths[0] < len(starts):
        return values[starts]
    return values
