"""A checked formula becomes a function of arrays, made of NumPy's own functions.

Its logarithm is worked out from the outside in: that of a product is a sum, and that of `exp(a)` is
`a`. Inner arithmetic such as `x - 2459000.5` stays in plain floats, where it keeps its digits.
"""

import ast
import functools
import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import UsageError
from ..options.language import parse, require_known
from . import signed_logs, special
from .arrays import Floats

type Term = Callable[..., Any]  # of one array for each variable

PLAIN: dict[object, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    "pow": pow,
    "ln": np.log,
    "min": np.minimum,
    "max": np.maximum,
    "lgamma": special.lgamma,
    "gamma": special.gamma,
    "factorial": lambda x: special.gamma(x + 1),
    "choose": special.choose,
}
# With the form in which each takes its operands: s is a sign and a logarithm, p a plain float.
IN_LOGS: dict[object, tuple[Callable[..., signed_logs.Signed], str]] = {
    ast.Add: (signed_logs.add, "ss"),
    ast.Sub: (signed_logs.subtract, "ss"),
    ast.Mult: (signed_logs.multiply, "ss"),
    ast.Div: (signed_logs.divide, "ss"),
    ast.UAdd: (lambda a: a, "s"),
    ast.USub: (signed_logs.negate, "s"),
    "pow": (signed_logs.power, "sp"),
    "sqrt": (signed_logs.sqrt, "s"),
    "abs": (signed_logs.absolute, "s"),
    "min": (signed_logs.minimum, "ss"),
    "max": (signed_logs.maximum, "ss"),
    "where": (signed_logs.where, "pss"),
    "exp": (signed_logs.exp, "p"),
    "cosh": (signed_logs.cosh, "p"),
    "sinh": (signed_logs.sinh, "p"),
    "gamma": (signed_logs.gamma, "p"),
    "factorial": (signed_logs.factorial, "p"),
    "choose": (signed_logs.choose, "pp"),
}
SUMS = (ast.Add, ast.Sub, "min", "max")
LOGARITHMS = {"log": 1, "ln": 1, "log2": math.log(2), "log10": math.log(10)}  # and their units
VARIABLE_DIGITS = 15  # that a variable may have before or after its point
SAFE_DIGITS = 250  # of the 308 that a float may have
LARGEST_LOG = 1e8  # of a constant factor; a larger one would take the digits of the others


def compiled(text: str, variables: Sequence[str] = ("x", "y"), title: str = "") -> Term:
    """The formula's plain value. `title` is how an error names it."""
    parsed = parse(text, title or repr(text))
    require_known(parsed, variables)
    with np.errstate(all="ignore"):
        return Compiler(variables, parsed.title).plain(parsed.tree)


class Compiler:
    """Every number is a float, so that no power can grow without end."""

    def __init__(self, variables: Sequence[str], title: str) -> None:
        self._variables = variables
        self._title = title

    def plain(self, node: ast.expr) -> Term:
        match node:
            case ast.Name(id=name) if name in self._variables:
                position = self._variables.index(name)
                return lambda *values: values[position]
            case ast.Name(id=name):
                return _number(getattr(np, name))
            case ast.Constant(value=int() | float() as value):
                return _number(value)
        term = self._plain_operation(node)
        if self.varies(node):
            return term
        constant = term()
        if not constant < np.inf:  # -inf is the logarithm of a density of zero
            raise self._not_finite(node)
        return _number(constant)

    def log(self, node: ast.expr) -> Term:
        return _applied(signed_logs.log, [self._signed(node)])

    def is_negative(self, node: ast.expr) -> Term:
        return _applied(signed_logs.is_negative, [self._signed(node)])

    def varies(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Name):
            return node.id in self._variables
        return any(map(self.varies, parts(node)[1]))

    def _plain_operation(self, node: ast.expr) -> Term:
        key, operands = parts(node)
        if key == "log1p" and digits(operands[0]) > SAFE_DIGITS:
            return self.log(ast.BinOp(ast.Constant(1), ast.Add(), operands[0]))
        if key in LOGARITHMS and digits(operands[0]) > SAFE_DIGITS:
            return _applied(np.divide, [self.log(operands[0]), _number(LOGARITHMS[key])])
        operation: Callable[..., Any]
        if isinstance(node, ast.Compare):
            operation = functools.partial(_compared, node.ops)
        elif isinstance(node, ast.BoolOp):
            operation = functools.partial(_folded, PLAIN[key])
        else:
            operation = PLAIN.get(key) or getattr(np, key)
        return _applied(operation, [self.plain(each) for each in operands])

    def _signed(self, node: ast.expr) -> Term:
        key, operands = parts(node)
        if key not in IN_LOGS or (key in SUMS and digits(node) <= SAFE_DIGITS):
            term = _applied(signed_logs.of, [self.plain(node)])
        else:
            operation, forms = IN_LOGS[key]
            terms = [
                self._signed(each) if form == "s" else self.plain(each)
                for each, form in zip(operands, forms, strict=True)
            ]
            term = _applied(operation, terms)
        if self.varies(node):
            return term
        size, negative = term()
        if not size < LARGEST_LOG:
            raise self._not_finite(node)
        return _constant((size, bool(negative)))

    def _not_finite(self, node: ast.expr) -> UsageError:
        part = ast.unparse(node).replace(" ** ", "^")
        return UsageError(f"{self._title}: {part} is not a finite number")


def parts(node: ast.expr) -> tuple[Any, list[ast.expr]]:
    """An operation, as a function's name or an operator's class, and its operands."""
    match node:
        case ast.Call(func=ast.Name(id=name), args=operands):
            return name, operands
        case ast.BinOp(left, ast.Pow(), right):
            return "pow", [left, right]
        case ast.BinOp(left, op, right):
            return type(op), [left, right]
        case ast.UnaryOp(op, operand):
            return type(op), [operand]
        case ast.BoolOp(op, operands):
            return type(op), operands
        case ast.Compare(left, _, others):
            return ast.Compare, [left, *others]
    return None, []


def conditions_first(tree: ast.expr) -> ast.expr:
    """`(x > 0) * f` becomes `where(x > 0, f, 0)`, which is zero even where f is undefined."""
    rewritten: ast.expr = _ConditionsFirst().visit(tree)
    return rewritten


class _ConditionsFirst(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        conditions: list[ast.expr] = []
        if isinstance(node.op, ast.Mult | ast.Div):
            conditions, node.left = _without_conditions(node.left)
        if isinstance(node.op, ast.Mult):
            more, node.right = _without_conditions(node.right)
            conditions += more
        if not conditions:
            return node
        condition = conditions[0] if len(conditions) == 1 else ast.BoolOp(ast.And(), conditions)
        return ast.Call(ast.Name("where"), [condition, node, ast.Constant(0)], [])


def _without_conditions(factor: ast.expr) -> tuple[list[ast.expr], ast.expr]:
    match factor:
        case ast.Compare() | ast.BoolOp():
            return [factor], ast.Constant(1)
        case ast.Call(func=ast.Name(id="where"), args=[condition, value, ast.Constant(value=0)]):
            return [condition], value
        case ast.UnaryOp(op, operand):
            conditions, rest = _without_conditions(operand)
            return conditions, ast.UnaryOp(op, rest)
    return [], factor


def digits(node: ast.expr) -> float:
    """Roughly how many powers of ten the value may lie from 1."""
    key, operands = parts(node)
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return abs(math.log10(node.value or 1))
    if key not in IN_LOGS:
        return VARIABLE_DIGITS
    if key == "pow":
        match operands[1]:
            case ast.Constant(int() | float() as n) | ast.UnaryOp(
                _, ast.Constant(int() | float() as n)
            ):
                return n * digits(operands[0])
        return math.inf
    if "s" not in IN_LOGS[key][1]:  # exp, gamma and their kin
        return math.inf
    if key in (ast.Mult, ast.Div):
        return sum(map(digits, operands))
    return max(map(digits, operands))


def _constant(value: object) -> Term:
    return lambda *values: value


def _number(value: float) -> Term:
    """As an array, or NumPy would make one of it at every call."""
    return _constant(np.array(value, float))


def _applied(operation: Callable[..., Any], terms: list[Term]) -> Term:
    """Samplers call a formula very often, so the usual counts of operands get no loop."""
    match terms:
        case [only]:
            return lambda *values: operation(only(*values))
        case [left, right]:
            return lambda *values: operation(left(*values), right(*values))
    return lambda *values: operation(*[each(*values) for each in terms])


def _folded(operation: Callable[..., Any], *values: Floats) -> Any:
    return functools.reduce(operation, values).astype(float)


def _compared(ops: list[ast.cmpop], *values: Floats) -> Any:
    """1 where every comparison holds, and 0 elsewhere."""
    pairs = zip(ops, pairwise(values), strict=True)
    return _folded(np.logical_and, *(PLAIN[type(op)](*pair) for op, pair in pairs))
