"""The gamma function and its kin, for arrays. SciPy has them too, but is slow to import."""

import math
from contextlib import suppress

import numpy as np

from .arrays import Bools, Floats

FEW = 200  # values, which are quicker one by one
SHIFT = 10  # from where Stirling's series has every digit
STIRLING = (1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


def lgamma(x: Floats) -> Floats:
    """The logarithm of |Γ(x)|."""
    flat = np.asarray(x, float).ravel()
    if flat.size <= FEW:
        with suppress(ValueError, OverflowError):  # at a pole
            return np.array([math.lgamma(each) for each in flat.tolist()]).reshape(np.shape(x))
    reflected = flat <= 0
    logs = _lgamma_of_positive(np.where(reflected, 1 - flat, flat))
    # Γ(x) Γ(1 - x) = π / sin(πx)
    sines = np.sin(np.pi * (flat[reflected] - np.rint(flat[reflected])))
    logs[reflected] = np.log(np.pi / np.abs(sines)) - logs[reflected]
    return logs.reshape(np.shape(x))


def _lgamma_of_positive(x: Floats) -> Floats:
    small = x < SHIFT
    z = np.where(small, x + SHIFT, x)
    series = np.polyval(STIRLING, 1 / (z * z)) / z
    logs: Floats = (z - 0.5) * (np.log(z) - 1) + (math.log(2 * math.pi) - 1) / 2 + series
    # Γ(x + n) = Γ(x) x (x + 1) ... (x + n - 1)
    first = x[small]
    logs[small] -= np.log(math.prod(first + step for step in range(SHIFT)))
    return logs


def gamma_is_negative(x: Floats) -> Bools:
    negative: Bools = (x < 0) & (x % 2 > 1)
    return negative


def log_choose(n: Floats, k: Floats) -> Floats:
    """There is no way to choose fewer than none, or more than all."""
    logs = lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
    ways: Floats = np.where((k < 0) | (n - k <= -1), -np.inf, logs)
    return ways


def gamma(x: Floats) -> Floats:
    size = np.exp(lgamma(x))
    size = np.where(x % 1 == 0, np.rint(size), size)
    return np.where(gamma_is_negative(x), -size, size)


def choose(n: Floats, k: Floats) -> Floats:
    ways = np.exp(log_choose(n, k))
    return np.where((n % 1 == 0) & (k % 1 == 0), np.rint(ways), ways)
