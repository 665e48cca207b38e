"""What --formula, --log-density and --range may be, and which variables a formula has."""

import inspect
import math
from annotationlib import Format
from collections.abc import Callable
from typing import Any, NamedTuple

from ..errors import listing, suggestion
from .language import CONSTANTS, FUNCTIONS, LONGEST, Parsed, parse

type Range = tuple[tuple[float, float], ...]  # for each variable; an end may be infinite

FARTHEST = 1e15  # of a start, and of a range's finite ends
NARROWEST = 1e-9  # of a range, as a share of its farther end
GREEK = ("alpha", "beta", "gamma", "delta", "theta", "kappa", "lambda", "sigma", "omega")


class Named(NamedTuple):
    formula: str
    range: Range


NAMED = {
    "gaussian": Named("exp(-(x^2 + y^2) / 2)", ((-4, 4), (-4, 4))),
    "correlated": Named("exp(-(x^2 - 1.96*x*y + y^2) / (2 * (1 - 0.98^2)))", ((-4, 4), (-4, 4))),
    "banana": Named("exp(-x^2 / 2 - 2 * (y - x^2 / 2)^2)", ((-4, 4), (-2, 6))),
    "ring": Named("exp(-(hypot(x, y) - 2.5)^2 / (2 * 0.3^2))", ((-4, 4), (-4, 4))),
    "funnel": Named("exp(-y^2 / 18 - y / 2 - x^2 / (2 * exp(y)))", ((-12, 12), (-8, 8))),
    "modes": Named(
        "0.5 * exp(-4 * ((x + 2)^2 + (y + 1.8)^2)) + 0.3 * exp(-4 * ((x - 2.2)^2 + (y + 0.2)^2))"
        " + 0.2 * exp(-4 * ((x + 0.2)^2 + (y - 2.3)^2))",
        ((-4, 4), (-4, 4)),
    ),
}


def formula(value: Any) -> Any:
    """The kind of --formula: a name, an expression, a function or a distribution."""
    if isinstance(value, str) and value.strip().lower() in NAMED:
        return value.strip().lower()
    return _checked(value, "--formula", ("pdf", "pmf"))


def log_density(value: Any) -> Any:
    """The kind of --log-density."""
    if isinstance(value, str) and value.strip().lower() in NAMED:
        raise ValueError("--formula for a named target")
    return _checked(value, "--log-density", ("logpdf", "logpmf"))


def _checked(value: Any, flag: str, methods: tuple[str, ...]) -> Any:
    if isinstance(value, str):
        if not 0 < len(value.strip()) <= LONGEST:
            raise ValueError(f"an expression of at most {LONGEST} characters")
        _free_names(parse(value, f"{flag} {value!r}"))
        return value
    # A distribution knows more than its method does: its support, and its dimensions.
    owner = getattr(value, "__self__", None)
    if getattr(value, "__name__", "") in methods and is_distribution(owner):
        value = owner
    if not (is_distribution(value) or callable(value)):
        raise ValueError("an expression, a function, or a distribution with logpdf or logpmf")
    if len(variables(value)) > 2:
        raise ValueError("a function or a distribution of one or two variables")
    return value


def plot_range(value: Any) -> Range:
    """The kind of --range."""
    try:
        if isinstance(value, str):
            pairs = [each.split(":") if each.strip() else None for each in value.split(",")]
        else:
            pairs = value if any(hasattr(each, "__len__") for each in value) else [value]
        if len(pairs) <= 2 and any(pair is not None for pair in pairs):
            return tuple(map(_ends, pairs))
    except TypeError, ValueError, OverflowError:
        pass
    raise ValueError("X0:X1 or X0:X1,Y0:Y1, each from low to high; an end may be left out")


def _ends(pair: Any) -> tuple[float, float]:
    low, high = (None, None) if pair is None else pair
    low = -math.inf if low is None or not str(low).strip() else float(low)
    high = math.inf if high is None or not str(high).strip() else float(high)
    size = max((abs(end) for end in (low, high) if math.isfinite(end)), default=0)
    if not (size < FARTHEST and high - low > NARROWEST * size):
        raise ValueError
    return low, high


def for_each_variable(ranges: Range | None, count: int) -> Range:
    """One range serves for both variables, and none leaves them unbounded."""
    ranges = ranges or ((-math.inf, math.inf),)
    return ranges * count if len(ranges) == 1 else ranges[:count]


def is_distribution(given: object) -> bool:
    return hasattr(given, "logpdf") or hasattr(given, "logpmf")


def has_mass_function(given: object) -> bool:
    """SciPy's newer distributions all have both methods, and only their class tells them apart."""
    if hasattr(given, "logpdf"):
        return any(each.__name__ == "DiscreteDistribution" for each in type(given).__mro__)
    return hasattr(given, "logpmf")


def variables(given: Any, ranges: Range | None = None) -> tuple[str, ...]:
    """The names of a formula's variables, in the order of the axes."""
    if isinstance(given, str):
        names = ("x", "y") if given in NAMED else _free_names(parse(given, repr(given)))
        if names in ((), ("y",)) and len(ranges or ()) == 2:  # it is flat along x
            return ("x", "y")
        return names or ("x",)
    if not is_distribution(given):
        return _parameters(given)
    count = getattr(given, "dim", getattr(given, "d", 1))  # the latter is a kernel estimate's
    if isinstance(count, int) and count > 1:
        return ("x", "y", "z")[:count]
    return ("k",) if has_mass_function(given) else ("x",)


def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    try:
        # Its annotations may name things that only a type checker imports.
        signature = inspect.signature(function, annotation_format=Format.FORWARDREF)
    except ValueError:  # a built-in that does not say
        return ("x",)
    plain = [each for each in signature.parameters.values() if each.kind < each.VAR_POSITIONAL]
    needed = [each for each in plain if each.default is each.empty] or plain[:1]
    return tuple(each.name for each in needed) or ("x",)


def _free_names(parsed: Parsed) -> tuple[str, ...]:
    free = [node for node in parsed.names if node.id not in CONSTANTS]
    names = list(dict.fromkeys(node.id for node in free))
    if parsed.names and not free:
        constant = parsed.names[0]
        raise parsed.error(
            constant,
            f"{constant.id} is a constant, so there is no variable; use another name, "
            "or write 1 for a flat density",
        )
    for node in free:
        others = [name for name in names if name != node.id]
        if meant := _meant(node.id, others, alone=node is parsed.tree):
            raise parsed.error(node, f"unknown name {node.id!r}{meant}")
    if len(names) > 2:
        third = next(node for node in free if node.id == names[2])
        raise parsed.error(
            third,
            f"{third.id!r} is a third variable, after {listing(names[:2], 'and')}, and the most "
            f"is two; put numbers in place of the others{suggestion(third.id, names[:2])}",
        )
    return ("x", "y") if names == ["y", "x"] else tuple(names)


def _meant(name: str, others: list[str], alone: bool) -> str:
    """A hint if the name is more likely a slip than a variable, which would add a dimension."""
    if name in GREEK:
        return ""
    if name.lower() in ("pi", "pie", "pii"):
        return " (did you mean pi?)"
    if name in FUNCTIONS:
        return f" (did you mean {name}(...)?)"
    if name in NAMED:
        return " (a named target stands alone, after --formula)"
    if alone and len(name) > 3:
        return suggestion(name.lower(), NAMED)
    for other in others:
        if name.removesuffix(other) in FUNCTIONS:
            return f" (did you mean {name.removesuffix(other)}({other})?)"
        for factor in (*others, "pi"):
            if name in (factor + other, other + factor):
                return f" (did you mean {factor}*{other}?)"
        if name == other.upper() or (other in GREEK and _is_slip(name.lower(), other)):
            return f" (did you mean {other}?)"
    return ""


def _is_slip(name: str, word: str) -> bool:
    """Whether it is the word with its letters swapped, doubled or one short; eta is no slip."""
    shortened = [word[:index] + word[index + 1 :] for index in range(1, len(word))]
    return set(name) == set(word) or name in shortened
