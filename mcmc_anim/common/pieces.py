"""The connected pieces of a grid."""

import numpy as np

from .arrays import Bools, Ints


def label(inside: Bools) -> Ints:
    """Give each cell that is inside the number of its piece. Other cells get any number.

    Each row's runs of cells are joined to those that they touch in the next row.
    """
    begins = inside.copy()
    begins[:, 1:] &= ~inside[:, :-1]
    starts = np.flatnonzero(begins)
    run = np.repeat(np.arange(-1, len(starts)), np.diff(starts, prepend=0, append=inside.size))
    touches = np.flatnonzero(inside[:-1] & inside[1:] & (begins[:-1] | begins[1:]))
    piece = _connect(len(starts) + 1, run[touches], run[touches + inside.shape[1]])
    return piece.take(run).reshape(inside.shape)


def _connect(count: int, first: Ints, second: Ints) -> Ints:
    """Union-find: give each node the lowest number among those that the pairs link it to."""
    root = np.arange(count)
    while ((a := root[first]) != (b := root[second])).any():
        np.minimum.at(root, np.maximum(a, b), np.minimum(a, b))
        while (root != root[root]).any():
            root = root[root]
    return root
