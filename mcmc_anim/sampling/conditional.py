"""Draw one coordinate from its conditional distribution, given the other."""

from functools import cached_property

import numpy as np

from ..common.arrays import Floats, Ints, Points, cell_index
from ..targets.target import Target
from .kernel import State, verdict
from .samplers.mh import random_walk

MOST_TRIES = 100
WALK = np.geomspace(0.3, 1e-4, 30)  # the steps that follow, as shares of `target.scale`
LEAST_CEILING = 1e-300  # so that there is one even where the target's mass underflows
INSET = 1e-8  # keeps rounding from carrying a draw into the next line's stretch of the sums


class ConditionalSampler:
    """It takes the grid as lines along the axis, and numbers the cells line by line."""

    def __init__(self, target: Target, axis: int, rng: np.random.Generator) -> None:
        self._target = target
        self._axis = axis
        self._rng = rng
        grid = target.grid
        self._length = grid.extent[axis]
        # A cell's place along its line, and then the line, are as a grid's column and row.
        self._along_first = np.roll(np.arange(target.dimensions), -axis)
        self._shape = tuple(grid.extent[self._along_first][::-1])
        diagonal = np.arange(self._length + 1.0)[:, None].repeat(target.dimensions, axis=1)
        self._edges = grid.coordinates(diagonal)[:, axis]
        self._widths = np.diff(self._edges)
        self._ceilings = self._in_lines(np.maximum(grid.ceiling, LEAST_CEILING, dtype=float))
        # Line n's running sum goes from n to n + 1.
        sums = self._ceilings.cumsum(axis=1)
        self._sums = (sums / sums[:, -1:] + np.arange(len(sums))[:, None]).ravel()

    def draw(self, state: State) -> State:
        """By rejection, under the grid's ceiling along each chain's line."""
        places = self._target.grid.cells(state.position)
        here = cell_index(self._shape, places.take(self._along_first, axis=1))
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
        else:
            # Far out in a tail, the ceiling is too high to hit under. That depends on the line,
            # and not on where the chain is along it, so any valid move may take the draw's place.
            state = state.moved(~found, self._walked(state))
        # Where the target rises above the ceiling, rejection falls short of it. Tierney's (1994)
        # verdict makes up for that, and refuses nothing where the ceiling holds.
        log_ratio = np.maximum(excess, 0) - np.maximum(self._excess(state, here), 0)
        accepted = found & verdict(log_ratio, self._rng).accepted
        if not accepted.all():
            # Where the grid has no ceiling there is next to no mass, and a chain would be held
            # for ever. It may go uphill from there.
            beyond = ((places < 0) | (places > self._target.grid.extent)).any(axis=1)
            uncovered = beyond | (self._ceilings.take(here) == LEAST_CEILING)
            accepted |= uncovered & (drawn.log_density > state.log_density)
        return state.moved(accepted, drawn)

    def _from_the_grid(self, given: Points, line: Ints) -> tuple[State, Ints]:
        """A point on each chain's line, and the number of its cell."""
        count = len(given)
        quantile = self._rng.uniform(INSET, 1 - INSET, count)
        along = self._sums.searchsorted(line + quantile) % self._length
        drawn = given.copy()
        drawn[:, self._axis] = self._edges[along] + self._widths[along] * self._rng.random(count)
        return State.at(drawn, self._target.log_density), line * self._length + along

    def _walked(self, state: State) -> State:
        """Metropolis steps along the line, from long to short."""
        along_the_line = self._target.scale * np.eye(self._target.dimensions)[self._axis]
        for share in WALK:
            step = random_walk(self._target.log_density, self._rng, share * along_the_line)
            state, _move = step(state)
        return state

    def _excess(self, state: State, cell: Ints) -> Floats:
        """The log of the density over the ceiling."""
        logs: Floats = state.log_density - self._log_heights[cell]
        return logs

    @cached_property
    def _log_heights(self) -> Floats:
        """The ceiling of each cell, as a density."""
        grid = self._target.grid
        log_volumes = np.broadcast_to(grid.log_volume(grid.centres), grid.pmf.shape)
        logs: Floats = np.log(self._ceilings) - self._in_lines(log_volumes)
        return logs.ravel()

    def _in_lines(self, values: Floats) -> Floats:
        return np.moveaxis(values.T, self._axis, -1).reshape(-1, self._length)
