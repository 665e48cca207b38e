"""An annealed ensemble: every sample is its own chain, and all follow a target as it sharpens.

The blurs are of the target's grid, so the particles move in its cells until the end.
"""

import math

import numpy as np

from ...common.arrays import Points, at, batches, dilate, slopes_of
from ...common.progress import track
from ...options.stages import SamplingOptions
from ...targets.grid import Grid
from ...targets.target import LogDensity, Target
from ..events import Event
from ..facts import Remark
from ..kernel import Kernel, Move, State, metropolis, verdict
from ..start import exact_state
from ..trace import Ensemble, Request, Trace
from ..tuning import TRIAL_POINTS, tuned_jump

LEVELS, STEPS_PER_LEVEL = 20, 5
WIDEST, FINEST = 1 / 6, 1 / 600  # blurs, as shares of the longer side
STEP = 2.6  # the longest of a walk along each axis, in widths of its blur
JUMPING_LEVELS = 4  # jumps early on give far-apart pieces their right shares
MARGIN = 0.06  # around the target, in which particles start too
HAZE = 1e-6  # of a blur's peak is added to it, so that the drift ends far from the ink
MOST_TRIES = 100
AT_ONCE = 20_000  # particles, to stay in the processor's cache
RECORDED = 1500  # particles whose earlier states are kept, for a film to show


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    grid = target.grid
    extent = grid.extent + 2 * MARGIN * grid.side
    particles = rng.random((options.samples, grid.dimensions)) * extent - MARGIN * grid.side
    particles = np.asfortranarray(particles)  # NumPy is quicker with all x before all y
    states = [particles[:RECORDED].copy()]
    events: list[Event] = []
    successes: list[float] = []
    widths = np.geomspace(WIDEST * extent.max(), FINEST * grid.side, LEVELS).tolist()

    for level, width in enumerate(track("annealing", widths, LEVELS), 1):
        blurred = Target(target.blurred(width))
        if level <= JUMPING_LEVELS:
            jump, _acceptance = tuned_jump(blurred, exact_state(blurred, TRIAL_POINTS, rng), rng)
            _move(particles, blurred.log_density, [jump])
        successes.append(_walk(particles, blurred.log_density, width, rng))
        states.append(particles[:RECORDED].copy())
        if request.events:
            event = Event(
                "annealing",
                level * STEPS_PER_LEVEL,
                acceptance=float(np.mean(successes)),
                facts=[Remark(f"target blurred by {width / grid.side:.1%}")],
                others=grid.coordinates(particles[:RECORDED]),
                density=grid.density_of(np.exp(blurred.log_density(grid.centres))),
            )
            events.append(event)
        if level < LEVELS:
            particles += _drift(particles, blurred.grid, width * (width - widths[level]))

    _settle(particles, target, widths[-1], rng)
    successes.append(_walk(particles, target.log_density_in_cells, widths[-1], rng))
    states.append(particles[:RECORDED].copy())
    acceptance = float(np.mean(successes))
    if request.events:
        steps = len(successes) * STEPS_PER_LEVEL
        facts = [Remark("one sample from each particle")]
        counts = np.linspace(0, len(particles), 41)[1:].astype(int)
        events += [Event("sampling", steps, kept, acceptance, facts=facts) for kept in counts]
    trace = Trace(
        particles, len(particles), acceptance, record=Ensemble(np.array(states)), events=events
    )
    return trace.mapped(grid.coordinates)


def _walk(particles: Points, log_p: LogDensity, blur: float, rng: np.random.Generator) -> float:
    """Metropolis steps. Uniform ones mix as well as Normal ones, and are much quicker to draw."""

    def step(state: State) -> tuple[State, Move]:
        offsets = (rng.random(out=np.empty_like(state.position)) - 0.5) * (2 * STEP * blur)
        proposal = State.at(state.position + offsets, log_p)
        after, ratio = metropolis(state, proposal, rng)
        return after, Move("uniform step", proposal.position, ratio.accepted)

    return _move(particles, log_p, [step] * STEPS_PER_LEVEL)


def _move(particles: Points, log_p: LogDensity, kernels: list[Kernel]) -> float:
    """Step the particles in place, and return the share of moves that were accepted."""
    accepted = 0
    for batch in batches(len(particles), AT_ONCE):
        state = State.at(particles[batch], log_p)
        for kernel in kernels:
            state, move = kernel(state)
            accepted += int(np.count_nonzero(move.accepted))
        particles[batch] = state.position
    return accepted / (len(particles) * len(kernels))


def _drift(particles: Points, blurred: Grid, length: float) -> Points:
    """A move of `length` × ∇log p, which carries the mass of one blur to that of the next.

    A blur is diffusion, and this is its flow run backward. Metropolis steps alone would lag.
    """
    slopes = slopes_of(np.log(blurred.pmf + HAZE * blurred.pmf.max()))
    drift: Points = length / blurred.cell_size[0] * slopes(blurred.cells(particles))
    return drift


def _settle(particles: Points, target: Target, width: float, rng: np.random.Generator) -> None:
    """Undo the last blur: draw, by rejection, the point of ink that each particle was blurred from.

    Walking alone would strand more particles beside thin strokes than beside thick ones.
    """
    log_ceilings = np.log(at(dilate(target.grid.ceiling, math.ceil(3 * width)), particles))
    waiting = np.arange(len(particles))
    for _ in range(MOST_TRIES):
        origins = rng.normal(particles[waiting], width)
        log_ratio = target.log_density_in_cells(origins) - log_ceilings[waiting]
        found = verdict(log_ratio, rng).accepted
        particles[waiting[found]] = origins[found]
        waiting = waiting[~found]
    # The few with no ink in reach jump to it.
    particles[waiting] = target.grid.cells(exact_state(target, len(waiting), rng).position)
