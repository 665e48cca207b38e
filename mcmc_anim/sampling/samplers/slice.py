"""Slice sampling along a random direction, with stepping out and shrinkage (Neal, 2003)."""

import numpy as np

from ...common.arrays import Field, Points
from ...options.settings import Settings
from ...target.target import Target
from ..chains import Kernel, Move, run_chains
from ..trace import Trace

MOST_WIDTHS = 8  # how far stepping out may go, both ways together


def sample(target: Target, settings: Settings, rng: np.random.Generator) -> Trace:
    def kernel(width: float) -> Kernel:
        return _kernel(target.density, width, rng)

    # A slice ends at the edge of its stroke, so it needs more jumps than a step that can hop gaps.
    return run_chains(kernel, target, settings, rng, default_width=1 / 16, jumped_share=0.3)


def _kernel(p: Field, width: float, rng: np.random.Generator) -> Kernel:
    rungs = np.arange(MOST_WIDTHS)

    def step(here: Points) -> Move:
        height, turn, offset, split = rng.random((4, len(here)))
        level = height * p(here)  # the slice is everywhere that p is above this
        angle = 2 * np.pi * turn
        stride = width * np.column_stack([np.cos(angle), np.sin(angle)])

        # Put an interval of one stride around the point, and step each end out until it leaves
        # the slice. The limit is split between the ends at random, which keeps the move reversible.
        ends = np.array([-offset[:, None] - rungs, 1 - offset[:, None] + rungs])
        inside = p(here[:, None] + ends[..., None] * stride[:, None]) > level[:, None]
        allowed = np.floor(split * MOST_WIDTHS)
        inside &= rungs < np.array([allowed, MOST_WIDTHS - 1 - allowed])[..., None]
        steps_back, steps_on = inside.argmin(axis=2)
        interval = low, high = -offset - steps_back, 1 - offset + steps_on

        # Draw from the interval, and shrink it toward the point after every miss.
        along, searching = np.zeros(len(here)), np.ones(len(here), bool)
        while searching.any():
            along = np.where(searching, low + rng.random(len(here)) * (high - low), along)
            proposal = here + along[:, None] * stride
            searching = p(proposal) <= level
            low, high = np.where(along < 0, along, low), np.where(along < 0, high, along)

        def guides() -> list[Points]:
            line = here[0] + np.outer([end[0] for end in interval], stride[0])
            across = np.outer([-0.15, 0.15], [-stride[0, 1], stride[0, 0]])
            return [line, line[0] + across, line[1] + across]

        return Move(proposal, ~searching, (), guides, "point on the slice")

    return step
