"""States to start from: the user's point, points spread over the support, or exact draws."""

import numpy as np

from ..errors import AnimationError, UsageError
from ..options.stages import SamplingOptions
from ..targets.target import Target
from .kernel import State
from .tiles import Tiles


def starting_state(target: Target, options: SamplingOptions, rng: np.random.Generator) -> State:
    """Where the user said, or else scattered evenly over wherever the target has any mass."""
    if options.start is None:
        support = Tiles(target.pmf > 1e-9 * target.pmf.max())
        return _state_on(target, support, options.chain_count, rng)
    if len(options.start) != target.dimensions:
        raise UsageError(f"--start needs {('X', 'X,Y')[target.dimensions - 1]} for this target")
    position = target.cells((*options.start, 0)[:2])
    state = State.at(np.tile(position.clip(-1e6, 1e6), (options.chain_count, 1)), target.density)
    if not state.density.all():
        where = ",".join(f"{each:g}" for each in options.start)
        raise UsageError(f"the target is zero at --start {where}, so no chain can leave from there")
    return state


def exact_state(target: Target, chains: int, rng: np.random.Generator) -> State:
    return _state_on(target, Tiles(target.pmf), chains, rng)


def _state_on(target: Target, tiles: Tiles, chains: int, rng: np.random.Generator) -> State:
    """Draw from the tiles, and again where a formula is zero within one of its cells."""
    state = State.at(tiles.draw(chains, rng), target.density)
    for _ in range(10_000):
        if state.density.all():
            return state
        fresh = State.at(tiles.draw(chains, rng), target.density)
        state = state.moved(state.density == 0, fresh.position, fresh.density)
    raise AnimationError("the target is zero nearly everywhere; narrow --range")
