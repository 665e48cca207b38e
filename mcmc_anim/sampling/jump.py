"""The far jump that lets every chain sampler reach the separate pieces of a logo."""

import numpy as np

from ..common.arrays import Bools, Field, Points, pool
from .tiles import Tiles


class Jump:
    """An independence Metropolis-Hastings move, proposed from a coarse copy of the target."""

    def __init__(self, p: Field, rng: np.random.Generator, typical: Points) -> None:
        """Try ever smaller tiles, until most jumps from the `typical` points succeed."""
        self._rng = rng
        for side in (8, 4, 2, 1):
            # A tile as high as its darkest cell leaves no thin stroke harder to reach or leave.
            self._proposal = Tiles(pool(p.grid, side, np.maximum), side)
            q = self._proposal.cell_heights(p.grid.shape)
            q += 1e-37
            self._weight = Field(np.divide(p.grid, q, out=q))  # dividing by q is the Hastings term
            self._landings = np.empty((0, 2))
            self.acceptance = float(self(typical)[1].mean())
            if self.acceptance > 0.6:
                break

    def __call__(self, here: Points) -> tuple[Points, Bools]:
        """Accept with probability min(1, p(there) q(here) / (p(here) q(there)))."""
        count = len(here)
        if len(self._landings) < count:  # proposals do not depend on `here`: draw many at once
            self._landings = self._proposal.draw(max(count, 1000), self._rng)
        there, self._landings = self._landings[:count], self._landings[count:]
        weights = self._weight(np.concatenate([here, there]))
        return there, self._rng.random(count) * weights[:count] < weights[count:]
