"""Fit a discretized mixture of logistics to the logo, and draw whole pixels from it."""

import threading
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from ...common.arrays import Floats, Ints, Points, pool
from ...common.colors import pack, unpack
from ...options.stages import SamplingOptions
from ...targets.grid import Grid
from ...targets.target import Target
from ..dmol.colors import correct_colors, fit_colors
from ..dmol.distribution import Mixture, X, draw_pixels, softmax
from ..dmol.positions import fit_positions, kl_divergence, position_pmf
from ..events import Event, logged_steps
from ..facts import Loss, Ratio
from ..kernel import accepts, log_uniforms
from ..start import exact_state
from ..tiles import Tiles
from ..trace import Model, Request, Trace

MOST_WEIGHT = 4  # target / model, past which other proposals make up the shortfall
SHOWN_SIDE = 300  # cells, at most, of the model's pmf in an event

_blas_settings = threading.Lock()


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    # Matrix products round differently on more threads, and a seed must give the same film.
    with _blas_settings, threadpool_limits(1, "blas"):
        return _fit_and_draw(target, options, rng, request)


def _fit_and_draw(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    grid = target.grid
    pmf = np.atleast_2d(grid.pmf)
    events: list[Event] = []

    def watch(loss: float, model: Mixture, model_pmf: Floats) -> None:
        weights = softmax(model.logits)
        scales = np.exp(model.log_scales[:, X])
        fit = Loss(loss, weights, model.means[:, X].copy(), scales)
        density = grid.density_of(pool(model_pmf, 1 + max(model_pmf.shape) // SHOWN_SIDE))
        events.append(Event("training", len(events) + 1, facts=[fit], density=density))

    def ink_rgb(points: Points) -> Ints:
        on_ink = target.refine(points.reshape(-1, target.dimensions)).reshape(points.shape)
        return unpack(request.colors(on_ink))[..., :3]

    model = fit_positions(pmf, options.components, watch if request.events else None)
    model_pmf = position_pmf(model, pmf.shape)
    parts = fit_colors(model, pmf, model_pmf, lambda cells: ink_rgb(grid.coordinates(cells)), rng)

    cells, rgb, sources = draw_pixels(
        model, pmf.shape, options.samples, rng, options.temperature, options.tau, parts
    )
    # Bin v is centred on v, and stands for the cell that covers [v, v + 1).
    points = grid.coordinates(cells + rng.random(cells.shape))
    held = np.arange(len(points))
    ratio = None
    if not options.raw:
        q = _cover_shortfall(points, grid, model_pmf.reshape(grid.pmf.shape), rng)
        # The chain needs a start on ink; it is repeated only if the first proposals fail.
        points[0] = exact_state(target, 1, rng).position
        correct_colors(parts, sources, rgb, ink_rgb(points), rng)
        held, ratio = _independence_chain(target.log_density(points) - q.log_density(points), rng)
    if request.events:
        events += _draw_events(points, ratio, grid.density_of(model_pmf))
    return Trace(
        points[held],
        acceptance=None if ratio is None else float(ratio.accepted.mean()),
        record=Model(kl_divergence(pmf, model_pmf), pack(rgb[held])),
        events=events,
    )


def _cover_shortfall(
    points: Points, grid: Grid, model_pmf: Floats, rng: np.random.Generator
) -> Tiles:
    """Move a few draws, in place, to ink that the model neglects. Return their distribution.

    The chain holds a point for about p / q steps, which on a neglected speck would be thousands.
    """
    shortfall = (grid.pmf / MOST_WEIGHT - model_pmf).clip(min=0)
    if mass := shortfall.sum():
        moved = np.flatnonzero(rng.random(len(points)) < mass / (1 + mass))
        points[moved] = Tiles(grid, shortfall).draw(len(moved), rng)
    return Tiles(grid, model_pmf + shortfall)


def _independence_chain(log_weights: Floats, rng: np.random.Generator) -> tuple[Ints, Ratio]:
    """Run Metropolis-Hastings through the draws, whose weights are p / q.

    Return which draw it holds after each, and the verdicts. Each of these depends on the last.
    """
    log_uniform = log_uniforms(log_weights.shape, rng)
    weights = log_weights.tolist()
    held = [0]
    for index, uniform in enumerate(log_uniform.tolist()):
        current = held[-1]
        held.append(index if accepts(weights[index] - weights[current], uniform) else current)
    before = np.array(held[:-1])
    after = np.array(held[1:])
    accepted = after == np.arange(len(after))
    return after, Ratio(log_weights - log_weights[before], log_uniform, accepted)


def _draw_events(
    points: Points, ratio: Ratio | None, density: Callable[[Points], Floats]
) -> list[Event]:
    events = []
    for step in logged_steps(1, len(points)):
        path = points[step - 1, None]
        event = Event(
            "sampling", step, step, name="draw from the model", path=path, density=density
        )
        if ratio:
            event = event._replace(
                acceptance=np.count_nonzero(ratio.accepted[:step]) / step,
                accepted=bool(ratio.accepted[step - 1]),
                facts=[ratio.of_chain(step - 1)],
            )
        events.append(event)
    return events
