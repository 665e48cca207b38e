"""Adam, tuned for a few dozen large steps."""

import numpy as np

from ...common.arrays import Floats

MOMENTUM = 0.5  # of the mean gradient that each step keeps
MEMORY = 0.8  # and of its mean square
DECAY_SHARE = 0.4  # the steps shrink to nothing over this last share of them
LEAST_SPREAD = 1e-12  # so that a gradient of zero gives a step of zero


class Adam:
    def __init__(self, steps: int) -> None:
        self._steps = steps
        self._taken = 0
        self._mean: Floats = np.zeros(())
        self._square: Floats = np.zeros(())

    def descent(self, gradient: Floats) -> Floats:
        """Return a step against the gradient, of about 1 in each coordinate at most."""
        self._taken += 1
        self._mean = MOMENTUM * self._mean + (1 - MOMENTUM) * gradient
        self._square = MEMORY * self._square + (1 - MEMORY) * gradient**2
        mean = self._mean / (1 - MOMENTUM**self._taken)
        spread = np.sqrt(self._square / (1 - MEMORY**self._taken))
        pace = min(1, (self._steps + 1 - self._taken) / (DECAY_SHARE * self._steps + 1))
        step: Floats = -pace * mean / (spread + LEAST_SPREAD)
        return step
