"""Several styles in one film: which sampler each one draws."""

from collections.abc import Sequence

from .sampler_choice import SamplerChoice, row_of
from .stages import SamplingOptions
from .tables import STYLES


def usual_sampler(style: str) -> SamplerChoice:
    """The one that a style draws when none is given."""
    return str(STYLES[style].defaults.get("sampler", SamplingOptions.sampler[0]))


def sampler_for(style: str, samplers: Sequence[SamplerChoice]) -> SamplerChoice:
    """Its usual one, or else the first that it can draw. If it can draw none, the first."""
    if usual_sampler(style) in samplers:
        return usual_sampler(style)
    needs = STYLES[style].needs
    able = [each for each in samplers if not needs or needs in row_of(each).records]
    return (able or samplers)[0]
