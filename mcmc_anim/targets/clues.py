"""A typed formula shows where its mass may hide: at each part of a mixture, and at each edge.

A narrow part is lost in the whole beside a wide one, but alone it has a slope that leads to it.
"""

import ast
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ..common.expression import LOGARITHMS, SAFE_DIGITS, Compiler, Term, digits, parts

MOST_CLUES = 12


def clues(tree: ast.expr, compiler: Compiler, is_log: bool) -> list[Term]:
    """Functions like a log density, at whose local maxima to look."""
    logs = _in_log(tree) if is_log else _in_density(tree)
    distinct = {ast.dump(each): each for each in (*logs, *_edges(tree)) if compiler.varies(each)}
    return [compiler.plain(each) for each in [*distinct.values()][:MOST_CLUES]]


def _in_density(node: ast.expr) -> Iterator[ast.expr]:
    """The logarithm of each part of each mixture that makes the density larger."""
    key, operands = parts(node)
    is_positive_power = key == "pow" and isinstance(operands[1], ast.Constant)
    if key in (ast.Add, "max", "where"):
        for each in operands[-2:]:
            if parts(each)[0] not in (ast.Add, "max", "where") and _may_peak(each):
                yield _call("log", each)
            yield from _in_density(each)
    elif key == "exp":
        yield from _in_log(operands[0])
    elif key == ast.Mult:
        for each in operands:
            yield from _in_density(each)
    elif key in (ast.Div, ast.Sub, "sqrt", "abs") or is_positive_power:
        yield from _in_density(operands[0])


def _in_log(node: ast.expr) -> Iterator[ast.expr]:
    key, operands = parts(node)
    if key in LOGARITHMS or key == "log1p":
        yield from _in_density(operands[0])
    elif key in ("max", "where"):
        for each in operands[-2:]:
            yield each
            yield from _in_log(each)
    elif key in (ast.Add, ast.Mult):
        for each in operands:
            yield from _in_log(each)
    elif key in (ast.Sub, ast.Div):
        yield from _in_log(operands[0])


def _may_peak(node: ast.expr) -> bool:
    """Whether it may be high in one small place, as no low polynomial is."""
    key, operands = parts(node)
    if key == "exp":
        return True
    if key == "pow" and not isinstance(operands[1], ast.Constant):
        return True
    if key == ast.Mult and digits(node) > SAFE_DIGITS:  # such as x^600 * (1 - x)^400
        return True
    if key == ast.Div and any(isinstance(each, ast.Name) for each in ast.walk(operands[1])):
        return True
    return any(map(_may_peak, operands))


def _edges(tree: ast.expr) -> Iterable[ast.expr]:
    """-|left - right| for each comparison."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            for left, right in pairwise(parts(node)[1]):
                yield ast.UnaryOp(ast.USub(), _call("abs", ast.BinOp(left, ast.Sub(), right)))


def _call(name: str, operand: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), [operand], [])
