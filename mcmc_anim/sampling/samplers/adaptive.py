"""Adaptive Metropolis (Haario, Saksman and Tamminen, 2001): a random walk that learns its shape.

It learns during burn-in only. Then the proposal is frozen, so the kept chains are Markov chains.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ...common.arrays import Floats, Points
from ...options.stages import SamplingOptions
from ...targets.target import LogDensity, Target
from ..chains import run_tuned
from ..events import ADAPTING
from ..facts import LearnedProposal
from ..kernel import Kernel, Move, State, metropolis
from ..start import starting_state
from ..trace import Request, Trace
from ..tuning import MOVES_PER_SAMPLE, LocalKernel, tune

BEST_SCALE = 2.38  # for a Normal target, once divided by the root of the dimensions
FIRST_WEIGHT = 30  # steps that the first, round proposal counts for
FORGETTING = 3  # 1 would weigh all steps alike, and remember a bad start for long
LEAST_WIDTH = 0.001  # of the first proposal's, so that the covariance is never singular
LEAST_ACCEPTANCE = 0.28


class Estimate:
    """The running covariance of all the chains' points, as in Andrieu and Thoms (2008)."""

    def __init__(self, start: Points, steps_to_learn: int) -> None:
        self.steps = 0
        self.steps_to_learn = steps_to_learn
        self.mean = start.mean(axis=0)
        self.covariance = np.zeros((len(self.mean), len(self.mean)))
        self.first_share = 1.0  # of the weight, which the first proposal still has
        self.narrowing = 1.0

    @property
    def frozen(self) -> bool:
        return self.steps == self.steps_to_learn

    def learn(self, points: Points, move: Move) -> None:
        self.steps += 1
        gain = FORGETTING / (FIRST_WEIGHT + self.steps)
        offsets = points - self.mean
        self.mean += gain * offsets.mean(axis=0)
        self.covariance += gain * (offsets.T @ offsets / len(points) - self.covariance)
        self.first_share *= 1 - gain
        if move.local:
            # On thin ink or with heavy tails, steps as wide as the target nearly always fail.
            surplus = move.accepted.mean() - LEAST_ACCEPTANCE
            self.narrowing = min(1, self.narrowing * math.exp(math.sqrt(gain) * surplus))

    def root(self, first_width: Floats) -> Floats:
        """The matrix that turns standard Normal noise into a step."""
        learned = BEST_SCALE**2 / len(self.mean) * self.covariance
        first = (self.first_share + LEAST_WIDTH**2) * np.diag(first_width**2)
        return self.narrowing * np.linalg.cholesky(learned + first)


def shaped_walk(
    log_p: LogDensity, estimate: Estimate, rng: np.random.Generator, first_width: Floats
) -> Kernel:
    def step(state: State) -> tuple[State, Move]:
        root = estimate.root(first_width)
        noise = rng.standard_normal((len(state.position), len(root)))
        proposal = State.at(state.position + noise @ root.T, log_p)
        after, ratio = metropolis(state, proposal, rng)

        name = "frozen step" if estimate.frozen else "learning step"
        facts = LearnedProposal(state.position, tuple(map(tuple, root))), ratio
        return after, Move(name, proposal.position, ratio.accepted, facts)

    return step


def learning(kernel: Kernel, estimate: Estimate) -> Kernel:
    """The same kernel, which shows its points to `estimate` until that is frozen."""

    def step(state: State) -> tuple[State, Move]:
        after, move = kernel(state)
        if not estimate.frozen:
            estimate.learn(after.position, move)
        return after, move

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    start = starting_state(target, options, rng)
    estimate = Estimate(start.position, options.burn_in)
    if not options.textbook and not options.thin:
        # Trial moves know only the first proposal, and the learned one may succeed less often.
        options = replace(options, thin=math.ceil(MOVES_PER_SAMPLE / LEAST_ACCEPTANCE))
    local = LocalKernel(partial(shaped_walk, target.log_density, estimate, rng))
    kernel, tuning = tune(local, target, options, rng)
    return run_tuned(learning(kernel, estimate), tuning, start, options, request, ADAPTING)
