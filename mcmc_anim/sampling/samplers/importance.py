"""Importance resampling: draw from a broad q, weigh by p / q, and choose by those weights."""

import numpy as np

from ...common.arrays import Floats, Ints, Points, batches
from ...common.progress import track
from ...errors import UsageError
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..envelope import BATCH, envelope_over
from ..events import Event, logged_steps
from ..facts import ProposalDensity, Remark, Weights
from ..tiles import Tiles
from ..trace import Request, Trace

EFFECTIVE_PER_SAMPLE = 2  # with fewer, heavy draws are chosen again and again
AT_ONCE, MOST_DRAWS = 100_000, 20_000_000  # samples from one set of draws, and that set's size
FIRST_SHOWN, MOST_SHOWN, WEIGHINGS = 5, 250, 25


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    q = envelope_over(target, options.textbook)
    if options.textbook:  # under a flat q, so many draws are worth one of the target's own
        cost = target.grid.pmf.size * np.square(target.grid.pmf).sum()
        _check_draws(EFFECTIVE_PER_SAMPLE * options.samples * cost)

    samples = np.empty((options.samples, target.dimensions))
    parts = list(batches(options.samples, AT_ONCE))
    events: list[Event] = []
    draws = 0
    for part in track("sampling", parts, len(parts)):
        count = len(samples[part])
        points, weights = weighted_draws(target, q, EFFECTIVE_PER_SAMPLE * count, rng)
        samples[part] = points[resample(weights, count, rng)]
        draws += len(points)
        if request.events and not events:
            events = _weighings(q, points, weights)
    if request.events:
        name = "resampled in proportion to weight"
        facts = [Remark(f"from {draws:,} draws")]
        counts = logged_steps(1, options.samples)
        events += [Event("sampling", draws, kept, name=name, facts=facts) for kept in counts]
    return Trace(samples, events=events)


def weighted_draws(
    target: Target, q: Tiles, wanted: float, rng: np.random.Generator
) -> tuple[Points, Floats]:
    """Draw from q until the effective number of draws, (Σw)² / Σw², is as large as wanted."""
    points: list[Points] = []
    weights: list[Floats] = []
    total = squares = 0.0
    while total**2 <= wanted * squares:
        _check_draws(BATCH * len(points))
        drawn = q.draw(BATCH, rng)
        weight = np.exp(target.log_density(drawn) - q.log_density(drawn))
        points.append(drawn)
        weights.append(weight)
        total += weight.sum()
        squares += weight @ weight
    return np.concatenate(points), np.concatenate(weights)


def resample(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Choose at even steps along the summed weights, which repeats less than choosing at random."""
    summed = weights.cumsum()
    steps = (np.arange(count) + rng.random()) / count
    chosen: Ints = rng.permutation(summed.searchsorted(steps * summed[-1]))
    return chosen


def _check_draws(draws: float) -> None:
    if draws > MOST_DRAWS:
        raise UsageError(
            f"importance sampling would need over {MOST_DRAWS:,} draws, which is the limit; "
            "use fewer --samples"
        )


def _weighings(q: Tiles, points: Points, weights: Floats) -> list[Event]:
    proposal = ProposalDensity(lambda at: q.log_density(at) - np.log(q.mass))
    events = []
    for draws in logged_steps(FIRST_SHOWN, len(points), WEIGHINGS):
        so_far = weights[:draws] / (weights[:draws].max() or 1)
        effective = so_far.sum() ** 2 / (so_far @ so_far or 1)
        shown = so_far[-MOST_SHOWN:]
        latest = points[draws - len(shown) : draws].copy()
        fact = Weights(latest, shown / (shown.mean() or 1), draws, effective)
        events.append(
            Event(
                "weighing",
                draws,
                name="latest draws; area is weight, p / q",
                facts=[proposal, fact],
            )
        )
    return events
