"""An annealed ensemble: every sample is its own chain, and all follow a target as it sharpens."""

import math
from collections.abc import Iterator

import numpy as np

from ...common.arrays import (
    Floats,
    Points,
    at,
    batches,
    coarse_blur,
    dilate,
)
from ...common.progress import track
from ...options.stages import SamplingOptions
from ...target.target import Density, Target
from ..events import Event
from ..facts import (
    Blur,
)
from ..kernel import State
from ..tiles import Tiles
from ..trace import Ensemble, Request, Trace
from ..tuning import exact_state, tuned_jump

LEVELS, STEPS_PER_LEVEL = 20, 12
WIDEST, FINEST = 1 / 6, 1 / 600  # blurs, as shares of the longer side
JUMPING_LEVELS = 4  # jumps early on give far-apart pieces their right shares
MARGIN = 0.06  # around the target, in which particles start too
RECORDED = 50_000  # particles whose journey is kept


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    extent = target.corners[1] + 2 * MARGIN * target.side
    particles = rng.random((options.samples, 2)) * extent - MARGIN * target.side
    states = [particles[:RECORDED].astype(np.float32)]
    events, accepted = [], 0
    levels = track("annealing", _levels(target, extent), LEVELS + 1)
    for level, (width, grid, origin, cell) in enumerate(levels, 1):
        blurred, jump = Target(grid), None
        if level <= JUMPING_LEVELS:
            jump, _ = tuned_jump(blurred, exact_state(blurred, 1000, rng), rng)
        for batch in batches(len(particles), 20_000):
            if level > LEVELS:
                _settle(particles[batch], target, width, rng)
            here = (particles[batch] - origin) / cell
            if jump:  # the floor lets a particle jump from where the blur has no mass
                here = jump(State(here, blurred.density(here) + 1e-300))[0].position
            accepted += _walk(here, blurred.density, 1.5 * width / cell, rng)
            particles[batch] = here * cell + origin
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


def _levels(target: Target, extent: Points) -> Iterator[tuple[float, Floats, Points, int]]:
    """Yield each blur's width and its grid, with that grid's origin and cell; last, the target."""
    pmf = target.pmf.astype(np.float32)
    for width in np.geomspace(WIDEST * max(*extent, target.side), FINEST * target.side, LEVELS):
        grid, cell, border = coarse_blur(pmf, width)
        yield width, grid, np.full(2, -border * cell), cell
    yield FINEST * target.side, target.pmf, np.zeros(2), 1


def _settle(particles: Points, target: Target, width: float, rng: np.random.Generator) -> None:
    """Undo the last blur: draw, by rejection, the point of ink that each particle was blurred from.

    Walking alone would strand more particles beside thin strokes than beside thick ones.
    """
    ceilings = at(dilate(target.pmf, math.ceil(3 * width)), particles)
    waiting = np.arange(len(particles))
    for _ in range(100):
        origins = particles[waiting] + rng.normal(0, width, (len(waiting), 2))
        found = rng.random(len(waiting)) * ceilings[waiting] < target.density(origins)
        particles[waiting[found]] = origins[found]
        waiting = waiting[~found]
    # The few with no ink in reach jump to it.
    particles[waiting] = Tiles(target.pmf).draw(len(waiting), rng)


def _walk(here: Points, p: Density, step: float, rng: np.random.Generator) -> int:
    """Take Metropolis steps in place, and count those accepted. Where p is 0, wander freely."""
    accepted_in_all, p_here = 0, p(here)
    for _ in range(STEPS_PER_LEVEL):
        # A flat proposal with the variance of a Normal step is as good here, and twice as quick.
        move = (rng.random(here.shape) - 0.5) * (step * 12**0.5)
        p_there = p(here + move)
        accepted = rng.random(len(here)) * p_here <= p_there
        here += move * accepted[:, None]
        p_here = np.where(accepted, p_there, p_here)
        accepted_in_all += int(np.count_nonzero(accepted))
    return accepted_in_all
