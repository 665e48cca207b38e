"""A sampler is chosen by name, or is the user's own function. Either has a row and a name."""

import re
from functools import partial

from .stages import SamplerChoice
from .tables import OWN_SAMPLER, SAMPLERS, Sampler


def row_of(choice: SamplerChoice) -> Sampler:
    return SAMPLERS[choice] if isinstance(choice, str) else OWN_SAMPLER


def name_of(choice: SamplerChoice) -> str:
    """A user's function goes by its name and bound values, less what a file name cannot hold."""
    if isinstance(choice, str):
        return choice
    if isinstance(choice, partial):
        values = [*choice.args, *choice.keywords.values()]
        shown = [str(each)[:20] for each in values if isinstance(each, int | float | str)]
        name = "-".join([name_of(choice.func), *shown])
    else:
        name = getattr(choice, "__name__", type(choice).__name__)
    return re.sub(r"[^\w.-]", "", name) or "own"
