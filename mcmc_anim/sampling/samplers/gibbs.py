"""Gibbs sampling: draw the row given the column, then the column given the row."""

from functools import partial

import numpy as np

from ...common.arrays import Floats
from ...options.stages import SamplingOptions
from ...target.target import Target
from ..chains import run_chains
from ..facts import (
    Conditionals,
)
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel


def gibbs(target: Target, rng: np.random.Generator) -> Kernel:
    y_given_x, x_given_y = _Conditional(target.pmf.T, rng), _Conditional(target.pmf, rng)

    def step(state: State) -> tuple[State, Move]:
        column = state.position[:, 0]
        y = y_given_x.draw(column)
        x = x_given_y.draw(y)

        position, corner = np.column_stack([x, y]), np.column_stack([column, y])
        move = Move(position, np.ones(len(y), bool), [Conditionals(column, y)], [corner])
        return State.at(position, target.density), move

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    local = LocalKernel(partial(gibbs, target, rng), step_size=None)
    return run_chains(local, target, options, rng, request)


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
