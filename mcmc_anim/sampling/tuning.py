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
WIDEST_ON_A_FORMULA, NARROWING, MOST_NARROWINGS = 0.4, 0.75, 30
SMOOTH_ACCEPTANCE = 0.8  # at which a picture counts as smooth enough for a wider step
JUMP_ACCEPTANCE = 0.6
JUMP_TILES = (8, 4, 2, 1)  # sides, in cells
MOVES_PER_SAMPLE = 2.2  # accepted, on average: enough that thin lettering gets new points too
ALWAYS_ON_A_FORMULA, ALWAYS_ON_A_PICTURE = 0.8, 0.95  # acceptances that need no thinning
SPECKS = 7  # squares, of 16 × 16, that hold a target's mass
SPECKS_JUMPED_SHARE = 0.5
LEAST_JUMPS, SHORT_RUN = 400, 1000  # the check expects a run of so many samples to have mixed


class LocalKernel(NamedTuple):
    """How to make a kernel, and where its tuning starts. Sizes are shares of `target.scale`."""

    make: Callable[..., Kernel]  # from a width along each axis, unless it has no step size
    step_size: float | None = 1 / 30  # on a picture, where it is narrowed if the ink is thin...
    least_acceptance: float = 0.2  # ...until this share of the moves succeed
    smooth_step_size: float = (
        0  # a larger one, for a picture on which nearly all such moves succeed
    )
    ideal_acceptance: float = 0.35  # on a formula, where the step is as wide as gives this
    jumped_share: float = 0.18  # of kept samples; more would mix faster, and hide the walk


class Tuning(NamedTuple):
    step_size: float | None
    thin: int
    jump_rate: float


def tune(
    local: LocalKernel, target: Target, options: SamplingOptions, rng: np.random.Generator
) -> tuple[Kernel, Tuning]:
    """Return the kernel with its jumps mixed in. Whatever `options` sets is left as it is."""
    typical = exact_state(target, TRIAL_POINTS, rng)
    kernel, size, acceptance = _widest_that_works(local, target, options, typical)
    jump, jump_acceptance = tuned_jump(target, typical, rng)

    thin = 1
    rate = 0.0
    if not options.textbook:
        thin = options.thin or _thinning(target, acceptance)
        successes = _jumped_share(local, target, options.samples) / thin
        rate = successes / max(jump_acceptance, successes)
    thin = options.thin or thin
    if options.jump_rate is not None:
        rate = options.jump_rate
    return with_jumps(kernel, jump, rate), Tuning(size, thin, rate)


def tuned_jump(target: Target, typical: State, rng: np.random.Generator) -> tuple[Kernel, float]:
    """Propose from ever smaller tiles, until most jumps succeed. Also return that share."""
    for side in JUMP_TILES:
        jump = far_jump(target.log_density, Tiles.covering(target.grid, side), rng)
        acceptance = _acceptance(jump, typical)
        if acceptance > JUMP_ACCEPTANCE:
            break
    return jump, acceptance


def _widest_that_works(
    local: LocalKernel, target: Target, options: SamplingOptions, typical: State
) -> tuple[Kernel, float | None, float]:
    """Narrow the step until enough moves are accepted. Also return the step, and that share."""
    if local.step_size is None:
        kernel = local.make()
        return kernel, None, _acceptance(kernel, typical)
    widest = WIDEST_ON_A_FORMULA if target.smooth else max(local.step_size, local.smooth_step_size)
    sizes = (widest * NARROWING ** np.arange(MOST_NARROWINGS)).tolist()
    for size in [options.step_size] if options.step_size else sizes:
        kernel = local.make(size * target.scale)
        acceptance = _acceptance(kernel, typical)
        if target.smooth:
            enough = local.ideal_acceptance
        elif size > local.step_size:
            enough = SMOOTH_ACCEPTANCE
        else:
            enough = local.least_acceptance
        if acceptance >= enough:
            break
    return kernel, size, acceptance


def _acceptance(kernel: Kernel, typical: State) -> float:
    _state, move = kernel(typical)
    return float(move.accepted.mean())


def _thinning(target: Target, acceptance: float) -> int:
    if acceptance > (ALWAYS_ON_A_FORMULA if target.smooth else ALWAYS_ON_A_PICTURE):
        return 1
    if acceptance * MOST_THINNING < MOVES_PER_SAMPLE:
        return MOST_THINNING
    return math.ceil(MOVES_PER_SAMPLE / acceptance)


def _jumped_share(local: LocalKernel, target: Target, samples: int) -> float:
    """On a few specks nearly every local move fails, and only jumps can weigh them."""
    squares = pool(target.grid.pmf, math.ceil(target.grid.side / 16))
    if 1 / np.square(squares).sum() <= SPECKS:
        return SPECKS_JUMPED_SHARE
    return max(local.jumped_share, LEAST_JUMPS / max(samples, SHORT_RUN))
