"""The cells on which room for discs is measured."""

import math
from typing import NamedTuple, Self

import numpy as np

from ....common.arrays import Ints, Points
from ....sampling.run import Run
from ...space.layout import Layout, View

CELL = 0.8  # of the lattice on which room is measured, in smallest radii
MOST_CELLS = 1_500_000


class Lattice(NamedTuple):
    """Square cells over the canvas, each smaller than any disc."""

    cell: float  # pixels
    shape: tuple[int, int]

    @classmethod
    def of(cls, layout: Layout, smallest: float) -> Self:
        cell = max(CELL * smallest, math.sqrt(layout.width * layout.height / MOST_CELLS))
        return cls(cell, (int(layout.height / cell) + 2, int(layout.width / cell) + 2))

    def places(self, centres: Points) -> Ints:
        columns, rows = (centres / self.cell).astype(np.intp).T
        places: Ints = rows * self.shape[1] + columns
        return places

    def picture(self, run: Run, view: View) -> Ints:
        """As (band, row, column) levels. A plot has one patch: where its density is not zero."""
        down, across = ((np.arange(count) + 0.5) * self.cell for count in self.shape)
        x = (across - view.shift[0]) / view.scale
        y = (down - view.shift[1]) / view.scale
        if run.artwork.is_picture:
            return np.ascontiguousarray(np.moveaxis(run.artwork.resampled(x, y), -1, 0))
        inside = run.plot.density(np.dstack(np.meshgrid(x, y))) > 0
        levels: Ints = np.where(inside, 255, 0).astype(np.uint8)[None]
        return levels
