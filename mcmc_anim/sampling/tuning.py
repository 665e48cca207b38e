"""Choose a chain's step size, thinning and jumps, from trial moves that start at exact draws.

Nothing changes once the chains run, so they are true Markov chains.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..common.arrays import pool
from ..options.stages import MOST_THINNING, SamplingOptions
from ..targets.target import Target
from .jump import far_jump, with_jumps
from .kernel import Kernel, State
from .start import exact_state
from .tiles import Tiles

TRIAL_POINTS = 1000
LEAST_ACCEPTANCE, SMOOTH_ACCEPTANCE, JUMP_ACCEPTANCE = 0.2, 0.8, 0.6
MOVES_PER_SAMPLE = 2.2  # accepted, on average: enough that thin lettering gets new points too
SPECKS_JUMPED_SHARE = 0.5
LEAST_JUMPS = 400  # in a run of 1,000 samples or more, which the check expects to have mixed


class LocalKernel(NamedTuple):
    """How to make a kernel, and where its tuning starts. Sizes are shares of the longer side."""

    make: Callable[..., Kernel]  # from a width in cells, unless it has no step size
    step_size: float | None = 1 / 30  # narrowed if the ink is thin
    smooth_step_size: float = 0  # a larger one, for a target on which nearly all such moves succeed
    ideal_acceptance: float = 0.35  # on a formula, where the step is as wide as gives this
    jumped_share: float = 0.18  # of kept samples; more would mix faster, and hide the walk


class Tuning(NamedTuple):
    step_size: float | None
    thin: int
    jump_rate: float


def tune(
    local: LocalKernel,
    target: Target,
    options: SamplingOptions,
    rng: np.random.Generator,
) -> tuple[Kernel, Tuning]:
    """Return the kernel with its jumps mixed in. Whatever `options` sets is left as it is."""
    typical = exact_state(target, TRIAL_POINTS, rng)
    kernel, size, acceptance = _widest_that_works(local, target, options, typical)

    always_moves = acceptance > (0.8 if target.smooth else 0.95)  # and so needs no thinning
    steps = 1 if always_moves else math.ceil(MOVES_PER_SAMPLE / max(acceptance, 1e-9))
    thin = options.thin or (1 if options.textbook else min(steps, MOST_THINNING))

    jump, jump_acceptance = tuned_jump(target, typical, rng)
    share = SPECKS_JUMPED_SHARE if _is_specks(target) else local.jumped_share
    share = max(share, LEAST_JUMPS / max(options.samples, 1000))
    if options.textbook:
        share = 0
    rate = (
        min(1, share / jump_acceptance / thin) if options.jump_rate is None else options.jump_rate
    )
    return with_jumps(kernel, jump, rate), Tuning(size, thin, rate)


def _widest_that_works(
    local: LocalKernel, target: Target, options: SamplingOptions, typical: State
) -> tuple[Kernel, float | None, float]:
    """Narrow the step until enough moves are accepted. Also return the step, and that share."""
    if local.step_size is None:
        kernel = local.make()
        return kernel, None, _acceptance(kernel, typical)
    widest = max(local.step_size, local.smooth_step_size, 0.4 * target.smooth)
    for size in [options.step_size] if options.step_size else widest * 0.75 ** np.arange(20):
        kernel = local.make(size * target.side)
        acceptance = _acceptance(kernel, typical)
        enough = SMOOTH_ACCEPTANCE if size > local.step_size else LEAST_ACCEPTANCE
        if acceptance >= (local.ideal_acceptance if target.smooth else enough):
            break
    return kernel, float(size), acceptance


def tuned_jump(target: Target, typical: State, rng: np.random.Generator) -> tuple[Kernel, float]:
    """Propose from ever smaller tiles, until most jumps succeed. Also return that share."""
    for side in (8, 4, 2, 1):
        jump = far_jump(target.density, Tiles.covering(target.ceiling, side), rng)
        if (acceptance := _acceptance(jump, typical)) > JUMP_ACCEPTANCE:
            break
    return jump, acceptance


def _acceptance(kernel: Kernel, typical: State) -> float:
    return float(kernel(typical)[1].accepted.mean())


def _is_specks(target: Target) -> bool:
    """On a few specks nearly every local move fails, and only jumps can weigh them."""
    places = 1 / (pool(target.pmf, math.ceil(target.side / 16)) ** 2).sum()
    return bool(places <= 7)
