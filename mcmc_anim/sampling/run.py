"""A sampler is a function of a target, the settings and a generator that returns a Trace."""

from dataclasses import replace
from importlib import import_module

import numpy as np

from ..errors import AnimationError
from ..options.settings import SamplerChoice, Settings
from ..target.target import Target
from .trace import Trace


def run_sampler(
    choice: SamplerChoice, target: Target, settings: Settings, rng: np.random.Generator
) -> Trace:
    """Run a built-in sampler or the user's own, which may return bare points."""
    sample = (
        import_module(f".samplers.{choice}", __package__).sample
        if isinstance(choice, str)
        else choice
    )
    result = sample(target, settings, rng)
    trace = result if isinstance(result, Trace) else Trace(result)
    wrong = f"a sampler must return {settings.samples:,} finite points, shaped (samples, 2)"
    try:
        points = np.asarray(trace.points, dtype=float)
    except (TypeError, ValueError) as error:
        raise AnimationError(wrong) from error
    if points.shape != (settings.samples, 2) or not np.isfinite(points).all():
        raise AnimationError(wrong)
    if not 1 <= trace.chains <= settings.samples:
        raise AnimationError("a sampler must have from one chain to one for each sample")
    walked = trace.walked
    if walked is not None:
        if np.shape(walked) != (settings.samples,):
            raise AnimationError("a sampler must give `walked` one value for each sample")
        walked = np.array(walked, bool)
        walked[: trace.chains] = False  # a chain's first sample has none before it
    return replace(trace, points=target.sharpen(points), walked=walked)
