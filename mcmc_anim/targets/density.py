"""Whatever the user gave as a formula becomes one thing: the logarithm of a density."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats
from ..common.expression import Compiler, Term, conditions_first
from ..errors import UsageError
from ..options.formula import NAMED, Range, has_mass_function, is_distribution, variables
from ..options.language import parse
from .clues import clues
from .own_function import OwnFunction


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


def density_of(
    formula: Any = None,
    log_density: Any = None,
    discrete: bool = False,
    ranges: Range | None = None,
) -> Density:
    """From the options of these names, of which one of the first two is given."""
    is_log = formula is None
    given = log_density if is_log else formula
    names = variables(given, ranges)
    if isinstance(given, str):
        return _typed(given, names, is_log)._replace(discrete=discrete)
    title = "log_density=" if is_log else "formula="
    if is_distribution(given):
        return _of_distribution(given, title, names, ranges, discrete)
    function = OwnFunction(given, title, names, ranges, discrete)
    if is_log:
        return Density(title, names, function, _never, (), function.vectorised, discrete)
    return Density(
        title,
        names,
        log=lambda *values: np.log(function(*values)),
        is_negative=lambda *values: function(*values) < 0,
        vectorised=function.vectorised,
        discrete=discrete,
        plain=True,
    )


def _typed(text: str, names: tuple[str, ...], is_log: bool) -> Density:
    title = f"--log-density {text!r}" if is_log else f"--formula {text!r}"
    named = NAMED.get(text)
    parsed = parse(named.formula if named else text, title)
    used = {each.id for each in parsed.names}
    tree = conditions_first(parsed.tree)
    compiler = Compiler(names, title)
    with np.errstate(all="ignore"):
        log = compiler.plain(tree) if is_log else compiler.log(tree)
        is_negative = _never if is_log else compiler.is_negative(tree)
        found = tuple(map(_broadcast, clues(tree, compiler, is_log)))
    if not used.issuperset(names):
        log = _broadcast(log)
    plot = named.range if named else None
    return Density(title, names, log, _broadcast(is_negative), found, plot=plot)


def _of_distribution(
    given: Any, title: str, names: tuple[str, ...], ranges: Range | None, discrete: bool
) -> Density:
    method = given.logpmf if has_mass_function(given) else given.logpdf
    discrete = discrete or has_mass_function(given)

    def at_points(*values: Floats) -> Any:
        return method(values[0] if len(values) == 1 else np.stack(values, axis=-1))

    log = OwnFunction(at_points, title, names, ranges, discrete)
    support = None
    if len(names) == 1 and callable(getattr(given, "support", None)):
        low, high = given.support()
        if not low <= high:
            raise UsageError(f"{title}: the distribution's parameters are not valid")
        support = ((float(low), float(high)),)
    return Density(title, names, log, _never, (), log.vectorised, discrete, support)


def _never(*values: Floats) -> Bools:
    return np.zeros(np.broadcast(*values).shape, bool)


def _broadcast(term: Term) -> Term:
    """A formula need not hold every variable."""

    def whole(*values: Floats) -> Any:
        result = np.asarray(term(*values))
        full = np.empty(np.broadcast(*values).shape, result.dtype)
        full[...] = result
        return full

    return whole
