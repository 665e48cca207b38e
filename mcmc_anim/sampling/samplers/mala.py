"""The Metropolis-adjusted Langevin algorithm: a random walk that drifts uphill.

A formula steers by its own gradient, and a picture by that of a blurred copy. The verdict uses the
true density and the drift that was really taken, so the sampler is exact.
"""

from functools import partial

import numpy as np

from ...common.arrays import Points
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..chains import run_chains
from ..facts import Drift, NormalProposal, Ratio
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel

LONGEST_DRIFT = 2  # in widths


def langevin(target: Target, rng: np.random.Generator, width: float) -> Kernel:
    p, gradient = target.density, target.gradient(width)

    def drifted(position: Points) -> Points:
        drift = width**2 / 2 * gradient(position)
        # In a steep tail the whole drift would overshoot every time, and the chain never leave.
        excess = np.hypot(drift[:, :1], drift[:, 1:]) / (LONGEST_DRIFT * width)
        mean: Points = position + drift / np.maximum(excess, 1)
        return mean

    def step(state: State) -> tuple[State, Move]:
        mean, noise = drifted(state.position), rng.standard_normal(state.position.shape)
        proposal = mean + width * noise
        # The proposal is not symmetric, so the ratio has q(current | proposal) / q(proposal |
        # current). Each is the normal density of the noise that its move takes.
        noise_back = (state.position - drifted(proposal)) / width
        hastings = np.exp((noise**2 - noise_back**2).sum(axis=1) / 2)
        p_proposal = p(proposal)
        ratio = p_proposal / state.density * hastings
        uniform = rng.random(len(proposal))
        accepted = uniform < ratio

        facts = Drift(state.position, mean), NormalProposal(mean, width), Ratio(ratio, uniform)
        return state.moved(accepted, proposal, p_proposal), Move(proposal, accepted, facts)

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    local = LocalKernel(partial(langevin, target, rng), ideal_acceptance=0.55)
    return run_chains(local, target, options, rng, request)
