"""A target that is a formula, evaluated at full precision wherever a sampler asks."""

import numpy as np

from ..common.arrays import Array, Floats, Points
from ..options.formula import Range
from .density import Density
from .fitted_grid import FittedGrid
from .grid import Grid
from .search import survey
from .search.bulk import bulk
from .search.cells import UNSETTLED, Cells
from .search.effort import effort_for
from .search.region import Region
from .target import Gradient, Target

STEP = 1e-5  # of the plot's side, for differences
FINER = 4  # times than a bin, which makes a cell of the survey worth keeping within the plot
TAIL = 1e-9  # share of the mass that may lie beyond each end of the grid
MOST_DISAGREEMENT = 0.05  # between two halves of the points at which the grid was weighed
PLAIN_LOGS = -650, 650  # past which plain densities have lost their tails, or their peak


class FormulaTarget(Target):
    smooth = True

    def __init__(self, density: Density, ranges: Range | None) -> None:
        region = Region.of(density, ranges)
        coarse = survey(region)
        bounds = region.bounds
        axes = range(len(bounds))
        effort = effort_for(density)
        if (
            density.plain
            and not PLAIN_LOGS[0] < coarse.log_peak < PLAIN_LOGS[1]
            and not coarse.region.caps
        ):
            raise coarse.region.refusal(
                "is too small or too large for floats; give its logarithm as log_density="
            )
        if density.plot and not ranges:
            shown = density.plot
        else:
            shown = tuple(bulk(coarse, axis, bounds[axis]) for axis in axes)

        even, bin_edges = self._even_cells(shown, effort.side)
        edges = [_merged(bin_edges[axis], coarse, axis) for axis in axes]
        with np.errstate(all="ignore"):
            cells = self._weighed(coarse.region, edges, effort.nodes)
            if cells.disagreement() > MOST_DISAGREEMENT:
                raise cells.region.refusal(UNSETTLED)

        super().__init__(FittedGrid(_as_rows(cells.masses), cells.edges, even))
        self.grid.ceiling = _as_rows(cells.ceilings())
        self.grid.at_an_edge = _as_rows(cells.at_an_edge())
        self._region = cells.region._replace(bounds=bounds)
        self._log_total = cells.log_total
        binned = _as_rows(_binned(cells, bin_edges))
        self._bins = even.with_weights(binned)
        self._bins.pmf *= binned.sum()  # a tail may run off the plot

    @property
    def bins(self) -> Grid:
        return self._bins

    @np.errstate(all="ignore")
    def log_density(self, points: Points) -> Floats:
        coordinates = [points[..., axis] for axis in range(self.dimensions)]
        return self._region.log_density(*coordinates) - self._log_total

    def log_density_in_cells(self, cells: Points) -> Floats:
        logs: Floats = self.log_density(self.grid.coordinates(cells)) + self.grid.log_volume(cells)
        return logs

    def gradient(self, width: Floats) -> Gradient:
        """The formula's own, by central differences, whatever the width."""
        steps = STEP * self.scale
        spans = 2 * steps
        # (coordinate, ahead or behind, point, axis): NumPy is quickest on contiguous coordinates.
        offsets = np.stack([np.diag(steps), -np.diag(steps)], axis=1)[:, :, None]

        def of_log_density(points: Points) -> Points:
            shifted = np.add(points.T[:, None, :, None], offsets, order="C")
            logs = self._region.log_density(*shifted)
            slopes: Points = (logs[0] - logs[1]) / spans
            return np.where(np.isfinite(slopes), slopes, 0.0)  # beside an edge it has none

        return of_log_density

    def _even_cells(self, shown: Range, side: int) -> tuple[Grid, list[Floats]]:
        """The plot's, and their edges along each axis."""
        even = Grid.over(shown, side)
        return even, [np.linspace(*ends, even.extent[axis] + 1) for axis, ends in enumerate(shown)]

    def _weighed(self, region: Region, edges: list[Floats], nodes: int) -> Cells:
        return Cells.fitted(region, edges, nodes)


def _merged(bin_edges: Floats, coarse: Cells, axis: int) -> Floats:
    """The plot's even cells, with the survey's in the tails and wherever they are much finer."""
    edges = coarse.edges[axis]
    width = bin_edges[1] - bin_edges[0]
    masses = coarse.marginal(axis)
    first = max(int(masses.cumsum().searchsorted(TAIL)) - 1, 0)
    last = len(edges) - max(int(masses[::-1].cumsum().searchsorted(TAIL)) - 1, 0)
    narrow = np.pad(coarse.widths[axis] < width / FINER, 1)
    is_fine = narrow[:-1] | narrow[1:]
    is_outside = (edges < bin_edges[0] - width / FINER) | (edges > bin_edges[-1] + width / FINER)
    kept = edges[first:last][(is_fine | is_outside)[first:last]]
    return np.union1d(bin_edges, kept)


def _binned(cells: Cells, bin_edges: list[Floats]) -> Floats:
    """The mass in each bin. Every edge of a bin is an edge of the cells."""
    masses = cells.masses
    for axis, edges in enumerate(bin_edges):
        starts = cells.edges[axis].searchsorted(edges)
        within = masses.take(np.arange(starts[-1]), axis)
        masses = np.add.reduceat(within, starts[:-1], axis)
    return masses


def _as_rows(values: Array) -> Array:
    """From [x, y] to a grid's [row, column], with y up."""
    if values.ndim == 1:
        return values
    return np.ascontiguousarray(values.T[::-1])
