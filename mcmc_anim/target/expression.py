"""A checked formula becomes a function of arrays, made of NumPy's own functions."""

import ast
import functools
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from ..common.arrays import Floats
from ..errors import UsageError
from ..options.formula import parse

Term = Callable[[Floats, Floats], Any]  # of x and y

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


def compiled(text: str) -> Term:
    with np.errstate(all="ignore"):
        return _term(parse(text), text)


def _term(node: ast.expr, text: str) -> Term:
    """Every number is a float, so that no power can grow without end."""
    match node:
        case ast.Name(id="x"):
            return lambda x, y: x
        case ast.Name(id="y"):
            return lambda x, y: y
        case ast.Name(id=name):
            return lambda x, y: np.float64(getattr(np, name))
        case ast.Constant(value=int() | float() as value):
            number = np.float64(value)
            return lambda x, y: number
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
    terms = [_term(each, text) for each in operands]

    def term(x: Floats, y: Floats) -> Any:
        return operation(*[each(x, y) for each in terms])

    if np.ndim(constant := term(np.ones(1), np.ones(1))):
        return term
    if not np.isfinite(constant):
        part = ast.unparse(node).replace(" ** ", "^")
        raise UsageError(f"--formula {text!r}: {part} is not a finite number")
    return lambda x, y: constant


def _folded(operation: Callable[..., Any], *values: Floats) -> Any:
    return functools.reduce(operation, values) * 1.0


def _compared(ops: list[ast.cmpop], *values: Floats) -> Any:
    """1 where every comparison holds, and 0 elsewhere."""
    pairs = zip(ops, pairwise(values), strict=True)
    return _folded(np.logical_and, *(OPERATIONS[type(op)](*pair) for op, pair in pairs))
