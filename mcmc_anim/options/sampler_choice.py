"""A sampler is chosen by name, or is the user's sampler or kernel. Each has a row and a name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from .tables import OWN_KERNEL, OWN_SAMPLER, SAMPLERS, Sampler

LONGEST_VALUE = 20  # characters of a bound value that go into a name


@dataclass(frozen=True, eq=False)
class OwnKernel:
    """The user's `step(x, log_p, rng)`, which returns one chain's next point."""

    step: Callable[..., Any]


type SamplerChoice = str | OwnKernel | Callable[..., Any]


def row_of(choice: SamplerChoice) -> Sampler:
    if isinstance(choice, str):
        return SAMPLERS[choice]
    return OWN_KERNEL if isinstance(choice, OwnKernel) else OWN_SAMPLER


def name_of(choice: SamplerChoice) -> str:
    """A user's function goes by its name and bound values, less what a file name cannot hold."""
    if isinstance(choice, str):
        return choice
    if isinstance(choice, OwnKernel):
        return name_of(choice.step)
    if isinstance(choice, partial):
        values = [*choice.args, *choice.keywords.values()]
        plain = [each for each in values if isinstance(each, int | float | str)]
        name = "-".join([name_of(choice.func), *(str(each)[:LONGEST_VALUE] for each in plain)])
    else:
        name = getattr(choice, "__name__", type(choice).__name__)
    return re.sub(r"[^\w.-]", "", name) or "own"
