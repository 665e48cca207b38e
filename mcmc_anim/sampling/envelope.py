"""The proposal that rejection and importance sampling share: tiles that lie over the target."""

import numpy as np

from ..targets.target import Target
from .tiles import Tiles

LEAST_ACCEPTANCE = 0.1
TILE_SIDES = (32, 8, 2, 1)  # in cells
BATCH = 1 << 14  # draws at once


def envelope_over(target: Target, flat: bool) -> Tiles:
    """Flat, as in the textbook, unless nearly every throw would miss. Its mass is 1/acceptance."""
    grid = target.grid
    if flat or grid.ceiling.max() * grid.ceiling.size <= 1 / LEAST_ACCEPTANCE:
        return Tiles(grid, np.full(grid.ceiling.shape, grid.ceiling.max()))
    for side in TILE_SIDES:
        envelope = Tiles.covering(grid, side)
        if envelope.mass <= 1 / LEAST_ACCEPTANCE:
            break
    return envelope
