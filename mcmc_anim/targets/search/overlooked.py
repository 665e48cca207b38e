"""Look again around the bulk. Wide cells can step over islands, or the pieces of a cut ridge."""

import functools

import numpy as np

from ...common.arrays import Floats
from ...errors import UsageError
from .bulk import bulk
from .cells import UNSETTLED, Cells
from .effort import effort_for
from .region import Region

MOST_LOOKS = 6
REACH = 4  # the lattice reaches sinh(4) = 27 times as far from the middle as the bulk does
SURPRISE = 4  # times a cell's ceiling, from which a density was overlooked
NEGLIGIBLE = 1e-4  # share of the mass
TOLERATED = 0.01  # likewise, where no more cells can be had


def with_overlooked(cells: Cells) -> Cells:
    """The same cells, unless a finer lattice finds mass that they lack."""
    axes = range(cells.region.dimensions)
    for _ in range(MOST_LOOKS):
        lattice = [_edges_around_the_bulk(cells, axis) for axis in axes]
        masses = _overlooked_masses(cells, lattice)
        if masses.sum() < NEGLIGIBLE:
            break
        found = np.nonzero(masses > NEGLIGIBLE / masses.size)
        edges = [
            np.union1d(cells.edges[axis], lattice[axis][np.union1d(found[axis], found[axis] + 1)])
            for axis in axes
        ]
        finer = _fitted_with_room(cells.region, edges)
        if finer is None and masses.sum() > TOLERATED:
            raise cells.region.refusal(UNSETTLED)
        if finer is None:  # a heavy tail may have islands without end
            break
        cells = finer
    return cells


def _fitted_with_room(region: Region, edges: list[Floats]) -> Cells | None:
    """None if the cells would be so many that the plot's own could not be added."""
    try:
        cells = Cells.fitted(region, edges)
    except UsageError:
        return None
    if max(map(len, cells.edges)) > effort_for(region.density).most_cells / 2:
        return None
    return cells


def _edges_around_the_bulk(cells: Cells, axis: int) -> Floats:
    bounds = cells.region.bounds[axis]
    low, high = bulk(cells, axis, bounds)
    steps = np.linspace(-REACH, REACH, 2 * effort_for(cells.region.density).lattice + 1)
    edges = (low + high) / 2 + (high - low) / 2 * np.sinh(steps)
    return np.unique(edges.clip(*bounds))


def _overlooked_masses(cells: Cells, lattice: list[Floats]) -> Floats:
    """In each cell of the lattice, as shares of the mass that is known."""
    centres = [(each[:-1] + each[1:]) / 2 for each in lattice]
    densities = np.exp(cells.region.on_lattice(centres) - cells.log_total)
    within = [own[1:-1].searchsorted(each) for own, each in zip(cells.edges, centres, strict=True)]
    ceilings = (cells.ceilings() / cells.volumes)[np.ix_(*within)]
    volumes = functools.reduce(np.multiply.outer, map(np.diff, lattice))
    masses: Floats = np.where(densities > SURPRISE * ceilings, densities * volumes, 0)
    return masses
