"""Array types, and the few operations on grids that several stages share.

Grids are indexed [row, column]. Points are (..., 2) arrays of x (right) and y (down), and the
cell [row, column] covers [column, column + 1) × [row, row + 1). In one dimension a grid is indexed
[column], and points are (..., 1).
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

type Array = np.ndarray[Any, np.dtype[Any]]
# Names for the reader: to a type checker they are all just arrays.
type Floats = Array
type Ints = Array
type Bools = Array
type Points = Array


def dilate(grid: Array, reach: int = 1, combine: np.ufunc = np.maximum) -> Array:
    """Give each cell the largest value within `reach` rows and columns of it."""
    result = grid.copy()
    for axis in range(min(grid.ndim, 2)):
        view = result.swapaxes(0, axis)
        for _ in range(reach):
            pairs = combine(view[:-1], view[1:])
            view[:-1] = pairs
            combine(view[1:], pairs, out=view[1:])
    return result


def erode(grid: Array, reach: int = 1) -> Array:
    """Give each cell the smallest value within `reach` rows and columns of it."""
    return dilate(grid, reach, np.minimum)


def erode_with_zeros(grid: Array, reach: int = 1) -> Array:
    """Erode as if the grid had zeros all around it."""
    return erode(np.pad(grid, 1), reach)[1:-1, 1:-1]


def pool(grid: Array, cell: int, combine: np.ufunc = np.add, dtype: type | None = None) -> Array:
    """Merge each square of `cell` × `cell` into one value. Squares at the far edges are smaller."""
    for _ in range(grid.ndim):
        merged = np.array(grid[::cell], dtype, order="C")
        for offset in range(1, min(cell, len(grid))):
            rows = grid[offset::cell]
            combine(merged[: len(rows)], rows, out=merged[: len(rows)])
        grid = merged.T
    return np.ascontiguousarray(grid)


def blur(grid: Floats, width: float) -> Floats:
    """Convolve with a Gaussian whose standard deviation is `width` cells, with zeros outside."""
    reach = int(3 * width + 1)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    weights = (weights / weights.sum()).astype(grid.dtype)
    for _ in range(grid.ndim):
        padded = np.pad(grid, [(reach, reach), (0, 0)][: grid.ndim])
        total = np.zeros(grid.shape, grid.dtype)
        for shift, weight in enumerate(weights):
            total += weight * padded[shift : shift + len(grid)]
        grid = np.ascontiguousarray(total.T)
    return grid


def coarse_blur(grid: Floats, width: float) -> tuple[Floats, int, int]:
    """Blur on cells as large as the blur allows. Also return their size, and the border added."""
    cell = max(1, int(width / 1.5))
    border = int(4 * width / cell) + 2
    return blur(np.pad(pool(grid, cell), border), width / cell), cell, border


def cell_index(shape: tuple[int, ...], points: Points) -> Ints:
    """The flat index of the cell under each point, or of the nearest cell if it is outside."""
    last_axis_first = points.astype(np.intp).T[len(shape) - 1 :: -1]
    index: Ints = np.ravel_multi_index(tuple(last_axis_first), shape, "clip").T
    return index


def at(grid: Array, points: Points) -> Array:
    """Return the value of the cell under each point, or of the nearest cell if it is outside."""
    return grid.ravel()[cell_index(grid.shape, points)]


def slopes_of(grid: Floats) -> Callable[[Points], Points]:
    """A grid's gradient, per cell, as a function of points."""
    along = [np.gradient(grid, axis=axis).ravel() for axis in reversed(range(grid.ndim))]
    slopes = np.column_stack(along).astype(float)
    return lambda points: slopes.take(cell_index(grid.shape, points), axis=0)


class Field:
    """A grid as a function of points, which is zero outside the grid."""

    def __init__(self, grid: Floats) -> None:
        self._bordered = np.pad(np.ascontiguousarray(grid), 1)

    def __call__(self, points: Points) -> Floats:
        return at(self._bordered, points + 1)


def batches(count: int, size: int) -> Iterator[slice]:
    """Cut range(count) into slices, to keep temporary arrays small."""
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def hermite(start: Points, end: Points, *velocities: Points, t: Floats | float) -> Points:
    """The cubic from `start` to `end`, with a velocity at each, as t goes from 0 to 1."""
    leaving, arriving = velocities
    swerve = t * (1 - t) * ((1 - t) * leaving - t * arriving)
    curve: Points = start + t**2 * (3 - 2 * t) * (end - start) + swerve
    return curve


def subdivide(starts: Points, ends: Points, most: Floats | float) -> tuple[Points, Points, Ints]:
    """Cut straight pieces to at most this length. Also return the piece that each came from."""
    vectors = ends - starts
    counts = np.ceil(np.hypot(*vectors.T) / most).astype(np.intp).clip(1, 10_000)
    owner = np.repeat(np.arange(len(counts)), counts)
    before = np.arange(len(owner)) - (counts.cumsum() - counts)[owner]
    steps = (vectors / counts[:, None]).take(owner, axis=0)
    first = starts.take(owner, axis=0) + before[:, None] * steps
    return first, first + steps, owner


def nearest(values: Floats) -> Floats:
    """Halves go up, so that every number has the same stretch."""
    rounded: Floats = np.floor(values + 0.5)
    return rounded
