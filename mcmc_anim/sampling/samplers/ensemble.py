"""The stretch move (Goodman and Weare, 2010): each walker moves along its line to another.

The walkers' own spread shapes the moves, so there is no step size, and a ridge is no harder than a
round hill. It is all the walkers together that make a Markov chain.
"""

from functools import partial

import numpy as np

from ...common.arrays import Floats
from ...options.stages import SamplingOptions
from ...targets.target import LogDensity, Target
from ..chains import run_tuned
from ..facts import Ratio, Stretch
from ..kernel import Kernel, Move, State, accepts, log_uniforms
from ..start import parted, starting_state
from ..trace import Request, Trace
from ..tuning import LocalKernel, tune

MOST_STRETCH = 2


def stretch_move(
    log_p: LogDensity, rng: np.random.Generator, turns: tuple[int, int] = (1, 0)
) -> Kernel:
    """The odd walkers move while the even ones stand still as partners, and then the reverse.

    The first walker moves last, so that a film shows its partner where that still stands.
    """

    def step(state: State) -> tuple[State, Move]:
        walkers, dimensions = state.position.shape
        position = state.position.copy()
        log_density = state.log_density.copy()
        partner = np.empty_like(position)
        proposal = np.empty_like(position)
        z = _stretches(walkers, rng)
        log_uniform = log_uniforms((walkers,), rng)
        log_ratio = (dimensions - 1) * np.log(z)  # a stretch changes volumes by this much

        for turn in turns:
            half = np.arange(turn, walkers, 2)
            standing = position[1 - turn :: 2]
            partner[half] = standing[rng.integers(len(standing), size=len(half))]
            proposal[half] = partner[half] + z[half, None] * (position[half] - partner[half])
            proposed = log_p(proposal[half])
            log_ratio[half] += proposed - log_density[half]
            moves = accepts(log_ratio[half], log_uniform[half])
            position[half[moves]] = proposal[half[moves]]
            log_density[half[moves]] = proposed[moves]

        ratio = Ratio(log_ratio, log_uniform, accepts(log_ratio, log_uniform))
        facts = Stretch(partner, state.position, z, MOST_STRETCH), ratio
        return State(position, log_density), Move("stretch", proposal, ratio.accepted, facts)

    return step


def _stretches(count: int, rng: np.random.Generator) -> Floats:
    """Their density is proportional to 1 / √z, which makes a stretch as likely as its undoing."""
    return rng.uniform(MOST_STRETCH**-0.5, MOST_STRETCH**0.5, count) ** 2


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    local = LocalKernel(partial(stretch_move, target.log_density, rng), step_size=None)
    kernel, tuning = tune(local, target, options, rng)
    # Walkers on one point could never leave it.
    start = parted(starting_state(target, options, rng), target, rng)
    return run_tuned(kernel, tuning, start, options, request)
