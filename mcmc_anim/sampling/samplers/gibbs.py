"""Gibbs sampling: draw the row given the column, then the column given the row."""

import numpy as np

from ...common.arrays import Floats, Points
from ...options.settings import Settings
from ...target.target import Target
from ..chains import Move, run_chains
from ..trace import Trace


def sample(target: Target, settings: Settings, rng: np.random.Generator) -> Trace:
    y_given_x, x_given_y = _Conditional(target.pmf.T, rng), _Conditional(target.pmf, rng)

    def sweep(here: Points) -> Move:
        y = y_given_x.draw(here[:, 0])
        x = x_given_y.draw(y)
        corner = np.column_stack([here[:, 0], y])

        def guides() -> list[Points]:
            column = [(here[0, 0], 0), (here[0, 0], target.height)]
            return [np.array(column), np.array([(0, y[0]), (target.width, y[0])])]

        always = np.ones(len(here), bool)
        return Move(np.column_stack([x, y]), always, [corner], guides, "column, then row")

    return run_chains(lambda _width: sweep, target, settings, rng, default_width=0)


class _Conditional:
    """Draws a place along any row of a pmf, from one cumulative sum over all of it."""

    def __init__(self, pmf: Floats, rng: np.random.Generator) -> None:
        self._rng, self._width = rng, pmf.shape[1]
        # Each row's sum runs from 0 to 1, and row r is raised by r: so it owns [r, r + 1].
        cumulative = pmf.cumsum(axis=1)
        cumulative /= cumulative[:, -1:] + 1e-300
        cumulative += np.arange(len(pmf))[:, None]
        self._cumulative = cumulative.ravel()

    def draw(self, given: Floats) -> Floats:
        # Staying a hair inside the row's stretch keeps rounding from reaching another row.
        quantile = self._rng.uniform(1e-8, 1 - 1e-8, len(given))
        cell = self._cumulative.searchsorted(np.floor(given) + quantile) % self._width
        place: Floats = cell + self._rng.random(len(given))
        return place
