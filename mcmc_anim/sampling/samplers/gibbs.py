"""Gibbs sampling: draw the row given the column, then the column given the row."""

from functools import partial

import numpy as np

from ...common.arrays import Points, at
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..chains import run_chains
from ..facts import Conditionals
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel

MOST_TRIES = 100  # after which a chain stays where it is, which is as valid


def gibbs(target: Target, rng: np.random.Generator) -> Kernel:
    y_given_x, x_given_y = _Conditional(target, 1, rng), _Conditional(target, 0, rng)

    def step(state: State) -> tuple[State, Move]:
        corner = y_given_x.draw(state.position)
        position = x_given_y.draw(corner)

        column, y = corner.T
        move = Move(position, np.ones(len(y), bool), [Conditionals(column, y)], [corner])
        return State.at(position, target.density), move

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    local = LocalKernel(partial(gibbs, target, rng), step_size=None)
    return run_chains(local, target, options, rng, request)


class _Conditional:
    """Draws one coordinate given the other, from one cumulative sum over the whole grid."""

    def __init__(self, target: Target, axis: int, rng: np.random.Generator) -> None:
        self._target, self._axis, self._rng = target, axis, rng
        # Each line's sum runs from 0 to 1, and line n is raised by n: so it owns [n, n + 1].
        cumulative = (target.ceiling.T if axis else target.ceiling).cumsum(axis=1)
        cumulative /= cumulative[:, -1:] + 1e-300
        cumulative += np.arange(len(cumulative))[:, None]
        self._cumulative, self._length = cumulative.ravel(), cumulative.shape[1]

    def draw(self, given: Points) -> Points:
        """A formula varies within its cells, so its draws are thinned to it by rejection."""
        target, drawn = self._target, self._from_the_grid(given)
        waiting = np.arange(len(given) * target.smooth)
        for _ in range(MOST_TRIES):
            if not len(waiting):
                break
            heights = self._rng.random(len(waiting)) * at(target.ceiling, drawn[waiting])
            waiting = waiting[heights >= target.density(drawn[waiting])]
            drawn[waiting] = self._from_the_grid(given[waiting])
        drawn[waiting] = given[waiting]
        return drawn

    def _from_the_grid(self, given: Points) -> Points:
        # Staying a hair inside the line's stretch keeps rounding from reaching another line.
        line = np.floor(given[:, 1 - self._axis]) * (self._target.dimensions == 2 or self._axis)
        cell = self._cumulative.searchsorted(line + self._rng.uniform(1e-8, 1 - 1e-8, len(given)))
        drawn = given.copy()
        drawn[:, self._axis] = cell % self._length + self._rng.random(len(given))
        return drawn
