"""Draw one coordinate from its conditional distribution, given the other."""

from functools import cached_property

import numpy as np

from ..common.arrays import Floats, Ints, Points, at, cell_index
from ..targets.target import Target
from .kernel import State, verdict

MOST_TRIES = 100  # after which a chain stays where it is, which is as valid
REMOTE = 1e-9  # the mass of a cell that no chain wanders into
INSET = 1e-8  # keeps rounding from carrying a draw into the next line's stretch of the sums


class ConditionalSampler:
    """It takes the grid as lines along the axis, and numbers the cells line by line."""

    def __init__(self, target: Target, axis: int, rng: np.random.Generator) -> None:
        self._target = target
        self._axis = axis
        self._rng = rng
        grid = target.grid
        self._length = grid.extent[axis]
        self._axes = np.roll(np.arange(target.dimensions), -axis)  # this one first
        self._shape = tuple(grid.extent[self._axes][::-1])
        corners = np.arange(self._length + 1.0)[:, None].repeat(target.dimensions, axis=1)
        self._edges = grid.coordinates(corners)[:, axis].copy()
        self._widths = np.diff(self._edges)
        # Line n's running sum goes from n to n + 1. An empty line takes the marginal's.
        sums = self._in_lines(grid.ceiling).cumsum(axis=1)
        sums[sums[:, -1] == 0] = sums.sum(axis=0)
        sums /= sums[:, -1:].copy()
        self._sums = (sums + np.arange(len(sums))[:, None]).ravel()

    def draw(self, state: State) -> State:
        """By rejection, under the grid's ceiling along each chain's line."""
        grid = self._target.grid
        places = grid.cells(state.position)
        here = cell_index(self._shape, places.take(self._axes, axis=1))
        line = here // self._length
        drawn, cell = self._from_the_grid(state.position, line)
        if not self._target.smooth:  # a picture is its own ceiling
            return drawn
        excess = self._excess(drawn, cell)
        found = verdict(excess, self._rng).accepted
        for _ in range(MOST_TRIES):
            if found.all():
                break
            another, cell = self._from_the_grid(state.position, line)
            drawn = another.moved(found, drawn)
            excess = np.where(found, excess, self._excess(another, cell))
            found |= verdict(excess, self._rng).accepted
        # Where the target rises above the ceiling, rejection falls short of it. Tierney's (1994)
        # verdict makes up for that, and refuses nothing where the ceiling holds.
        log_ratio = np.maximum(excess, 0) - np.maximum(self._excess(state, here), 0)
        accepted = found & verdict(log_ratio, self._rng).accepted
        if not accepted.all():
            # Far from all the mass, the ceiling is no guide. A chain that starts there may leave.
            is_remote = at(grid.ceiling, places) < REMOTE
            accepted |= is_remote & np.isfinite(drawn.log_density)
        return state.moved(accepted, drawn)

    def _from_the_grid(self, given: Points, line: Ints) -> tuple[State, Ints]:
        """A point on each chain's line, and the number of its cell."""
        count = len(given)
        quantile = self._rng.uniform(INSET, 1 - INSET, count)
        along = self._sums.searchsorted(line + quantile) % self._length
        drawn = given.copy()
        drawn[:, self._axis] = self._edges[along] + self._widths[along] * self._rng.random(count)
        return State.at(drawn, self._target.log_density), line * self._length + along

    def _excess(self, state: State, cell: Ints) -> Floats:
        """The log of the density over the ceiling."""
        logs: Floats = state.log_density - self._log_ceilings[cell]
        return logs

    @cached_property
    def _log_ceilings(self) -> Floats:
        grid = self._target.grid
        with np.errstate(divide="ignore"):
            logs = np.log(grid.ceiling) - grid.log_volume(grid.centres)
        return self._in_lines(logs).ravel()

    def _in_lines(self, values: Floats) -> Floats:
        return np.moveaxis(values.T, self._axis, -1).reshape(-1, self._length)
