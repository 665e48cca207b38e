"""Slice sampling along a random direction, with stepping out and shrinkage (Neal, 2003)."""

from functools import partial

import numpy as np

from ...common.arrays import Floats, Points
from ...options.stages import SamplingOptions
from ...targets.target import LogDensity, Target
from ..chains import run_chains
from ..facts import Slice
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel

MOST_STRIDES = 8  # in an interval, after stepping out


def slice_along_a_line(log_p: LogDensity, rng: np.random.Generator, width: Floats) -> Kernel:
    def step(state: State) -> tuple[State, Move]:
        here = state.position
        height = rng.random(len(here))
        level = state.log_density + np.log(height)  # the slice is wherever log p is above this
        direction = rng.standard_normal(here.shape)
        stride = width * direction / np.linalg.norm(direction, axis=1, keepdims=True)

        low, high = step_out(here, stride, level)
        interval = Slice(height, here + low[:, None] * stride, here + high[:, None] * stride)

        # Draw from the interval, and shrink it toward the point after every miss.
        along = np.zeros(len(here))
        searching = np.ones(len(here), bool)
        while searching.any():
            along = np.where(searching, low + rng.random(len(here)) * (high - low), along)
            after = State.at(here + along[:, None] * stride, log_p)
            searching = after.log_density < level
            low = np.where(along < 0, along, low)
            high = np.where(along < 0, high, along)
        return after, Move("a point on the slice", after.position, ~searching, [interval])

    def step_out(here: Points, stride: Points, level: Floats) -> tuple[Floats, Floats]:
        """Put one stride around the point, and move each end out until it leaves the slice."""
        steps = np.arange(MOST_STRIDES)
        offset = rng.random(len(here))
        ends = np.array([-offset[:, None] - steps, 1 - offset[:, None] + steps])
        inside = log_p(here[:, None] + ends[..., None] * stride[:, None]) >= level[:, None]
        # The limit is split between the ends at random, which keeps the move reversible.
        most_back = np.floor(rng.random(len(here)) * MOST_STRIDES)
        inside &= steps < np.array([most_back, MOST_STRIDES - 1 - most_back])[..., None]
        steps_back, steps_on = inside.argmin(axis=2)
        return -offset - steps_back, 1 - offset + steps_on

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    # A slice ends at the edge of its stroke, so it needs more jumps than a step that can hop gaps.
    kernel = partial(slice_along_a_line, target.log_density, rng)
    local = LocalKernel(kernel, step_size=1 / 16, jumped_share=0.3)
    return run_chains(local, target, options, rng, request)
