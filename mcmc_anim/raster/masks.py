"""The order in which growing discs reach the pixels."""

import math

import numpy as np

from ..common.arrays import Floats, Ints, Points
from ..common.distances import squared_distances


def by_distance(
    centres: Points, reach: float, clip: Ints, canvas_width: int
) -> tuple[Ints, Floats]:
    """The places within `reach` of any centre, nearest first, and their distances."""
    most = math.ceil(reach) + 1
    cells = np.floor(centres.clip(clip[0] - most, clip[1] + most)).astype(int)
    corner = cells.min(axis=0) - most
    width, height = cells.max(axis=0) + most + 1 - corner
    marked = np.zeros((height, width), bool)
    marked[tuple((cells - corner).T[::-1])] = True
    squares = squared_distances(marked, most)

    (left, top), (right, bottom) = (clip - corner).clip(min=0)
    rows, columns = (squares[top:bottom, left:right] < most**2).nonzero()
    rows, columns = rows + top, columns + left
    near = squares[rows, columns].astype(np.uint16)
    order = near.argsort(kind="stable")
    places = (rows + corner[1]) * canvas_width + columns + corner[0]
    return places[order], np.sqrt(near[order], dtype=np.float32)
