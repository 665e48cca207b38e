"""Gibbs sampling (Geman and Geman, 1984): draw each coordinate in turn, given the others."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..chains import run_chains
from ..conditional import ConditionalSampler
from ..facts import Conditional, Fact, Remark
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel


def gibbs(conditionals: Mapping[int, Callable[[State], State]]) -> Kernel:
    """For each axis, `conditionals` has a function that draws that coordinate anew."""

    def sweep(state: State) -> tuple[State, Move]:
        path = []
        facts: list[Fact] = [Remark("the curves are the conditionals")]
        for axis, draw in conditionals.items():
            state = draw(state)
            path.append(state.position)
            facts.append(Conditional(axis, state.position))

        accepted = np.ones(len(state.position), bool)  # there is no verdict
        return state, Move("each coordinate in turn", state.position, accepted, facts, path[:-1])

    return sweep


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    axes = reversed(range(target.dimensions))
    conditionals = {axis: ConditionalSampler(target, axis, rng).draw for axis in axes}
    local = LocalKernel(partial(gibbs, conditionals), step_size=None)
    return run_chains(local, target, options, rng, request)
