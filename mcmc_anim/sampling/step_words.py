"""A step size as a film shows it: named for its sampler's move, and in the target's units."""

import numpy as np

from ..options.sampler_choice import SamplerChoice
from ..targets.input import Input

# What `--step-size` measures, for the samplers that keep to it for a whole run.
STEP_NAMES: dict[str, str] = {
    "mh": "proposal SD",
    "mala": "proposal SD",
    "tempering": "proposal SD",
    "slice": "stride",
    "hmc": "path length",
    "nuts": "leap",
}


def step_in_words(sampler: SamplerChoice, size: float, input: Input) -> str:
    """Such as "proposal SD 1.6", or "proposal SD (1.6, 0.4)" if the axes differ in scale."""
    name = STEP_NAMES.get(sampler, "step") if isinstance(sampler, str) else "step"
    if not input.axes:  # a picture has no units
        return f"{name} {_rounded(100 * size)}%"
    widths = dict.fromkeys(map(_rounded, np.abs(size * input.target.scale)))
    if len(widths) > 1:
        return f"{name} ({', '.join(widths)})"
    return f"{name} {''.join(widths)}"


def _rounded(value: float) -> str:
    """To three digits, with no exponent for an everyday number."""
    return f"{float(f'{value:.3g}'):g}"
