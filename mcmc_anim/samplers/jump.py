"""The far jump that lets every chain sampler reach the separate pieces of a logo."""

import numpy as np

from ..arrays import Bools, Points, pool
from ..target import Target
from .tiles import Tiles


class Jump:
    """An independence Metropolis-Hastings move, proposed from a coarse copy of the target."""

    def __init__(self, target: Target, rng: np.random.Generator, typical: Points) -> None:
        """Try ever smaller tiles, until most jumps from the `typical` points succeed."""
        self.target, self.rng = target, rng
        for side in (8, 4, 2, 1):
            self.proposal = Tiles(pool(target.pmf, side), side)
            self.acceptance = float(self(typical)[1].mean())
            if self.acceptance > 0.6:
                break

    def __call__(self, here: Points) -> tuple[Points, Bools]:
        p, q = self.target.density, self.proposal.height
        there = self.proposal.draw(len(here), self.rng)
        # Accept with probability min(1, p(there) q(here) / (p(here) q(there))).
        return there, self.rng.random(len(here)) * p(here) * q(there) < p(there) * q(here)
