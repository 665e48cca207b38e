"""The proposal that rejection and importance sampling share: tiles that lie over the target."""

import numpy as np

from ..targets.target import Target
from .tiles import Tiles

LEAST_ACCEPTANCE = 0.1
TILE_SIDES = (32, 8, 2, 1)  # in cells
BATCH = 1 << 14  # draws at once


def envelope_over(target: Target, flat: bool) -> Tiles:
    """Flat, as in the textbook, unless nearly every throw would miss. Its mass is 1/acceptance."""
    bins = target.bins
    if flat or bins.pmf.max() * bins.pmf.size <= 1 / LEAST_ACCEPTANCE:
        return _flat(target)
    for side in TILE_SIDES:
        envelope = Tiles.covering(target.grid, side)
        if envelope.mass <= 1 / LEAST_ACCEPTANCE:
            break
    return envelope


def _flat(target: Target) -> Tiles:
    """Over the plot. It follows the tails beyond, and rises over a pole, as no flat one could."""
    grid = target.grid
    bins = target.bins
    if grid is bins:
        return Tiles(grid, np.full(grid.pmf.shape, grid.ceiling.max()))
    places = bins.cells(grid.coordinates(grid.centres))
    on_plot = ((places > 0) & (places < bins.extent)).all(axis=-1)
    sizes = np.exp(grid.log_volume(grid.centres) - bins.log_volume(places))  # in bins
    return Tiles(grid, np.maximum(grid.ceiling, np.where(on_plot, bins.pmf.max() * sizes, 0)))
