"""The No-U-Turn sampler: Hamiltonian Monte Carlo that finds each trajectory's length by itself.

This is Algorithm 3 of Hoffman and Gelman (2014). As in Stan, a point counts with its weight exp(−H)
in place of their slice variable (Betancourt, 2017). All chains double together, and one that has
stopped ignores the points that follow.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Points
from ...options.stages import SamplingOptions
from ...targets.target import Gradient, LogDensity, Target
from ..chains import run_chains
from ..doublings import DoublingsRecord
from ..kernel import Kernel, Move, State, verdict
from ..leapfrog import MOST_ERROR, Particle, diverges, kinetic_energy, leapfrog, turns_back
from ..trace import Request, Trace
from ..tuning import LocalKernel

MOST_DOUBLINGS = 7


class Tree(NamedTuple):
    """What the paper's BuildTree returns."""

    positions: Points  # (leaves, chains, dimensions)
    momenta: Points
    end: Particle  # θ⁻ or θ⁺
    chosen: State  # θ′
    log_weight: Floats  # log n′
    log_densities: Floats  # (leaves, chains)
    failed: Bools  # s′ is 0 if it diverged or left the support...
    turned: Bools  # ...or turned


def no_u_turn(
    log_p: LogDensity,
    gradient: Gradient,
    rng: np.random.Generator,
    leap: Floats,
    most_error: float = MOST_ERROR,
) -> Kernel:
    def step(state: State) -> tuple[State, Move]:
        here = state.position
        log_start = state.log_density
        start = minus = plus = Particle.pushed(here, gradient, rng)
        energy = kinetic_energy(plus.momentum) - state.log_density
        log_weight = np.zeros(len(here))  # of the trajectory so far, with the start's as 1
        growing = np.ones(len(here), bool)
        diverged = np.zeros(len(here), bool)
        record = DoublingsRecord(plus, leap)

        for depth in range(MOST_DOUBLINGS):
            # Double the trajectory, forward or backward in time.
            forward = rng.random((len(here), 1)) < 0.5
            direction = np.where(forward, 1.0, -1.0)
            tree = build_tree(_either(forward, plus, minus), direction, depth, energy)
            plus = _either(forward, tree.end, plus)
            minus = _either(forward, minus, tree.end)

            # Move to the new half with probability min(1, its weight / the old half's). From a
            # half that turns within itself there would be no way back, so that is discarded.
            usable = growing & ~tree.failed & ~tree.turned
            taken = usable & verdict(tree.log_weight - log_weight, rng).accepted
            state = state.moved(taken, tree.chosen)
            log_weight = np.logaddexp(log_weight, tree.log_weight)

            span = (plus.position - minus.position) / leap
            turned = tree.turned | turns_back(span, minus.momentum, plus.momentum)
            record.add(tree.positions, tree.momenta, forward, growing, turned & ~tree.failed)
            if (growing & tree.failed).any():
                diverged |= growing & diverges(start, log_start, tree.momenta, tree.log_densities)
            growing = usable & ~turned
            if not growing.any():
                break
        return state, record.move_to(state.position, diverged if most_error < np.inf else None)

    def build_tree(start: Particle, direction: Floats, depth: int, energy: Floats) -> Tree:
        """Take 2^depth leaps. The paper recurses; with all the leaves at hand, a loop will do."""
        signed_leap = direction * leap
        leaves = [leapfrog(start, gradient, signed_leap)]
        while len(leaves) < 2**depth:
            leaves.append(leapfrog(leaves[-1], gradient, signed_leap))
        positions = np.array([leaf.position for leaf in leaves])
        momenta = np.array([leaf.momentum for leaf in leaves])
        log_densities = log_p(positions)
        errors = kinetic_energy(momenta) - log_densities - energy
        failed = ~(errors <= most_error).all(axis=0)

        # Its subtrees are its pairs of leaves, its fours, its eights and so on.
        turned = np.zeros(len(energy), bool)
        for level in range(1, depth + 1):
            size = 2**level
            first = slice(0, None, size)
            last = slice(size - 1, None, size)
            spans = (positions[last] - positions[first]) / signed_leap
            turned |= turns_back(spans, momenta[first], momenta[last]).any(axis=0)

        # With Gumbel noise added, each leaf is the highest in proportion to its weight.
        leaf = (rng.gumbel(size=errors.shape) - errors).argmax(axis=0), np.arange(len(energy))
        chosen = State(positions[leaf], log_densities[leaf])
        log_weight = np.logaddexp.reduce(-errors)
        return Tree(
            positions, momenta, leaves[-1], chosen, log_weight, log_densities, failed, turned
        )

    return step


def _either(condition: Bools, first: Particle, second: Particle) -> Particle:
    return Particle(
        np.where(condition, first.position, second.position),
        np.where(condition, first.momentum, second.momentum),
        np.where(condition, first.force, second.force),
    )


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    # On a picture, H is infinite over paper. That is no divergence: the path may cross the gap.
    most_error = MOST_ERROR if target.smooth else np.inf

    def kernel(leap: Floats) -> Kernel:
        return no_u_turn(target.log_density, target.gradient(leap), rng, leap, most_error)

    # Its acceptance is the share of steps that leave the start.
    local = LocalKernel(kernel, step_size=1 / 30, least_acceptance=0.6, ideal_acceptance=0.95)
    # One step already makes many leaps, so every step is kept.
    return run_chains(local, target, replace(options, thin=options.thin or 1), rng, request)
