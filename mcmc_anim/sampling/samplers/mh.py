"""Random-walk Metropolis-Hastings."""

import numpy as np

from ...common.arrays import Field, Points
from ...options.settings import Settings
from ...target.target import Target
from ..chains import Kernel, Move, run_chains
from ..trace import Trace


def sample(target: Target, settings: Settings, rng: np.random.Generator) -> Trace:
    return run_chains(lambda width: random_walk(target.density, width, rng), target, settings, rng)


def random_walk(p: Field, width: float, rng: np.random.Generator) -> Kernel:
    def step(here: Points) -> Move:
        proposal = here + rng.normal(0, width, here.shape)
        both = p(np.array((here, proposal)))
        p_here, p_proposal = both[0], both[1]
        # The proposal is symmetric, so accept with probability min(1, p(proposal) / p(here)).
        # Off the picture p is 0: such a proposal is rejected, never clipped.
        accepted = rng.random(len(here)) * p_here < p_proposal
        return Move(proposal, accepted, (), lambda: [_circle(here[0], 2 * width)], "Normal step")

    return step


def _circle(centre: Points, radius: float) -> Points:
    angle = np.linspace(0, 2 * np.pi, 65)
    circle: Points = centre + radius * np.column_stack([np.cos(angle), np.sin(angle)])
    return circle
