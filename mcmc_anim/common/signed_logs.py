"""Arithmetic on numbers that are held as a logarithm and a sign, and so never underflow."""

import math
from typing import Any

import numpy as np

from . import special
from .arrays import Floats

# The logarithm of the size, and where it is negative. A plain False for the latter saves work.
type Signed = tuple[Any, Any]


def of(value: Floats) -> Signed:
    negative = value < 0
    if not np.count_nonzero(negative):
        return np.log(value), False
    return np.log(np.abs(value)), negative


def log(a: Signed) -> Any:
    """NaN where it is negative."""
    size, negative = a
    if negative is False:
        return size
    return np.where(negative & (size > -np.inf), np.nan, size)


def is_negative(a: Signed) -> Any:
    return a[1] & (a[0] > -np.inf)


def negate(a: Signed) -> Signed:
    return a[0], a[1] ^ True


def absolute(a: Signed) -> Signed:
    return a[0], False


def multiply(a: Signed, b: Signed) -> Signed:
    return a[0] + b[0], a[1] ^ b[1]


def divide(a: Signed, b: Signed) -> Signed:
    return a[0] - b[0], a[1] ^ b[1]


def add(a: Signed, b: Signed) -> Signed:
    if a[1] is False and b[1] is False:
        return np.logaddexp(a[0], b[0]), False
    larger = np.maximum(a[0], b[0])
    gap = np.where(larger == -np.inf, np.inf, np.abs(a[0] - b[0]))
    factor = np.where(a[1] ^ b[1], -np.expm1(-gap), 1 + np.exp(-gap))
    # Beside 1 the factor would lose its digits, which 1 - (1 - exp(-x))^n needs.
    slight = np.log1p(np.where(a[1] ^ b[1], -1, 1) * np.exp(-gap))
    return larger + np.where(gap > 1, slight, np.log(factor)), np.where(a[0] > b[0], a[1], b[1])


def subtract(a: Signed, b: Signed) -> Signed:
    return add(a, negate(b))


def power(base: Signed, exponent: Floats) -> Signed:
    size, negative = base
    logs = exponent * size
    if exponent.ndim or exponent == 0:
        logs = np.where(exponent == 0, 0.0, logs)  # even 0^0 is 1
    if negative is False or (not exponent.ndim and exponent % 2 == 0):
        return logs, False
    # A negative number has only whole powers.
    logs = np.where(is_negative(base) & (exponent % 1 != 0), np.nan, logs)
    return logs, negative & (exponent % 2 == 1)


def sqrt(a: Signed) -> Signed:
    return log(a) / 2, False


def where(condition: Floats, a: Signed, b: Signed) -> Signed:
    size = np.where(condition, a[0], b[0])
    if a[1] is False and b[1] is False:
        return size, False
    return size, np.where(condition, a[1], b[1])


def maximum(a: Signed, b: Signed) -> Signed:
    return where(is_negative(subtract(a, b)) | np.isnan(b[0]), b, a)


def minimum(a: Signed, b: Signed) -> Signed:
    return where(is_negative(subtract(b, a)) | np.isnan(b[0]), b, a)


def exp(x: Floats) -> Signed:
    return x, False


def cosh(x: Floats) -> Signed:
    return np.logaddexp(x, -x) - math.log(2), False


def sinh(x: Floats) -> Signed:
    return np.abs(x) + np.log(-np.expm1(-2 * np.abs(x)) / 2), x < 0


def gamma(x: Floats) -> Signed:
    return special.lgamma(x), special.gamma_is_negative(x)


def factorial(x: Floats) -> Signed:
    return gamma(x + 1)


def choose(n: Floats, k: Floats) -> Signed:
    return special.log_choose(n, k), False
