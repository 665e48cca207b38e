"""Hamiltonian dynamics on −log p, which `hmc` and `nuts` share.

A formula steers by its own gradient, and a picture by that of a blurred copy. Leapfrog is
reversible and keeps volume under any force, and energies use the true density, so both are exact.
"""

from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Bools, Floats, Points
from ..targets.target import Gradient

MOST_ERROR = 1000  # in H, past which a path has diverged: Stan's rule, and the NUTS paper's Δmax


class Particle(NamedTuple):
    position: Points
    momentum: Points
    force: Points  # the gradient of log p at the position, kept so that it is found only once

    @classmethod
    def pushed(cls, position: Points, gradient: Gradient, rng: np.random.Generator) -> Self:
        """With a fresh, standard Normal momentum."""
        return cls(position, np.asarray(rng.standard_normal(position.shape)), gradient(position))


def leapfrog(particle: Particle, gradient: Gradient, leap: Floats) -> Particle:
    """One step. `leap` has a length for each axis, and is negative to go back in time."""
    half = leap / 2
    momentum = particle.momentum + half * particle.force
    position = particle.position + leap * momentum
    force = gradient(position)
    return Particle(position, momentum + half * force, force)


def kinetic_energy(momentum: Points) -> Floats:
    energy: Floats = np.vecdot(momentum, momentum) / 2
    return energy


def diverges(start: Particle, log_start: Floats, momenta: Points, log_densities: Floats) -> Bools:
    """Whether H rose too far at any leap. The last two are shaped (leaps, chains, ...).

    Where p is 0, H is infinite however exact the leaps were. There only the kinetic energy can
    tell a path that blew up from one that merely left the support.
    """
    potential_gain = np.where(np.isfinite(log_densities), log_start - log_densities, 0)
    errors = potential_gain + kinetic_energy(momenta) - kinetic_energy(start.momentum)
    diverged: Bools = ~(errors <= MOST_ERROR).all(axis=0)
    return diverged


def turns_back(span: Points, first_momentum: Points, last_momentum: Points) -> Bools:
    """The U-turn test: whether going on from either end of a span would bring its ends closer."""
    first_closes = np.vecdot(span, first_momentum) < 0
    last_closes = np.vecdot(span, last_momentum) < 0
    turns: Bools = first_closes | last_closes
    return turns
