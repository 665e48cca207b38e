"""Draw one coordinate from its conditional distribution, given the other."""

import numpy as np

from ..common.arrays import Floats, Points
from ..targets.target import Target
from .kernel import State, verdict
from .tiles import Tiles

MOST_TRIES = 100  # after which a chain stays where it is, which is as valid
INSET = 1e-8  # keeps rounding from carrying a draw into the next line's stretch of the sums


class ConditionalSampler:
    def __init__(self, target: Target, axis: int, rng: np.random.Generator) -> None:
        self._target = target
        self._axis = axis
        self._other_axes = np.delete(np.arange(target.dimensions), axis)
        self._rng = rng
        self._envelope = Tiles(target.grid, target.grid.ceiling)
        self._length = target.grid.extent[axis]
        # The grid's lines along the axis. Line n's running sum goes from n to n + 1.
        lines = np.moveaxis(target.grid.ceiling.T, axis, -1).reshape(-1, self._length)
        sums = lines.cumsum(axis=1)
        sums /= np.where(sums[:, -1:] > 0, sums[:, -1:], 1)
        self._last_line = len(lines) - 1
        self._sums = (sums + np.arange(len(lines))[:, None]).ravel()

    def draw(self, state: State) -> State:
        """By rejection, under the grid's ceiling along each chain's line."""
        drawn = self._from_the_grid(state.position)
        if not self._target.smooth:  # a picture is its own ceiling
            return drawn
        excess = self._excess(drawn)
        found = verdict(excess, self._rng).accepted
        for _ in range(MOST_TRIES):
            if found.all():
                break
            drawn = drawn.moved(~found, self._from_the_grid(state.position))
            excess = self._excess(drawn)
            found |= verdict(excess, self._rng).accepted
        # Where the target rises above the ceiling, rejection falls short of it. Tierney's (1994)
        # verdict makes up for that, and refuses nothing where the ceiling holds.
        log_ratio = np.maximum(excess, 0) - np.maximum(self._excess(state), 0)
        return state.moved(found & verdict(log_ratio, self._rng).accepted, drawn)

    def _excess(self, state: State) -> Floats:
        """The log of the density over the ceiling."""
        logs: Floats = state.log_density - self._envelope.log_density(state.position)
        return logs

    def _from_the_grid(self, given: Points) -> State:
        grid = self._target.grid
        count = len(given)
        cells = grid.cells(given)
        others = cells.take(self._other_axes, axis=1)
        line = np.floor(others).sum(axis=1).clip(0, self._last_line)
        cell = self._sums.searchsorted(line + self._rng.uniform(INSET, 1 - INSET, count))
        cells[:, self._axis] = cell % self._length + self._rng.random(count)
        drawn = given.copy()
        drawn[:, self._axis] = grid.coordinates(cells)[:, self._axis]
        return State.at(drawn, self._target.log_density)
