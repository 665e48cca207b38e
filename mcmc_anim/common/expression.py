"""A checked formula becomes a function of arrays, made of NumPy's own functions."""

import ast
import functools
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import UsageError
from ..options.formula import VARIABLES, parse
from .arrays import Floats

Term = Callable[..., Any]  # of one array for each variable

OPERATIONS: dict[object, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: pow,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    "ln": np.log,
    "min": np.minimum,
    "max": np.maximum,
}


def compiled(text: str, variables: Sequence[str] = VARIABLES, title: str = "") -> Term:
    """`title` is how an error names the formula, if it is not that of --formula."""
    title = title or f"--formula {text!r}"
    with np.errstate(all="ignore"):
        return _term(parse(text, variables, title), variables, title)


def _term(node: ast.expr, variables: Sequence[str], title: str) -> Term:
    """Every number is a float, so that no power can grow without end."""
    match node:
        case ast.Name(id=name) if name in variables:
            position = variables.index(name)
            return lambda *values: values[position]
        case ast.Name(id=name):
            return lambda *values: np.float64(getattr(np, name))
        case ast.Constant(value=int() | float() as value):
            number = np.float64(value)
            return lambda *values: number
        case ast.Call(func=ast.Name(id=name), args=operands):
            operation = OPERATIONS.get(name) or getattr(np, name)
        case ast.BinOp(left, op, right):
            operation, operands = OPERATIONS[type(op)], [left, right]
        case ast.UnaryOp(op, operand):
            operation, operands = OPERATIONS[type(op)], [operand]
        case ast.BoolOp(op, operands):
            operation = functools.partial(_folded, OPERATIONS[type(op)])
        case ast.Compare(left, ops, others):
            operation, operands = functools.partial(_compared, ops), [left, *others]
    terms = [_term(each, variables, title) for each in operands]

    def term(*values: Floats) -> Any:
        return operation(*[each(*values) for each in terms])

    if np.ndim(constant := term(*np.ones((len(variables), 1)))):
        return term
    if not np.isfinite(constant):
        part = ast.unparse(node).replace(" ** ", "^")
        raise UsageError(f"{title}: {part} is not a finite number")
    return lambda *values: constant


def _folded(operation: Callable[..., Any], *values: Floats) -> Any:
    return functools.reduce(operation, values) * 1.0


def _compared(ops: list[ast.cmpop], *values: Floats) -> Any:
    """1 where every comparison holds, and 0 elsewhere."""
    pairs = zip(ops, pairwise(values), strict=True)
    return _folded(np.logical_and, *(OPERATIONS[type(op)](*pair) for op, pair in pairs))
