"""Hamiltonian dynamics on −log p, which `hmc` and `nuts` share.

A formula steers by its own gradient, and a picture by that of a blurred copy. Leapfrog is
reversible and keeps volume under any force, and energies use the true density, so both are exact.
"""

from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Bools, Floats, Points
from ..targets.target import Gradient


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
    momentum = particle.momentum + leap / 2 * particle.force
    position = particle.position + leap * momentum
    force = gradient(position)
    return Particle(position, momentum + leap / 2 * force, force)


def kinetic_energy(momentum: Points) -> Floats:
    energy: Floats = np.square(momentum).sum(axis=-1) / 2
    return energy


def turns_back(span: Points, first_momentum: Points, last_momentum: Points) -> Bools:
    """The U-turn test: whether going on from either end of a span would bring its ends closer."""
    first_closes = (span * first_momentum).sum(axis=-1) < 0
    last_closes = (span * last_momentum).sum(axis=-1) < 0
    turns: Bools = first_closes | last_closes
    return turns
