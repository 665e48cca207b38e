"""A user's `kernel=` function, `step(x, log_p, rng)`, which moves one chain by one step."""

import reprlib
import traceback
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import AnimationError
from ..options.sampler_choice import OwnKernel, name_of
from ..options.stages import SamplingOptions
from ..targets.target import Target
from .chains import run_tuned
from .facts import Proposals
from .jump import with_jumps
from .kernel import Kernel, Move, State
from .start import at_whole_numbers, exact_state, starting_state
from .trace import Request, Trace
from .tuning import TRIAL_POINTS, Tuning, tuned_jump


def sample(
    own: OwnKernel,
    target: Target,
    options: SamplingOptions,
    rng: np.random.Generator,
    request: Request,
) -> Trace:
    """It gets no tuning, and only the jumps and thinning that were asked for."""
    kernel = _for_all_chains(own, target, rng)
    tuning = Tuning(None, options.thin or 1, options.jump_rate or 0)
    if tuning.jump_rate:
        jump, _acceptance = tuned_jump(target, exact_state(target, TRIAL_POINTS, rng), rng)
        kernel = with_jumps(kernel, jump, tuning.jump_rate)
    return run_tuned(kernel, tuning, starting_state(target, options, rng), options, request)


type Point = tuple[float, ...]


class _Step(NamedTuple):
    """What became of one chain."""

    point: Point
    log_density: float
    proposal: Point
    tried: list[Point]
    log_ratio: float  # of the density at the proposal to that at the start


def _for_all_chains(own: OwnKernel, target: Target, rng: np.random.Generator) -> Kernel:
    def step(state: State) -> tuple[State, Move]:
        if target.discrete:  # a jump lands anywhere in a number's stretch
            state = at_whole_numbers(state)
        chains = zip(state.position.tolist(), state.log_density.tolist(), strict=True)
        steps = [_step(own, target, tuple(here), log_p, rng) for here, log_p in chains]
        points = np.array([each.point for each in steps])
        after = State(points, np.array([each.log_density for each in steps]))
        moved = (points != state.position).any(axis=1)
        proposals = np.array([each.proposal for each in steps])

        first = steps[0]  # only this chain is explained
        if not first.tried:  # as in a Gibbs draw, there is no verdict
            return after, Move("step", proposals, moved)
        fact = Proposals(np.array([first.tried]), np.array([first.log_ratio]))
        return after, Move("proposal", proposals, moved, [fact])

    return step


def _step(
    own: OwnKernel, target: Target, here: Point, log_density: float, rng: np.random.Generator
) -> _Step:
    asked = {here: log_density}

    def log_p(point: Any) -> float:
        key = _point(point, len(here), "asked log_p of")
        if key not in asked:
            asked[key] = float(target.log_density(np.array([key]))[0])
        return asked[key]

    try:
        there = _point(own.step(np.array(here), log_p, rng), len(here), "returned")
    except _WrongPoint as error:
        raise AnimationError(f"the kernel {name_of(own)} {error}") from None
    except Exception as error:
        raise AnimationError(f"the kernel {name_of(own)} raised {_cause(error)}") from error
    tried = [point for point in asked if point != here]
    proposal = tried[-1] if tried and there == here else there
    return _Step(there, log_p(there), proposal, tried, log_p(proposal) - log_density)


class _WrongPoint(Exception):
    pass


def _point(point: Any, dimensions: int, deed: str) -> Point:
    """A bare number will do for an array of one."""
    try:
        values = np.atleast_1d(point).astype(float, casting="same_kind")
        if values.shape == (dimensions,) and np.isfinite(values).all():
            return tuple(values.tolist())
    except TypeError, ValueError:
        pass
    shown = " ".join(reprlib.repr(point).split())
    raise _WrongPoint(f"{deed} {shown}, which is not a finite point shaped ({dimensions},)")


def _cause(error: Exception) -> str:
    """One line, with the place in the user's own function."""
    words = " ".join(f"{type(error).__name__}: {error}".split())
    _ours, *theirs = traceback.extract_tb(error.__traceback__)
    if not theirs:  # the call itself failed
        return f"{words}; it must take x, log_p and rng"
    return f"{words} (line {theirs[0].lineno} of {Path(theirs[0].filename).name})"
