"""An annealed ensemble: every sample is its own chain, and all follow a target as it sharpens."""

import math
from collections.abc import Callable

import numpy as np

from ...common.arrays import Floats, Points, at, batches, coarse_blur, dilate, gradient_field
from ...common.progress import track
from ...options.stages import SamplingOptions
from ...targets.target import Density, Target
from ..events import Event
from ..facts import Blur
from ..kernel import State
from ..start import exact_state
from ..trace import Ensemble, Request, Trace
from ..tuning import tuned_jump
from .mh import random_walk

LEVELS, STEPS_PER_LEVEL = 20, 5
WIDEST, FINEST = 1 / 6, 1 / 600  # blurs, as shares of the longer side
JUMPING_LEVELS = 4  # jumps early on give far-apart pieces their right shares
MARGIN = 0.06  # around the target, in which particles start too
FLOOR = 1e-300  # of a blurred density, so that a particle can leave a place with no mass
RECORDED = 50_000  # particles whose earlier states are kept


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    extent = target.corners[1] + 2 * MARGIN * target.side
    particles = rng.random((options.samples, 2)) * extent - MARGIN * target.side
    states = [particles[:RECORDED].astype(np.float32)]
    events, accepted = [], 0
    widths = np.geomspace(WIDEST * max(*extent, target.side), FINEST * target.side, LEVELS).tolist()
    pmf, drift = target.pmf.astype(np.float32), None
    for level, width in enumerate(track("annealing", [*widths, widths[-1]], LEVELS + 1), 1):
        last = level > LEVELS
        grid, cell, border = (target.pmf, 1, 0) if last else coarse_blur(pmf, width)
        blurred, origin = Target(grid), -border * cell
        p = target.density if last else _floored(blurred.density)
        kernels = [random_walk(p, rng, 1.5 * width / cell)] * STEPS_PER_LEVEL
        if level <= JUMPING_LEVELS:
            kernels.insert(0, tuned_jump(blurred, exact_state(blurred, 1000, rng), rng)[0])
        if last:
            _settle(particles, target, width, rng)
        elif drift:
            particles += drift(particles)
        for batch in batches(len(particles), 20_000):
            state = State.at((particles[batch] - origin) / cell, p)
            for kernel in kernels:
                state, move = kernel(state)
                accepted += int(np.count_nonzero(move.accepted)) * move.local
            particles[batch] = state.position * cell + origin
        if level < LEVELS:
            drift = _drift(grid, cell, border, width * (width - widths[level]))
        states.append(particles[:RECORDED].astype(np.float32))
        acceptance = accepted / (level * STEPS_PER_LEVEL * len(particles))
        if request.events:
            centres = np.dstack(np.meshgrid(range(target.width), range(target.height))) + 0.5
            event = Event(
                "annealing",
                level * STEPS_PER_LEVEL,
                acceptance=acceptance,
                facts=[Blur(width / target.side)],
                others=states[-1][:1500],
                density=at(grid, (centres - origin) / cell),
            )
            events.append(event)

    if events:
        steps, counts = events[-1].step, np.linspace(0, len(particles), 41)[1:].astype(int)
        events += [Event("sampling", steps, kept, acceptance, facts=[Blur(0)]) for kept in counts]
    record = Ensemble(np.array(states))
    return Trace(particles, len(particles), acceptance, record=record, events=events)


def _floored(p: Density) -> Density:
    return lambda points: p(points) + FLOOR


def _drift(grid: Floats, cell: int, border: int, length: float) -> Callable[[Points], Points]:
    """A move of `length` × ∇log p, which carries the mass of one blur to that of the next.

    A blur is diffusion, and this is its flow run backward. Metropolis steps alone would lag.
    """
    return gradient_field(np.log(grid + 1e-6 * grid.max()), cell / length, cell, border)


def _settle(particles: Points, target: Target, width: float, rng: np.random.Generator) -> None:
    """Undo the last blur: draw, by rejection, the point of ink that each particle was blurred from.

    Walking alone would strand more particles beside thin strokes than beside thick ones.
    """
    ceilings = at(dilate(target.ceiling, math.ceil(3 * width)), particles)
    waiting = np.arange(len(particles))
    for _ in range(100):
        origins = particles[waiting] + rng.normal(0, width, (len(waiting), 2))
        found = rng.random(len(waiting)) * ceilings[waiting] < target.density(origins)
        particles[waiting[found]] = origins[found]
        waiting = waiting[~found]
    # The few with no ink in reach jump to it.
    particles[waiting] = exact_state(target, len(waiting), rng).position
