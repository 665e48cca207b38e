"""Run a kernel as chains: start, burn in, and keep the samples."""

import math

import numpy as np

from ..common.arrays import Points
from ..common.progress import track
from ..options.stages import SamplingOptions
from ..targets.target import Target
from .events import Event, logged
from .kernel import Kernel, State, thinned
from .start import starting_state
from .trace import Request, Trace, Walk
from .tuning import LocalKernel, Tuning, tune

TRACED, MOST_DISCARDED = 4, 1000  # chains whose burn-in is kept for plots, and steps of it


def run_chains(
    local: LocalKernel,
    target: Target,
    options: SamplingOptions,
    rng: np.random.Generator,
    request: Request,
) -> Trace:
    kernel, tuning = tune(local, target, options, rng)
    chains, events = options.chain_count, list[Event]()
    burning_in = sampling = kernel
    if request.events:
        steps = math.ceil(options.samples / chains) * tuning.thin

        def kept_by(step: int) -> int:
            return min(step // tuning.thin * chains, options.samples)

        burning_in = logged(kernel, events, "burn-in", options.burn_in, lambda _: 0)
        sampling = logged(kernel, events, "sampling", steps, kept_by)

    state, discarded = starting_state(target, options, rng), []
    every = 1 + options.burn_in // MOST_DISCARDED
    for step in track("burning in", range(options.burn_in), options.burn_in):
        if step % every == 0:
            discarded.append(state.position[:TRACED].copy())
        state, _move = burning_in(state)
    burn_in = np.reshape(discarded, (-1, min(chains, TRACED), 2))
    return _keep(sampling, state, options.samples, tuning, burn_in, events)


def _keep(
    kernel: Kernel, state: State, samples: int, tuning: Tuning, burn_in: Points, events: list[Event]
) -> Trace:
    chains = len(state.position)
    draws, step = math.ceil(samples / chains), thinned(kernel, tuning.thin)
    points, walked = np.zeros((draws, chains, 2)), np.ones((draws, chains), bool)
    via, accepted = np.empty((draws, chains, 0, 2), np.float32), 0
    for draw in track("sampling", range(draws), draws):
        before, (state, moves) = state.position, step(state)
        points[draw] = state.position
        for move in moves:
            accepted += int(np.count_nonzero(move.accepted))
            if not move.local:
                walked[draw] &= ~move.accepted
            if move.swapped is not None:
                walked[draw] &= ~move.swapped
        if curved := [move for move in moves if move.via]:
            if not via.size:  # until a kernel has moved, nobody knows how many waypoints it has
                via = points[:, :, None].repeat(len(curved[0].via), axis=2).astype(np.float32)
            via[draw] = before[:, None]
            for move in curved:  # the last move that succeeded wins
                np.copyto(via[draw], np.stack(move.via, axis=1), where=move.accepted[:, None, None])
        elif via.size:
            via[draw] = before[:, None]
    return Trace(
        points.reshape(-1, 2)[:samples],
        chains,
        acceptance=accepted / (draws * tuning.thin * chains),
        walked=walked.ravel()[:samples],
        record=Walk(via.reshape(draws * chains, *via.shape[2:])[:samples], tuning, burn_in),
        events=events,
    )
