"""Hamiltonian Monte Carlo (Neal, 2011): give the point a random momentum, and let it coast."""

import numpy as np

from ...common.arrays import Floats
from ...options.stages import SamplingOptions
from ...targets.target import Gradient, LogDensity, Target
from ..chains import run_chains
from ..facts import Trajectory
from ..kernel import Kernel, Move, State, metropolis
from ..leapfrog import Particle, diverges, kinetic_energy, leapfrog
from ..trace import Request, Trace
from ..tuning import LocalKernel

JITTER = 0.5, 1.5  # the range of a random factor on each path's length


def hamiltonian(
    log_p: LogDensity,
    gradient: Gradient,
    rng: np.random.Generator,
    leap: Floats,
    leaps: int,
    smooth: bool = False,
) -> Kernel:
    """Divergences are looked for only if the target is `smooth`: at an edge, H jumps anyway."""

    def step(state: State) -> tuple[State, Move]:
        here = state.position
        # Paths of one length can resonate: on a Normal, half a period maps x to −x for ever.
        jittered = leap * rng.uniform(*JITTER, (len(here), 1))
        start = end = Particle.pushed(here, gradient, rng)
        path = []
        momenta = []
        for _ in range(leaps):
            end = leapfrog(end, gradient, jittered)
            path.append(end.position)
            momenta.append(end.momentum)

        # Accept with probability min(1, exp(−ΔH)), where H = −log p + the kinetic energy.
        kinetic_loss = kinetic_energy(start.momentum) - kinetic_energy(end.momentum)
        log_densities = log_p(np.array(path if smooth else path[-1:]))
        after, ratio = metropolis(state, State(end.position, log_densities[-1]), rng, kinetic_loss)

        diverged = None
        if smooth:
            diverged = diverges(start, state.log_density, np.array(momenta), log_densities)
        facts = Trajectory(start.momentum, -ratio.log_ratio, diverged), ratio
        via = path[:-1]
        return after, Move(
            "leapfrog path", end.position, ratio.accepted, facts, via, diverged=diverged
        )

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    def kernel(length: Floats) -> Kernel:
        leap = length / options.leaps
        gradient = target.gradient(leap)
        return hamiltonian(target.log_density, gradient, rng, leap, options.leaps, target.smooth)

    local = LocalKernel(kernel, step_size=1 / 14, smooth_step_size=1 / 4, ideal_acceptance=0.85)
    return run_chains(local, target, options, rng, request)
