"""Whatever the user gave as a formula becomes one thing: the logarithm of a density."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats
from ..common.expression import compiled
from ..options.formula import NAMED, Range, dimensions


class Density(NamedTuple):
    """Its functions take one array for each variable, and give the shape that those broadcast to.

    Their caller holds `np.errstate(all="ignore")`.
    """

    title: str  # how an error about it begins
    names: tuple[str, ...]  # of its one or two variables
    # Not normalised: -inf where it is zero, and NaN where it is negative or undefined.
    log: Callable[..., Floats]
    is_negative: Callable[..., Bools]  # only to word an error
    clues: tuple[Callable[..., Floats], ...] = ()  # mass may hide at their local maxima
    vectorised: bool = True  # False if `log` loops over single points
    discrete: bool = False
    support: Range | None = None  # a distribution's own, whose ends may be infinite
    plot: Range | None = None  # a named target's usual one
    plain: bool = False  # whether it is worked out without logarithms, and so can underflow


def density_of(formula: Any = None, log_density: Any = None, discrete: bool = False) -> Density:
    """From the options of these names, of which one of the first two is given."""
    names = ("x", "y")[: dimensions(formula)]
    named = NAMED.get(formula) if isinstance(formula, str) else None
    function = (
        formula if callable(formula) else compiled(named.formula if named else formula, names)
    )

    def values(*arrays: Floats) -> Floats:
        return np.broadcast_to(1.0 * function(*arrays), np.broadcast(*arrays).shape)

    return Density(
        "formula=" if callable(formula) else f"--formula {formula!r}",
        names,
        log=lambda *arrays: np.log(values(*arrays)),
        is_negative=lambda *arrays: values(*arrays) < 0,
        discrete=discrete,
        plot=named.range if named else None,
    )
