"""The Hilbert curve, along which neighbours in order are close on the page."""

from functools import cache

import numpy as np

from ..common.arrays import Bools, Ints


@cache
def curve(levels: int) -> tuple[Ints, Ints]:
    """The x and y of each cell of a square 2 ** `levels` wide, in the curve's order."""
    if not levels:
        return np.zeros(1, np.int16), np.zeros(1, np.int16)
    x, y = curve(levels - 1)
    half = 2 ** (levels - 1)
    # Four copies of the smaller curve, with the first and last turned so that their ends meet.
    return (
        np.concatenate([y, x, x + half, 2 * half - 1 - y]),
        np.concatenate([x, y + half, y + half, half - 1 - x]),
    )


def cells_in_order(inside: Bools) -> Ints:
    """The (cells, 2) x and y of the cells that are inside."""
    levels = (max(inside.shape) - 1).bit_length()
    x, y = curve(levels)
    square = np.pad(inside, [(0, 2**levels - side) for side in inside.shape])
    kept = np.flatnonzero(square.take(y.astype(np.intp) << levels | x))
    return np.column_stack([x.take(kept), y.take(kept)]).astype(np.intp)
