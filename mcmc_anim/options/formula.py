"""A formula is data. It is parsed, checked against a short list of names, and never run as code."""

import ast
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..errors import UsageError, suggestion

Range = tuple[tuple[float, float], ...]  # for x, and perhaps for y

LONGEST = 500  # characters
FUNCTIONS = {  # by how many arguments each takes
    **dict.fromkeys(
        ["exp", "log", "ln", "log2", "log10", "log1p", "sqrt", "abs", "sign", "floor"], 1
    ),
    **dict.fromkeys(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"], 1),
    **dict.fromkeys(["atan2", "hypot", "min", "max", "pow"], 2),
    "where": 3,
}
VARIABLES = ("x", "y")
CONSTANTS = ("pi", "e")
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Mod, ast.Pow, ast.UAdd, ast.USub)
_LOGIC = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.And, ast.Or)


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


def formula(value: Any) -> str | Callable[..., Any]:
    """The kind of --formula: a name, an expression or a function."""
    if callable(value):
        if dimensions(value) not in (1, 2):
            raise ValueError("a function of x, or of x and y")
        return value  # type: ignore[no-any-return]
    if not isinstance(value, str) or not 0 < len(value.strip()) <= LONGEST:
        raise ValueError(f"a name or an expression of at most {LONGEST} characters")
    if value.strip().lower() in NAMED:
        return value.strip().lower()
    parse(value, VARIABLES, f"--formula {value!r}")
    return value


def plot_range(value: Any) -> Range:
    """The kind of --range."""
    try:
        pairs = [each.split(":") for each in value.split(",")] if isinstance(value, str) else value
        pairs = pairs if hasattr(pairs[0], "__len__") else [pairs]
        ends = tuple((float(low), float(high)) for low, high in pairs)
        if len(ends) <= 2 and all(
            -1e15 < low < high - 1e-9 * abs(high) < 1e15 for low, high in ends
        ):
            return ends
    except (TypeError, ValueError, LookupError):
        pass
    raise ValueError("X0:X1 or X0:X1,Y0:Y1, each from low to high")


def dimensions(given: str | Callable[..., Any]) -> int:
    if isinstance(given, str):
        return 2 if given in NAMED or re.search(r"\by\b", given) else 1
    try:
        parameters = inspect.signature(given).parameters.values()
    except ValueError:  # a built-in that does not say
        return 1
    plain = [each for each in parameters if each.kind < each.VAR_POSITIONAL]
    return sum(each.default is each.empty for each in plain) or 1


def parse(text: str, variables: Sequence[str], title: str) -> ast.expr:
    """Raise UsageError, with the place, at anything but arithmetic on the known names."""
    typed = re.sub(r"\s", " ", text.replace("−", "-").replace("×", "*").replace("·", "*"))
    source = typed.strip().replace("^", "**")

    def refuse(problem: str, offset: int) -> UsageError:
        # Each ^ became two characters.
        place = len(typed) - len(typed.lstrip()) + 1
        place += next(
            (n for n in range(len(source)) if len(typed.strip()[:n].replace("^", "**")) >= offset),
            len(typed.strip()),
        )
        return UsageError(f"{title}, at character {place}: {problem}")

    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        problem = getattr(error, "msg", "it cannot be read").partition(". Perhaps")[0]
        hint = " (write every * of a product)" * bool(re.search(r"[\d)] *[a-z(]", source))
        raise refuse(problem + hint, (getattr(error, "offset", None) or 1) - 1) from None
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if not isinstance(node, ast.expr) or id(node) in called:
            continue
        if problem := _problem(node, [*variables, *CONSTANTS]):
            raise refuse(problem, node.col_offset)
    return tree


def _problem(node: ast.expr, names: Sequence[str]) -> str | None:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return None if abs(value) < 1e308 else "this number is too large"
        case ast.Name(id=name) if name not in names:
            return f"unknown name {name!r}{suggestion(name.lower(), [*names, *FUNCTIONS, *NAMED])}"
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in FUNCTIONS:
                return f"unknown function {name!r}{suggestion(name.lower(), FUNCTIONS)}"
            count = FUNCTIONS[name]
            return (
                None
                if len(arguments) == count
                else f"{name} takes {count} argument{'s' * (count > 1)}"
            )
        case ast.Name():
            return None
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op) if isinstance(
            op, _OPERATORS + _LOGIC
        ):
            return None
        case ast.Compare(ops=ops) if all(isinstance(op, _LOGIC) for op in ops):
            return None
    return "only numbers, variables, + - * / ^ %, comparisons and plain functions are allowed"
