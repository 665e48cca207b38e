"""The Metropolis-adjusted Langevin algorithm: a random walk that drifts uphill.

A formula steers by its own gradient, and a picture by that of a blurred copy. The verdict uses the
true density and the drift that was really taken, so the sampler is exact.
"""

import numpy as np

from ...common.arrays import Floats, Points
from ...options.stages import SamplingOptions
from ...targets.target import Gradient, LogDensity, Target
from ..chains import run_chains
from ..facts import Drift, NormalProposal
from ..kernel import Kernel, Move, State, metropolis
from ..trace import Request, Trace
from ..tuning import LocalKernel

LONGEST_DRIFT = 2  # in widths


def langevin(
    log_p: LogDensity, gradient: Gradient, rng: np.random.Generator, width: Floats
) -> Kernel:
    def drifted(position: Points) -> Points:
        drift = width / 2 * gradient(position)  # in widths
        # In a steep tail the whole drift would overshoot every time, and the chain never leave.
        excess = np.sqrt(np.vecdot(drift, drift))[:, None] / LONGEST_DRIFT
        mean: Points = position + width * drift / np.maximum(excess, 1)
        return mean

    def log_q(point: Points, mean: Points) -> Floats:
        noise = (point - mean) / width
        logs: Floats = -np.vecdot(noise, noise) / 2
        return logs

    def step(state: State) -> tuple[State, Move]:
        here = state.position
        mean = drifted(here)
        there = mean + width * rng.standard_normal(here.shape)
        # The way back starts with its own drift, so it is not as likely as the way there.
        log_hastings = log_q(here, drifted(there)) - log_q(there, mean)
        after, ratio = metropolis(state, State.at(there, log_p), rng, log_hastings)

        facts = Drift(here, mean), NormalProposal(mean, tuple(width)), ratio
        return after, Move("drift, then Normal step", there, ratio.accepted, facts)

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    def kernel(width: Floats) -> Kernel:
        return langevin(target.log_density, target.gradient(width), rng, width)

    return run_chains(LocalKernel(kernel, ideal_acceptance=0.55), target, options, rng, request)
