"""Random-walk Metropolis-Hastings."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ..arrays import Field, Floats, Points
from ..settings import Settings
from ..target import Target
from ..trace import Trace
from .chains import Kernel, Move, run_chains


def sample(target: Target, settings: Settings, rng: np.random.Generator) -> Trace:
    return run_chains(lambda width: random_walk(target.density, width, rng), target, settings, rng)


def random_walk(p: Field, width: float, rng: np.random.Generator) -> Kernel:
    @cache
    def draws(chains: int) -> Iterator[tuple[Points, Floats]]:
        """Each step's Normal strides and uniform numbers. Drawing for many at once is quicker."""
        shape = 1 + 2000 // chains, chains
        while True:
            yield from zip(rng.normal(0, width, (*shape, 2)), rng.random(shape), strict=True)

    def step(here: Points) -> Move:
        stride, uniform = next(draws(len(here)))
        proposal = here + stride
        both = p(np.array((here, proposal)))
        p_here, p_proposal = both[0], both[1]
        # The proposal is symmetric, so accept with probability min(1, p(proposal) / p(here)).
        # Off the picture p is 0: such a proposal is rejected, never clipped.
        accepted = uniform * p_here < p_proposal
        return Move(proposal, accepted, (), lambda: [_circle(here[0], 2 * width)], "Normal step")

    return step


def _circle(centre: Points, radius: float) -> Points:
    angle = np.linspace(0, 2 * np.pi, 65)
    circle: Points = centre + radius * np.column_stack([np.cos(angle), np.sin(angle)])
    return circle
