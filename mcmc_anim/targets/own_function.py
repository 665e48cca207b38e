"""A user's Python function, made to work on arrays whether or not it was written for them."""

import itertools
import math
import tracemalloc
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..common.arrays import Floats
from ..errors import UsageError
from ..options.formula import Range, for_each_variable

# Where a function is tried: at these numbers, or at these shares of a finite range.
PLACES = (0.37, 0.81, 0.052, 1.6, 4.3, 27.1, 113.7, 2718.3, -0.29, -1.4, -6.2, -83.9)
SHARES = (0.11, 0.34, 0.53, 0.72, 0.94)
TRIAL_SIZES = (7, 11)  # of arrays: the user's data may be as long as one of them, but not as both
MOST_BYTES = 64_000_000  # that one call may take
MOST_POINTS = 16_384  # in one call
RECHECKED_FROM = 1000  # points in a call, beside which one more call costs nothing
UNDEFINED = (ValueError, ArithmeticError)  # as from math.log(-1) and math.exp(1000)
AGREEMENT = 1e-9  # relative, between values from an array and from single numbers


class OwnFunction:
    """Takes arrays that broadcast together, and gives NaN where the function is undefined."""

    def __init__(
        self,
        function: Callable[..., Any],
        title: str,
        names: Sequence[str],
        ranges: Range | None,
        discrete: bool,
    ) -> None:
        self._function = function
        self._title = title
        self._names = names
        self._ranges = for_each_variable(ranges, len(names))
        self._lows, self._highs = np.transpose(self._ranges)
        self._takes_ints = False
        self._most_points = MOST_POINTS
        points = np.array([*itertools.product(*(_places(*ends) for ends in self._ranges))])
        if discrete:
            points = np.rint(points)
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            if discrete:
                self._takes_ints = self._needs_ints(points)
            singly = self._first_values(points)
            self.vectorised = not self._takes_ints and self._agrees_on_arrays(points, singly)

    def __call__(self, *values: Floats) -> Floats:
        shape = np.broadcast(*values).shape
        points = np.empty((*shape, len(values)))
        for axis, each in enumerate(values):
            points[..., axis] = each
        points = points.reshape(-1, len(values))
        # Samplers propose points beyond the range, where a function such as a table may fail.
        within = np.flatnonzero(((points >= self._lows) & (points <= self._highs)).all(axis=1))
        results = np.full(len(points), np.nan)
        with warnings.catch_warnings(action="ignore"):
            for start in range(0, len(within), self._most_points):
                batch = within[start : start + self._most_points]
                results[batch] = self._at_batch(points[batch])
        return results.reshape(shape)

    def _at_batch(self, points: Floats) -> Floats:
        results = self._together(points) if self.vectorised else None
        if results is not None and len(points) >= RECHECKED_FROM:
            # The first trials may all have missed the mass.
            best = np.argmax(np.nan_to_num(results, nan=-np.inf))
            if not _agree(results[best], self._singly(points[[best]])):
                self.vectorised = False
                results = None
        return self._singly(points) if results is None else results

    def _together(self, points: Floats) -> Floats | None:
        try:
            results = np.asarray(self._function(*points.T.copy()))
        except Exception:  # single points will show whether the function is at fault
            return None
        if results.shape != (len(points),) or results.dtype.kind not in "buif":
            return None
        return results.astype(float)

    def _singly(self, points: Floats) -> Floats:
        results = np.full(len(points), np.nan)
        for index, point in enumerate(points):
            try:
                results[index] = self._at(point)
            except UNDEFINED:
                continue
        return results

    def _at(self, point: Floats) -> float:
        arguments = list(point)
        if self._takes_ints:
            low, high = self._ranges[0]
            if not low <= point[0] <= high:
                return math.nan
            arguments = [round(point[0])]
        try:
            result = self._function(*arguments)
        except UNDEFINED:
            raise
        except Exception as error:
            raise UsageError(self._failure(error, point)) from error
        if isinstance(result, float | int):
            return float(result)
        array = np.asarray(result)
        if array.size == 1 and array.dtype.kind == "c" and array.imag:  # a root of a negative
            return math.nan
        if array.size != 1 or array.dtype.kind not in "buif":
            raise UsageError(f"{self._title} must give one real number for each point")
        return float(array.item())

    def _first_values(self, points: Floats) -> Floats:
        results = self._singly(points)
        if np.isnan(results).all():
            try:
                self._at(points[0])
            except UNDEFINED as error:
                advice = "it failed at every point that was tried, so mend it or give range="
                raise UsageError(f"{self._failure(error, points[0])}; {advice}") from error
        return results

    def _needs_ints(self, points: Floats) -> bool:
        """As math.factorial(k) and table[k] do. A huge int would take for ever to work with."""
        try:
            self._singly(points)
        except UsageError as error:
            if not isinstance(error.__cause__, TypeError | IndexError):
                raise
            if not np.isfinite(self._ranges).all():
                raise UsageError(f"{error}; if it needs an int, give range= both ends") from error
            return True
        return False

    def _agrees_on_arrays(self, points: Floats, singly: Floats) -> bool:
        """A likelihood that ends in .sum() may give wrong numbers for arrays, and no error."""
        telling_first = np.argsort(~np.isfinite(singly) | (singly == 0), kind="stable")
        for size in TRIAL_SIZES:
            chosen = np.resize(telling_first, size)
            results, used = _with_peak_bytes(self._together, points[chosen])
            if results is None or not _agree(results, singly[chosen]):
                return False
        # Each point may be set against all of the user's data.
        self._most_points = int(np.clip(MOST_BYTES * size / max(used, 1), 1, MOST_POINTS))
        return True

    def _failure(self, error: Exception, point: Floats) -> str:
        where = ", ".join(map("{} = {:.4g}".format, self._names, point, strict=True))
        cause = " ".join(str(error).split())
        return f"{self._title} raised {type(error).__name__} at {where}: {cause}"


def _places(low: float, high: float) -> list[float]:
    if math.isfinite(high - low):
        return [low + share * (high - low) for share in SHARES]
    if math.isfinite(low):
        return [low + abs(place) for place in PLACES]
    if math.isfinite(high):
        return [high - abs(place) for place in PLACES]
    return list(PLACES)


def _agree(together: Floats, singly: Floats) -> bool:
    both_undefined = ~np.isfinite(together) & np.isnan(singly)
    return bool((np.isclose(together, singly, rtol=AGREEMENT, atol=0) | both_undefined).all())


def _with_peak_bytes(function: Callable[[Floats], Any], points: Floats) -> tuple[Any, int]:
    if tracemalloc.is_tracing():  # the user's own measurement is left alone
        return function(points), 0
    tracemalloc.start()
    try:
        return function(points), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
