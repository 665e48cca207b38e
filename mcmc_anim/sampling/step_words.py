"""A step size as a film shows it: named for its sampler's move, and in the target's units."""

import numpy as np

from ..options.sampler_choice import SamplerChoice, row_of
from ..targets.input import Input


def step_in_words(sampler: SamplerChoice, size: float, input: Input) -> str:
    """Such as "proposal SD 1.6", or "proposal SD (1.6, 0.4)" if the axes differ in scale."""
    name = row_of(sampler).step_name or "step"
    if not input.axes:  # a picture has no units
        return f"{name} {_rounded(100 * size)}%"
    widths = dict.fromkeys(map(_rounded, np.abs(size * input.target.scale)))
    if len(widths) > 1:
        return f"{name} ({', '.join(widths)})"
    return f"{name} {''.join(widths)}"


def _rounded(value: float) -> str:
    """To three digits, with no exponent for an everyday number."""
    return f"{float(f'{value:.3g}'):g}"
