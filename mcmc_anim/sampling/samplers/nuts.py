"""The No-U-Turn sampler: Hamiltonian Monte Carlo that finds each trajectory's length by itself.

It steers as `hmc` does, and weighs the points of a trajectory by the true density, so it is exact.
All chains double together, and one that has stopped ignores the points that follow.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ...common.arrays import Bools, Floats, Ints, Points
from ...options.stages import SamplingOptions
from ...targets.target import Gradient, Target
from ..chains import run_chains
from ..facts import Doublings, turns_back
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel
from .hmc import leap_once

MOST_DOUBLINGS, PICTURE_DOUBLINGS = 6, 2  # flat ink has no slope to turn a trajectory back
WAYPOINTS = np.arange(1, 8)[:, None] / 8  # as shares of the way to the chosen point

# A trajectory's shape is (points, 3, chains, 2): each point has a position, a momentum and a force.
BACKWARD = np.array([1.0, -1, 1])[:, None, None]  # reversing time negates only the momentum


def no_u_turn(target: Target, rng: np.random.Generator, leap: float, doublings: int) -> Kernel:
    p, force = target.density, target.gradient(leap)

    def step(state: State) -> tuple[State, Move]:
        chains = len(state.position)
        each = np.arange(chains)
        momentum = rng.standard_normal((chains, 2))
        momentum[:, target.dimensions :] = 0  # along an unused axis it would never turn back
        trajectory = np.array([(state.position, momentum, force(state.position))])
        total = _weight(state.density, momentum)
        depths, chosen = np.zeros((1, chains), int), np.zeros(chains, int)
        growing, turned = np.ones(chains, bool), np.zeros(chains, bool)

        for depth in range(1, doublings + 1):
            # To grow backward in time, reverse the trajectory and grow forward.
            size, back = len(trajectory), growing & (rng.random(chains) < 0.5)
            trajectory = np.where(back[:, None], trajectory[::-1] * BACKWARD, trajectory)
            depths = np.where(back, depths[::-1], depths)
            chosen = np.where(back, size - 1 - chosen, chosen)

            half = _continued(trajectory, force, leap)
            density = p(half[:, 0])
            if target.smooth:  # it has diverged or left the range; on a picture it may cross a gap
                growing &= density.all(axis=0)
            trajectory = np.concatenate([trajectory, half])
            depths = np.concatenate([depths, np.where(growing, depth, -1)[None].repeat(size, 0)])

            # From inside a half that turns, doubling would have stopped before it reached the
            # start. There is no way back from such a half, so it is discarded.
            usable = growing & ~_turns_within(half)
            # Move to the new half with probability min(1, its weight / the old half's), and to a
            # point of it in proportion to the weights.
            cumulative = _weight(density, half[:, 1]).cumsum(axis=0)
            taken = usable & (rng.random(chains) * total < cumulative[-1])
            point = (cumulative > rng.random(chains) * cumulative[-1]).argmax(axis=0)
            chosen, total = np.where(taken, size + point, chosen), total + cumulative[-1]

            goes_on = usable & ~_u_turn(trajectory[0], trajectory[-1])
            turned, growing = turned | (growing & ~goes_on), goes_on
            if not growing.any():
                break

        points, start = trajectory[:, 0], (depths == 0).argmax(axis=0)
        end, moved = points[chosen, each], chosen != start
        reached = np.where(depths[..., None] < 0, np.nan, points)
        facts = [
            Doublings(reached.swapaxes(0, 1), depths.T, turned, trajectory[:, 1].swapaxes(0, 1))
        ]
        move = Move(end, moved, facts, _waypoints(points, start, chosen))
        return state.moved(moved, end, p(end)), move

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    doublings = MOST_DOUBLINGS if target.smooth or options.textbook else PICTURE_DOUBLINGS
    local = LocalKernel(
        partial(no_u_turn, target, rng, doublings=doublings),
        step_size=1 / 50,
        ideal_acceptance=0.95,  # the share of steps that leave the start
    )
    # One step already makes many leaps, so every step is kept.
    return run_chains(local, target, replace(options, thin=options.thin or 1), rng, request)


def _weight(density: Floats, momentum: Points) -> Floats:
    """exp(−H), where H = −log p + |momentum|² / 2."""
    weight: Floats = density * np.exp((momentum**2).sum(axis=-1) / -2)
    return weight


def _continued(trajectory: Floats, force: Gradient, leap: float) -> Floats:
    """As many points again, onward from the last."""
    half, (position, momentum, pull) = [], trajectory[-1]
    for _ in range(len(trajectory)):
        position, momentum, pull = leap_once(position, momentum, pull, force, leap)
        half.append((position, momentum, pull))
    return np.array(half)


def _u_turn(first: Floats, last: Floats) -> Bools:
    return turns_back(last[0] - first[0], first[1], last[1])


def _turns_within(half: Floats) -> Bools:
    """Whether any of its pairs, fours, eights and so on makes a U-turn."""
    turns, parts, size = np.zeros(half.shape[2], bool), half.swapaxes(0, 1), 2
    while size <= len(half):
        turns |= _u_turn(parts[:, ::size], parts[:, size - 1 :: size]).any(axis=0)
        size *= 2
    return turns


def _waypoints(points: Points, start: Ints, chosen: Ints) -> list[Points]:
    """Evenly spaced in time, on the straight lines between the leaps."""
    times, each = start + WAYPOINTS * (chosen - start), np.arange(len(start))
    before, after = points[times.astype(int), each], points[np.ceil(times).astype(int), each]
    return list(before + (times % 1)[..., None] * (after - before))
