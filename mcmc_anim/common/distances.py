"""How far each cell of a grid is from the nearest marked one."""

import numpy as np

from .arrays import Bools, Ints


def squared_distances(marked: Bools, most: int) -> Ints:
    """In cells. Any that is farther than `most` counts as that far."""
    squares = np.full(marked.shape, most**2, np.min_scalar_type(2 * most**2))
    squares[marked] = 0
    # A squared distance is a sum over the two axes, so each can be searched in turn.
    for _ in range(2):
        along = squares.copy()
        for step in range(1, most):
            np.minimum(squares[step:], along[:-step] + step**2, out=squares[step:])
            np.minimum(squares[:-step], along[step:] + step**2, out=squares[:-step])
        squares = np.ascontiguousarray(squares.T)
    return squares
