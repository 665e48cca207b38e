"""Slice sampling along a random direction, with stepping out and shrinkage (Neal, 2003)."""

from functools import partial

import numpy as np

from ...options.stages import SamplingOptions
from ...targets.target import Density, Target
from ..chains import run_chains
from ..facts import Slice
from ..kernel import Kernel, Move, State
from ..trace import Request, Trace
from ..tuning import LocalKernel

MOST_WIDTHS = 8  # how far stepping out may go, both ways together


def slice_along_a_line(p: Density, rng: np.random.Generator, width: float) -> Kernel:
    steps = np.arange(MOST_WIDTHS)

    def step(state: State) -> tuple[State, Move]:
        here = state.position
        height, turn, offset, split = rng.random((4, len(here)))
        level = height * state.density  # the slice is everywhere that p is above this
        angle = 2 * np.pi * turn
        stride = width * np.column_stack([np.cos(angle), np.sin(angle)])

        # Put an interval of one stride around the point, and step each end out until it leaves
        # the slice. The limit is split between the ends at random, which keeps the move reversible.
        ends = np.array([-offset[:, None] - steps, 1 - offset[:, None] + steps])
        inside = p(here[:, None] + ends[..., None] * stride[:, None]) > level[:, None]
        allowed = np.floor(split * MOST_WIDTHS)
        inside &= steps < np.array([allowed, MOST_WIDTHS - 1 - allowed])[..., None]
        steps_back, steps_on = inside.argmin(axis=2)
        low, high = -offset - steps_back, 1 - offset + steps_on
        interval = Slice(height, here + low[:, None] * stride, here + high[:, None] * stride)

        # Draw from the interval, and shrink it toward the point after every miss.
        along, searching = np.zeros(len(here)), np.ones(len(here), bool)
        while searching.any():
            along = np.where(searching, low + rng.random(len(here)) * (high - low), along)
            proposal = State.at(here + along[:, None] * stride, p)
            searching = proposal.density <= level
            low, high = np.where(along < 0, along, low), np.where(along < 0, high, along)
        return proposal, Move(proposal.position, ~searching, [interval])

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    # A slice ends at the edge of its stroke, so it needs more jumps than a step that can hop gaps.
    local = LocalKernel(
        partial(slice_along_a_line, target.density, rng), step_size=1 / 16, jumped_share=0.3
    )
    return run_chains(local, target, options, rng, request)
