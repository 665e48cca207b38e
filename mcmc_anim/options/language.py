"""A formula is data. It is parsed, checked against a short list of names, and never run as code."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import UsageError, suggestion

LONGEST = 500  # characters
DEEPEST = 100  # operations within one another
FUNCTIONS = {  # by how many arguments each takes
    **dict.fromkeys(
        ["exp", "log", "ln", "log2", "log10", "log1p", "sqrt", "abs", "sign", "floor"], 1
    ),
    **dict.fromkeys(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"], 1),
    **dict.fromkeys(["gamma", "lgamma", "factorial"], 1),
    **dict.fromkeys(["atan2", "hypot", "min", "max", "pow", "choose"], 2),
    "where": 3,
}
CONSTANTS = ("pi", "e", "inf")
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Mod, ast.Pow, ast.UAdd, ast.USub)
_LOGIC = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.And, ast.Or)
_SIGNS = {"−": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">=", "^": "**"}
_SUPERSCRIPTS = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LAMBDA = "_ambda"  # stands in for lambda, a word that Python keeps for itself
LARGEST_NUMBER = 1e308  # about the most that a float holds


class Parsed(NamedTuple):
    tree: ast.expr
    title: str  # how an error about it begins
    places: list[int]  # for each byte that was parsed, the typed character that it came from

    @property
    def names(self) -> list[ast.Name]:
        """Its variables and constants, from left to right."""
        found = [node for node, _ in _operands(self.tree) if isinstance(node, ast.Name)]
        return sorted(found, key=lambda node: node.col_offset)

    def error(self, node: ast.expr, problem: str) -> UsageError:
        return _error(self.title, self.places[node.col_offset], problem)


def parse(text: str, title: str) -> Parsed:
    """Raise UsageError, with the place, at anything but arithmetic."""
    source, places = _in_python(text, title)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(re.sub(r"\blambda\b", _LAMBDA, source), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        problem = getattr(error, "msg", "it cannot be read").partition(". Perhaps")[0]
        if re.search(
            r"(\b[\d.]+|\)) *([^\W\d]|\()", re.sub(r"\b(and|or)\b|\de[-+]?\d", "+", source)
        ):
            problem += " (write every * of a product)"
        offset = getattr(error, "offset", None) or len(source)
        place = places[min(len(source[: offset - 1].encode()), len(places) - 1)]
        raise _error(title, place, problem) from None
    parsed = Parsed(tree, title, places)
    for node, depth in _operands(tree):
        if depth > DEEPEST:
            raise parsed.error(node, f"over {DEEPEST} operations lie within one another")
        if fault := _problem(node):
            raise parsed.error(node, fault)
        if isinstance(node, ast.Name):
            node.id = {_LAMBDA: "lambda", "π": "pi"}.get(node.id, node.id)
    return parsed


def require_known(parsed: Parsed, variables: Sequence[str]) -> None:
    known = [*variables, *CONSTANTS]
    for node in parsed.names:
        if node.id not in known:
            hint = suggestion(node.id.lower(), [*known, *FUNCTIONS])
            raise parsed.error(node, f"unknown name {node.id!r}{hint}")


def _error(title: str, place: int, problem: str) -> UsageError:
    return UsageError(f"{title}, at character {place}: {problem}")


def _in_python(text: str, title: str) -> tuple[str, list[int]]:
    """Python's spelling of the formula, and the typed place of each of its bytes and of its end."""
    source = ""
    places = []
    for index, typed in enumerate(text):
        plain = unicodedata.normalize("NFKC", typed)  # which makes y of an italic 𝑦
        plain = _SIGNS.get(plain, plain)
        if typed in _SUPERSCRIPTS:
            if index == 0 or text[index - 1] not in _SUPERSCRIPTS:
                plain = "**" + plain
        elif unicodedata.decomposition(typed).startswith("<super>"):
            raise _error(title, index + 1, "write this power with ^")
        elif typed.isspace():
            plain = " " if source else ""
        elif not typed.isprintable():
            raise _error(title, index + 1, f"{typed!r} has no meaning in a formula")
        elif index and text[index - 1] in _SUPERSCRIPTS:
            plain = " " + plain  # or x²3 would be x^23
        source += plain
        places += [index + 1] * len(plain.encode())
    return source, [*places, len(text) + 1]


def _operands(tree: ast.expr) -> list[tuple[ast.expr, int]]:
    """Every part that has a value, with its depth. The name of a function has none."""
    found = [(tree, 0)]
    for node, depth in found:
        children = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
        found.extend((each, depth + 1) for each in children if isinstance(each, ast.expr))
    return found


def _problem(node: ast.expr) -> str | None:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return None if abs(value) < LARGEST_NUMBER else "this number is too large"
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in FUNCTIONS:
                hint = suggestion(name.lower(), FUNCTIONS) or " (write every * of a product)"
                return f"unknown function {name.replace(_LAMBDA, 'lambda')!r}{hint}"
            if len(arguments) == FUNCTIONS[name]:
                return None
            if FUNCTIONS[name] == 1:
                return f"{name} takes 1 argument"
            return f"{name} takes {FUNCTIONS[name]} arguments"
        case ast.Name():
            return None
        case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.BoolOp(op=op) if isinstance(
            op, _OPERATORS + _LOGIC
        ):
            return None
        case ast.Compare(ops=ops) if all(isinstance(op, _LOGIC) for op in ops):
            return None
    return "only numbers, variables, + - * / ^ %, comparisons and plain functions are allowed"
