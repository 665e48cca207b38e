"""Hamiltonian Monte Carlo.

A picture has no gradient, so a blurred copy steers the trajectory. Leapfrog is reversible and
keeps volume under any force, and the verdict uses the true density, so the sampler is exact.
"""

from collections.abc import Callable

import numpy as np

from ...common.arrays import Floats, Points, at, coarse_blur
from ...options.settings import Settings
from ...target.target import Target
from ..chains import Kernel, Move, run_chains
from ..trace import Trace

LEAPS = 8

Force = Callable[[Points], Points]


def sample(target: Target, settings: Settings, rng: np.random.Generator) -> Trace:
    def kernel(width: float) -> Kernel:
        return _kernel(target, width, rng)

    return run_chains(kernel, target, settings, rng, default_width=1 / 14, smooth_width=1 / 4)


def _kernel(target: Target, width: float, rng: np.random.Generator) -> Kernel:
    p, leap = target.density, width / LEAPS
    force = blurred_force(target.pmf, leap)

    def step(here: Points) -> Move:
        momentum = rng.standard_normal((len(here), 2))
        (*via, proposal), final_momentum = leapfrog(here, momentum, force, leap)
        # Accept with probability min(1, exp(−ΔH)), where H = −log p + |momentum|² / 2.
        kinetic_gain = (final_momentum**2 - momentum**2).sum(axis=1) / 2
        accepted = rng.random(len(here)) * p(here) < p(proposal) * np.exp(-kinetic_gain)
        return Move(proposal, accepted, via, note="leapfrog trajectory")

    return step


def leapfrog(
    position: Points, momentum: Points, force: Force, leap: float
) -> tuple[list[Points], Points]:
    """Return the position after each leap, and the final momentum."""
    path = []
    momentum = momentum + leap / 2 * force(position)
    for remaining in reversed(range(LEAPS)):
        position = position + leap * momentum
        momentum = momentum + (leap if remaining else leap / 2) * force(position)
        path.append(position)
    return path, momentum


def blurred_force(pmf: Floats, width: float) -> Force:
    """The gradient of the log of the target, blurred enough for leaps of `width` to follow it."""
    smooth, cell, border = coarse_blur(pmf, max(width, 0.7))
    down, right = np.gradient(np.log(smooth + 1e-4 * smooth.max()), cell)
    both = right + 1j * down  # one lookup finds both parts
    return lambda points: at(both, points / cell + border)[:, None].view(float)
