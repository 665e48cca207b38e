"""How many points the search may try. A function that takes one point at a time gets fewer."""

from typing import NamedTuple

from ..density import Density
from ..grid import GRID_SIDE


class Effort(NamedTuple):
    lattice: int  # points along each axis, in the first look
    climbers: int  # local maxima of that lattice that are followed to their peaks
    growth: float  # of the cells, from one to the next, away from a peak
    roughness: float  # share of the mass that a column or a row may misplace
    most_cells: int  # along one axis
    side: int  # of a plot of two dimensions, in cells
    nodes: int  # along each side of a cell, in the final grid
    deepest: float  # the distance to which a pole at zero is followed


_EFFORTS = {
    (1, True): Effort(8192, 64, 2, 0.002, 20_000, GRID_SIDE, 1024, 1e-290),
    (1, False): Effort(1024, 4, 2, 0.002, 5000, GRID_SIDE, 32, 1e-290),
    (2, True): Effort(200, 16, 3, 0.01, 1600, GRID_SIDE, 2, 1e-40),
    (2, False): Effort(48, 2, 3, 0.04, 400, 112, 1, 1e-20),
}


def effort_for(density: Density) -> Effort:
    return _EFFORTS[len(density.names), density.vectorised]
