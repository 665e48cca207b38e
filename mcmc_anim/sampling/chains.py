"""Run a kernel as chains: start, burn in, and keep the samples."""

import math

import numpy as np

from ..common.arrays import Bools, Points
from ..common.progress import track
from ..options.stages import SamplingOptions
from ..targets.target import Target
from .events import Event, logged
from .kernel import Kernel, Move, State
from .start import starting_state
from .trace import Request, Trace, Walk
from .tuning import LocalKernel, Tuning, tune

TRACED, MOST_DISCARDED = 4, 1000  # chains whose burn-in is kept for plots, and steps of it
MOST_WAYPOINTS = 7  # kept on the way to each sample


def run_chains(
    local: LocalKernel,
    target: Target,
    options: SamplingOptions,
    rng: np.random.Generator,
    request: Request,
) -> Trace:
    kernel, tuning = tune(local, target, options, rng)
    return run_tuned(kernel, tuning, starting_state(target, options, rng), options, request)


def run_tuned(
    kernel: Kernel,
    tuning: Tuning,
    state: State,
    options: SamplingOptions,
    request: Request,
    first_phase: str = "burn-in",
) -> Trace:
    chains, dimensions = state.position.shape
    events: list[Event] = []
    burning_in = sampling = kernel
    if request.events:
        steps = math.ceil(options.samples / chains) * tuning.thin

        def kept_by(step: int) -> int:
            return min(step // tuning.thin * chains, options.samples)

        burning_in = logged(kernel, events, first_phase, options.burn_in, lambda _: 0)
        sampling = logged(kernel, events, "sampling", steps, kept_by)

    discarded = []
    every = 1 + options.burn_in // MOST_DISCARDED
    for step in track("burning in", range(options.burn_in), options.burn_in):
        if step % every == 0:
            discarded.append(state.position[:TRACED].copy())
        state, _move = burning_in(state)
    burn_in = np.reshape(discarded, (-1, min(chains, TRACED), dimensions))
    return _keep(sampling, state, options.samples, tuning, burn_in, events)


def _keep(
    kernel: Kernel, state: State, samples: int, tuning: Tuning, burn_in: Points, events: list[Event]
) -> Trace:
    chains, dimensions = state.position.shape
    draws = math.ceil(samples / chains)
    points = np.zeros((draws, chains, dimensions))
    walked = np.ones((draws, chains), bool)
    paths: dict[int, Points] = {}
    divergences: dict[int, Bools] = {}
    accepted = 0
    for draw in track("sampling", range(draws), draws):
        start = state.position
        for _ in range(tuning.thin):
            state, move = kernel(state)
            accepted += int(np.count_nonzero(move.accepted))
            if not move.local:
                walked[draw] &= ~move.accepted
            if move.swapped is not None:
                walked[draw] &= ~move.swapped
            if move.diverged is not None:
                divergences[draw] = move.diverged | divergences.get(draw, False)
            if move.via:
                paths[draw] = _latest_path(move, paths.get(draw, start[:, None]))
        points[draw] = state.position
    return Trace(
        points.reshape(-1, dimensions)[:samples],
        chains,
        acceptance=accepted / (draws * tuning.thin * chains),
        walked=walked.ravel()[:samples],
        record=Walk(_waypoints(points, paths)[:samples], tuning, burn_in),
        events=events,
        divergent=_divergent(divergences, draws, chains)[:samples] if divergences else None,
    )


def _divergent(divergences: dict[int, Bools], draws: int, chains: int) -> Bools:
    """A draw that only jumped had no path to diverge."""
    divergent = np.zeros((draws, chains), bool)
    divergent[list(divergences)] = list(divergences.values())
    return divergent.ravel()


def _latest_path(move: Move, earlier: Points) -> Points:
    """Of the moves between two kept samples, the last that succeeded gives the path."""
    every = math.ceil(len(move.via) / MOST_WAYPOINTS)
    via = np.array(move.via[every // 2 :: every]).swapaxes(0, 1)
    return np.where(move.accepted[:, None, None], via, earlier)


def _waypoints(points: Points, paths: dict[int, Points]) -> Points:
    """(samples, waypoints, dimensions). A draw that only jumped has them all at its sample."""
    draws, chains, dimensions = points.shape
    count = max((path.shape[1] for path in paths.values()), default=0)
    via = points[:, :, None].repeat(count, axis=2)
    for draw, path in paths.items():
        via[draw] = path
    return via.reshape(draws * chains, count, dimensions)
