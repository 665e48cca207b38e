"""States to start from: the user's point, points spread over the bulk, or the grid's own draws."""

import numpy as np

from ..common.arrays import nearest
from ..errors import AnimationError, UsageError
from ..options.stages import SamplingOptions
from ..targets.target import Target
from .kernel import State
from .tiles import Tiles

FAINTEST_START = 0.01  # of a typical cell's mass; from a steeper tail, a path may never get out
MOST_TRIES = 10_000
PARTING, PARTING_TRIES = (
    0.01,
    40,
)  # the first nudge, as a share of `target.scale`; each try halves it


def starting_state(target: Target, options: SamplingOptions, rng: np.random.Generator) -> State:
    """Where the user said, or else scattered evenly."""
    grid = target.grid
    chains = options.chain_count
    if options.start is None:
        typical = np.square(grid.pmf).sum()
        state = _state_on(target, Tiles(grid, grid.pmf > FAINTEST_START * typical), chains, rng)
        return at_whole_numbers(state) if target.discrete else state
    if len(options.start) != target.dimensions:
        wanted = ",".join("XY"[: target.dimensions])
        raise UsageError(f"--start needs {wanted} for this target")
    state = State.at(np.tile(options.start, (chains, 1)), target.log_density)
    if np.isneginf(state.log_density).any():
        where = ",".join(f"{each:g}" for each in options.start)
        raise UsageError(f"the target is zero at --start {where}, so no chain can leave from there")
    return state


def parted(state: State, target: Target, rng: np.random.Generator) -> State:
    """Nudge each chain that stands on the same point as an earlier one."""
    _points, firsts = np.unique(state.position, axis=0, return_index=True)
    waiting = np.ones(len(state.position), bool)
    waiting[firsts] = False
    for size in PARTING / 2.0 ** np.arange(PARTING_TRIES):
        if not waiting.any():
            break
        nudge = size * target.scale * rng.standard_normal(state.position.shape)
        nudged = State.at(state.position + nudge, target.log_density)
        inside = np.isfinite(nudged.log_density)
        state = state.moved(waiting & inside, nudged)
        waiting &= ~inside
    return state


def at_whole_numbers(state: State) -> State:
    """A discrete target is as dense there as anywhere in the number's stretch."""
    return state._replace(position=nearest(state.position))


def exact_state(target: Target, chains: int, rng: np.random.Generator) -> State:
    """Exact for a picture, and as near as its grid for a formula."""
    return _state_on(target, Tiles(target.grid, target.grid.pmf), chains, rng)


def _state_on(target: Target, tiles: Tiles, chains: int, rng: np.random.Generator) -> State:
    """Draw from the tiles, and again where a formula is zero within one of its cells."""
    state = State.at(tiles.draw(chains, rng), target.log_density)
    for _ in range(MOST_TRIES):
        outside = np.isneginf(state.log_density)
        if not outside.any():
            return state
        state = state.moved(outside, State.at(tiles.draw(chains, rng), target.log_density))
    raise AnimationError("the target is zero nearly everywhere; narrow --range")
