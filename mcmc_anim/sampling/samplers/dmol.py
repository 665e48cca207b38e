"""Fit a discretized mixture of logistics to the logo, and draw whole pixels from it."""

import threading

import numpy as np
from threadpoolctl import threadpool_limits

from ...common.arrays import Field, Floats, Ints, Points, pool
from ...common.colors import pack, unpack
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..dmol.colors import correct_colors, fit_colors
from ..dmol.distribution import Mixture, X, draw_pixels, softmax
from ..dmol.positions import fit_positions, kl_divergence, position_pmf
from ..events import Event, logged_steps
from ..facts import Loss, ModelDraw
from ..start import exact_state
from ..tiles import Tiles
from ..trace import Model, Request, Trace

MOST_WEIGHT = 4  # target / model, past which other proposals make up the shortfall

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
    events: list[Event] = []

    def watch(loss: float, model: Mixture, model_pmf: Floats) -> None:
        density = pool(model_pmf, 1 + max(model_pmf.shape) // 300)
        fit = Loss(
            loss, softmax(model.logits), model.means[:, X].copy(), np.exp(model.log_scales[:, X])
        )
        events.append(Event("training", len(events) + 1, facts=[fit], density=density))

    def ink_rgb(points: Points) -> Ints:
        on_ink = target.refine(points.reshape(-1, 2)).reshape(points.shape)
        return unpack(request.colors(on_ink))[..., :3]

    model = fit_positions(target.pmf, options.components, watch if request.events else None)
    model_pmf = position_pmf(model, target.pmf.shape)
    parts = fit_colors(model, target.pmf, model_pmf, ink_rgb, rng)

    cells, rgb, sources = draw_pixels(
        model, target.pmf.shape, options.samples, rng, options.temperature, options.tau, parts
    )
    # Bin v is centred on v, and stands for the cell that covers [v, v + 1).
    points = cells + rng.random(cells.shape)
    accepted, state = np.ones(len(points), bool), np.arange(len(points))
    if not options.raw:
        proposal_pmf = _cover_shortfall(points, target.pmf, model_pmf, rng)
        # The chain needs a start on ink; it is repeated only if the first proposals fail.
        points[0] = exact_state(target, 1, rng).position
        correct_colors(parts, sources, rgb, ink_rgb(points), rng)
        state = _independence_chain(target.density(points) / Field(proposal_pmf)(points), rng)
        accepted = state == np.arange(len(points))
    if request.events:
        events += _draw_events(points, accepted, model_pmf)
    return Trace(
        points[state],
        acceptance=None if options.raw else float(accepted.mean()),
        record=Model(kl_divergence(target.pmf, model_pmf), pack(rgb[state])),
        events=events,
    )


def _cover_shortfall(
    points: Points, pmf: Floats, model_pmf: Floats, rng: np.random.Generator
) -> Floats:
    """Move a few draws, in place, to ink that the model neglects. Return their pmf, unnormalized.

    The chain holds a point for about p / q steps, which on a neglected speck would be thousands.
    """
    shortfall = (pmf / MOST_WEIGHT - model_pmf).clip(min=0)
    if mass := shortfall.sum():
        moved = np.flatnonzero(rng.random(len(points)) < mass / (1 + mass))
        points[moved] = Tiles(shortfall).draw(len(moved), rng)
    covering: Floats = model_pmf + shortfall
    return covering


def _independence_chain(weights: Floats, rng: np.random.Generator) -> Ints:
    """Run Metropolis-Hastings through the draws, and return which one it holds after each.

    `weights` is p / q. A draw replaces the held one with probability min(1, the weights' ratio).
    """
    thresholds = weights / (1 - rng.random(len(weights)))
    state = np.empty(len(weights), np.intp)
    held, held_weight, slots = 0, weights[0], state.data
    for index, (weight, threshold) in enumerate(zip(weights.data, thresholds.data, strict=True)):
        if threshold >= held_weight:
            held, held_weight = index, weight
        slots[index] = held
    return state


def _draw_events(points: Points, accepted: Ints, model_pmf: Floats) -> list[Event]:
    totals = accepted.cumsum()
    return [
        Event(
            "sampling",
            step,
            kept=step,
            acceptance=totals[step - 1] / step,
            path=points[step - 1, None],
            accepted=bool(accepted[step - 1]),
            facts=[ModelDraw()],
            density=model_pmf,
        )
        for step in logged_steps(1, len(points))
    ]
