"""A user's `sampler=` function, which works on the target's grid and returns all of its samples."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..common.arrays import Floats, Points
from ..errors import AnimationError
from ..options.stages import SamplingOptions
from ..targets import target as targets
from .trace import Trace


class Target:
    """A target as such a function sees it. Points are (x, y) in cells, and a line is one row."""

    def __init__(self, target: targets.Target) -> None:
        self._target = target
        # A copy, so that it cannot change the target for its rivals or for the check.
        self.pmf = np.atleast_2d(target.grid.pmf).copy()
        self.height, self.width = self.pmf.shape
        self.side = max(self.pmf.shape)

    def density(self, points: Points) -> Floats:
        """Per cell, and 0 outside the target."""
        density: Floats = np.exp(self._target.log_density_in_cells(np.asarray(points)))
        return density


def sample(
    function: Callable[..., object],
    target: targets.Target,
    options: SamplingOptions,
    rng: np.random.Generator,
) -> Trace:
    result = function(Target(target), options, rng)
    return _checked(result, options.samples).mapped(target.grid.coordinates)


def _checked(result: object, samples: int) -> Trace:
    """It may return a Trace or bare points."""
    trace = result if isinstance(result, Trace) else Trace(result)  # type: ignore[arg-type]
    wrong = f"a sampler must return {samples:,} finite points, shaped (samples, 2)"
    try:
        points = np.array(trace.points, dtype=float)
    except (TypeError, ValueError) as error:
        raise AnimationError(wrong) from error
    if points.shape != (samples, 2) or not np.isfinite(points).all():
        raise AnimationError(wrong)
    if not 1 <= trace.chains <= samples:
        raise AnimationError("a sampler must have from one chain to one for each sample")
    if trace.walked is not None and np.shape(trace.walked) != (samples,):
        raise AnimationError("a sampler must give `walked` one value for each sample")
    walked = None if trace.walked is None else np.array(trace.walked, bool)
    return replace(trace, points=points, walked=walked)
