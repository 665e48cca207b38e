"""Hamiltonian Monte Carlo.

A formula steers by its own gradient, and a picture by that of a blurred copy. Leapfrog is
reversible and keeps volume under any force, and the verdict uses the true density, so the sampler
is exact.
"""

from functools import partial

import numpy as np

from ...common.arrays import Floats, Points
from ...options.stages import SamplingOptions
from ...targets.target import Gradient, Target
from ..chains import run_chains
from ..facts import Ratio, Trajectory
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel

LEAPS = 8


def hamiltonian(target: Target, rng: np.random.Generator, length: float) -> Kernel:
    p, leap = target.density, length / LEAPS
    force = target.gradient(leap)

    def step(state: State) -> tuple[State, Move]:
        momentum = rng.standard_normal((len(state.position), 2))
        (*via, proposal), final_momentum = leapfrog(state.position, momentum, force, leap)
        # Accept with probability min(1, exp(−ΔH)), where H = −log p + |momentum|² / 2.
        p_proposal = p(proposal)
        with np.errstate(divide="ignore", over="ignore"):
            kinetic_gain = (final_momentum**2 - momentum**2).sum(axis=1) / 2
            energy_change: Floats = np.log(state.density) - np.log(p_proposal) + kinetic_gain
            ratio, uniform = np.exp(-energy_change), rng.random(len(proposal))
        accepted = uniform < ratio

        facts = Trajectory(momentum, energy_change), Ratio(ratio, uniform)
        return state.moved(accepted, proposal, p_proposal), Move(proposal, accepted, facts, via)

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    local = LocalKernel(
        partial(hamiltonian, target, rng),
        step_size=1 / 14,
        smooth_step_size=1 / 4,
        ideal_acceptance=0.85,
    )
    return run_chains(local, target, options, rng, request)


def leapfrog(
    position: Points, momentum: Points, force: Gradient, leap: float
) -> tuple[list[Points], Points]:
    """Return the position after each leap, and the final momentum."""
    path, pull = [], force(position)
    for _ in range(LEAPS):
        position, momentum, pull = leap_once(position, momentum, pull, force, leap)
        path.append(position)
    return path, momentum


def leap_once(
    position: Points, momentum: Points, pull: Points, force: Gradient, leap: float
) -> tuple[Points, Points, Points]:
    """One leapfrog step. `pull` is the force at the position, passed on so it is found once."""
    momentum = momentum + leap / 2 * pull
    position = position + leap * momentum
    pull = force(position)
    return position, momentum + leap / 2 * pull, pull
