"""An annealed ensemble: every sample is its own chain, and all follow a target as it sharpens."""

import math
from collections.abc import Iterator

import numpy as np

from ...common.arrays import Field, Floats, Points, at, batches, coarse_blur, dilate
from ...common.progress import track
from ...options.settings import Settings
from ...target.target import Target
from ..jump import Jump
from ..tiles import Tiles
from ..trace import Event, Trace

LEVELS, STEPS_PER_LEVEL = 20, 12
WIDEST, FINEST = 1 / 6, 1 / 600  # blurs, as shares of the longer side
JUMPING_LEVELS = 4  # jumps early on give far-apart pieces their right shares
RECORDED = 50_000  # particles whose journey is kept


def sample(target: Target, settings: Settings, rng: np.random.Generator) -> Trace:
    corner, extent = _field(target, settings)
    particles = rng.random((settings.samples, 2)) * extent + corner
    states = [particles[:RECORDED].astype(np.float32)]
    events, accepted = [], 0
    levels = track("annealing", _levels(target, extent), LEVELS + 1)
    for level, (width, grid, origin, cell) in enumerate(levels, 1):
        p, jump = Field(grid), None
        if level <= JUMPING_LEVELS:
            jump = Jump(p, rng, Tiles(grid).draw(1000, rng))
        for batch in batches(len(particles), 20_000):
            if level > LEVELS:
                _settle(particles[batch], target, width, rng)
            here = (particles[batch] - origin) / cell
            if jump:
                there, landed = jump(here)
                here[landed] = there[landed]
            accepted += _walk(here, p, 1.5 * width / cell, rng)
            particles[batch] = here * cell + origin
        states.append(particles[:RECORDED].astype(np.float32))
        acceptance = accepted / (level * STEPS_PER_LEVEL * len(particles))
        if settings.wants("events"):
            centres = np.dstack(np.meshgrid(range(target.width), range(target.height))) + 0.5
            event = Event(
                "annealing",
                level * STEPS_PER_LEVEL,
                acceptance=acceptance,
                note=f"target blurred by {width / target.side:.1%}",
                others=states[-1][:1500],
                backdrop=at(grid, (centres - origin) / cell),
            )
            events.append(event)

    if events:
        steps, counts = events[-1].step, np.linspace(0, len(particles), 41)[1:].astype(int)
        note = "one sample from each particle"
        events += [Event("sampling", steps, kept, acceptance, note=note) for kept in counts]
    return Trace(particles, len(particles), acceptance, states=np.array(states), events=events)


def _field(target: Target, settings: Settings) -> tuple[Points, Points]:
    """The corner and extent of what the film shows, so that the noise fills all of it."""
    extent = target.frame[1] - target.frame[0]
    if settings.size and len(settings.size) == 2:
        extent = np.array(settings.size) * (extent / settings.size).max()
    # A small logo in a vast frame would never be found from its far corners.
    low = np.maximum(target.frame.mean(axis=0) - extent / 2, -2 * target.side)
    return low, np.minimum(target.frame.mean(axis=0) + extent / 2, 3 * target.side) - low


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


def _walk(here: Points, p: Field, step: float, rng: np.random.Generator) -> int:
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
