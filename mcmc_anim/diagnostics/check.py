"""Decide whether a run has mixed, and whether regions of known mass have their shares of it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Field, Floats, Points, cell_index
from ..sampling.trace import Imported, Model, Trace
from ..targets.grid import Grid
from ..targets.target import Target
from .convergence import Chains, Convergence, convergence
from .regions import Regions, all_regions, near_support, place

EVIDENCE = 16  # nats: independent draws give one region this much less than once in e¹⁶ runs
SLIGHT = 0.2  # an error under this part of a region's due is of no consequence...
SLIGHT_LIMITS = 0.004, 0.03  # ...within these shares of all the samples
GROSS = 0.28  # share of the mass in unvisited regions...
LARGE_REGION = 0.05  # ...and in each of them
LEAST_FOR_GROSS = 200  # samples
ROUNDING = 0.0005  # share of the samples that may be where the target is zero
OFF_THE_GRID = 0.01  # likewise for the parts of a heavy tail that a formula's grid lacks
HEAVY_TAIL = 1e-4  # a sample's density, times the size of the plot if it were stretched out to it
RAW_STRAYS = 0.01  # share of a model's raw draws that may lie...
RAW_REACH = 2  # ...beyond so many cells from the target
LEAST_EFFECTIVE = 50  # fewer effective samples show only gross errors...
SHORT_RUN = 1000  # ...and only a run of under so many samples is excused for that
LONGEST_TIME = 250  # of autocorrelation that is allowed for, or a stuck chain would excuse itself
BATCHES = 32
FAR = 1e6  # cells; a sample beyond counts as this far
TINY = 1e-12  # stands in for zero under a logarithm or a division
LEAST_SHOWN = 1e-5  # a smaller share is written as 0%
FEWEST_ALLOWED = 20  # effective samples, below which no more correlation is allowed for...
ALWAYS_ALLOWED = 50  # ...unless its time is under this
UNEXPLAINED = 1.5  # nats for each effective sample by which a nested region is off
TIE_BREAK = 100  # a region's evidence is ranked lower by its due over this


class Screening(NamedTuple):
    samples: int  # ranks need a sort, so a larger run is first judged on an even subset
    usual_time: float  # of autocorrelation


# A default chain stays on one piece of a logo for several samples. Draws get no such allowance.
SAMPLED = Screening(6000, 20)
IMPORTED = Screening(400_000, 2)
LEAST_SCREENED = 40  # draws of each chain


class Verdict(NamedTuple):
    problem: str | None = None
    too_few: bool = False  # it passed, but so would many a wrong sampler


def check(target: Target, trace: Trace, names: Sequence[str] = ("x", "y")) -> Verdict:
    count = len(trace.points)
    unmixed, time = _mixing(trace, names[: target.dimensions])
    if not target.known:  # only the chains can be compared with each other
        return _by_mixing(unmixed, count, time)

    grid = target.grid
    in_cells = replace(trace, points=grid.cells(trace.points).clip(-FAR, FAR))
    inside = Field(grid.ceiling > 0)(in_cells.points)
    # Draws that no chain has corrected are as far from the target as their model says it is.
    raw = trace.record if isinstance(trace.record, Model) and trace.acceptance is None else None
    time = min(max(time, _crossing_time(grid, in_cells)), math.ceil(count / trace.chains))
    wrong = _strays(target, trace.points, in_cells, inside, raw)
    wrong = wrong or _wrong_share(grid, in_cells, inside, _capped(time, trace), raw)
    verdict = _by_mixing(unmixed, count, time)
    if wrong:
        return Verdict(f"{wrong}; {unmixed}" if unmixed else wrong)
    # Bare points may come in any order, such as row by row, if they pass as independent ones.
    bare = trace.chains == 1 and trace.walked is None
    if verdict.problem and bare and not _wrong_share(grid, in_cells, inside, None, raw):
        return Verdict()
    return verdict


def _by_mixing(unmixed: str | None, count: int, time: float) -> Verdict:
    if unmixed:
        return Verdict(unmixed)
    if count / time >= LEAST_EFFECTIVE:
        return Verdict()
    if count < SHORT_RUN:
        return Verdict(too_few=True)
    worth = f"its {count:,} samples are worth only {count / time:.0f} independent ones"
    return Verdict(f"it has not mixed: {worth}")


def _mixing(trace: Trace, names: Sequence[str]) -> tuple[str | None, float]:
    """What is wrong with the chains, if anything, and their autocorrelation time."""
    count = len(trace.points)
    screening = IMPORTED if isinstance(trace.record, Imported) else SAMPLED
    if trace.even or trace.chains == count:
        return None, 1

    def judge(stride: int) -> Convergence:
        kept = np.flatnonzero(trace.draw % stride == 0)
        time = max(screening.usual_time / stride, IMPORTED.usual_time)
        return convergence(Chains(trace.points[kept], trace.chain[kept], names, time))

    stride = max(1, count // max(screening.samples, LEAST_SCREENED * trace.chains))
    problem, ess = judge(stride)
    if problem and stride > 1:
        stride = 1
        problem, ess = judge(stride)
    time = count / (ess or count)
    # A subset that is nearly independent shows only that the time is under its stride.
    return problem, time if time > 2 * stride or stride == 1 else 1


def _divergence(share: Floats | float, due: Floats | float) -> Floats:
    """Of two coins. n tosses stray from `due` to `share` with a chance under exp(-n × this)."""
    p = np.clip(share, TINY, 1 - TINY)
    q = np.clip(due, TINY, 1 - TINY)
    nats: Floats = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))
    return nats


def _percent(share: float) -> str:
    if share >= 0.1:
        return f"{share:.0%}"
    return f"{100 * share:.2g}%" if share > LEAST_SHOWN else "0%"


def _strays(
    target: Target, points: Points, trace: Trace, inside: Bools, raw: Model | None
) -> str | None:
    """Samples where the target is zero. No right chain goes there, so correlation is no excuse."""
    grid = target.grid
    zero = "where the target is zero"
    tests = [(inside, ROUNDING, zero)]
    if target.smooth:  # a formula's grid leaves out its far tails
        zero += " or all but zero"
        possible = inside.copy()
        possible[~inside] = _in_a_heavy_tail(target, points[~inside])
        tests = [(possible, ROUNDING, zero), (inside, OFF_THE_GRID, "far out in the tails")]
    if raw:
        near = Field(near_support(grid, RAW_REACH))(trace.points + RAW_REACH)
        tests = [
            (inside, ROUNDING - math.expm1(-raw.kl), zero),
            (near, RAW_STRAYS, "well outside the target"),
        ]
    for good, allowed, where in tests:
        share = 1 - np.count_nonzero(good) / len(good)
        if share > allowed and len(good) * _divergence(share, allowed) > EVIDENCE:
            example = place(grid, trace.points[good.argmin()])
            return f"{_percent(share)} of the samples are {where}, as at {example}"
    return None


def _in_a_heavy_tail(target: Target, points: Points) -> Bools:
    """Whether the formula is dense enough at each point for so far a place to be reached."""
    if not len(points):  # a user's function may not take an empty array
        return np.zeros(0, bool)
    middle = target.bins.coordinates(target.bins.extent / 2)
    stretch = 1 + (np.abs(points - middle) / target.scale).max(axis=1)
    log_volumes = np.log(stretch) + np.log(target.scale).sum()
    heavy: Bools = target.log_density(points) + log_volumes > math.log(HEAVY_TAIL)
    return heavy


def _crossing_time(grid: Grid, trace: Trace) -> float:
    """A short chain cannot know what it has not seen, but its steps show how slow it is.

    This is (1 + ρ) / (1 − ρ), with ρ taken against the target's own variance.
    """
    times = [1.0]
    if len(trace.points) > trace.chains:
        for axis, values in enumerate(trace.points.T):
            mass = np.atleast_2d(grid.pmf).sum(axis=axis)
            positions = np.arange(len(mass))
            variance = mass @ (positions - mass @ positions) ** 2
            steps = values[trace.chains :] - values[: -trace.chains]
            times.append(4 * variance / (np.square(steps).mean() + TINY) - 1)
    return max(times)


def _capped(time: float, trace: Trace) -> float:
    count = len(trace.points)
    allowed = max(count / FEWEST_ALLOWED, ALWAYS_ALLOWED)
    return min(time, math.ceil(count / trace.chains), LONGEST_TIME, allowed)


def _time_in(held: Bools, trace: Trace) -> float:
    """The autocorrelation time of being in one region, by batch means."""
    each = math.ceil(BATCHES / trace.chains)
    length = len(held) // (trace.chains * each)
    if length < 2 or held.all() or not held.any():
        return 1
    means = held[: each * length * trace.chains].reshape(each, length, trace.chains).mean(axis=1)
    return _capped(float(length * means.var(ddof=1) / held.var()), trace)


def _wrong_share(
    grid: Grid, trace: Trace, inside: Bools, time: float | None, raw: Model | None
) -> str | None:
    """Name the region whose share of the samples is surest to be wrong, if any is.

    With no `time`, the samples get no allowance for correlation.
    """
    points = trace.points if inside.all() else trace.points[inside]
    if not (count := len(points)):
        return None
    cells = cell_index(grid.pmf.shape, points)
    problem = None
    strongest = float(EVIDENCE)
    for regions in all_regions(grid, cells):
        if regions.nested and trace.even:
            continue  # a centroid lies half a spacing inside any edge, as it should
        due = regions.totals(regions.mass)
        share = regions.totals(np.bincount(regions.bin, minlength=len(due))) / count
        if count >= LEAST_FOR_GROSS and not problem:
            problem = _unvisited(regions, share, due)
        error = np.abs(share - due)
        suspects = np.flatnonzero(
            error > np.clip(SLIGHT * np.minimum(due, 1 - due), *SLIGHT_LIMITS)
        )
        if raw:
            suspects = suspects[_divergence(due[suspects], share[suspects]) > 2 * raw.kl]
        independent = count * _divergence(share[suspects], due[suspects])
        at_most = independent / (time or 1)
        if time and regions.nested and count / time > 2 * LEAST_EFFECTIVE:
            # Chains enter and leave these regions faster than they cross the target, so the
            # region's own time counts, once the error is more than an unvisited piece explains.
            at_most = np.maximum(at_most, UNEXPLAINED * count * error[suspects] / time)
        # Of a region and its complement, which are equally sure, the smaller says more.
        for index in np.argsort(-at_most * (1 - due[suspects] / TIE_BREAK)):
            if at_most[index] <= strongest:
                break
            region = suspects[index]
            nats = at_most[index]
            if time:
                nats = min(nats, independent[index] / _time_in(regions.holds(region), trace))
            if nats > strongest:
                strongest = 2 * nats  # a later, less plain kind must be much surer
                problem = _share_in(regions.name(region), share[region], due[region])
    return problem


def _unvisited(regions: Regions, share: Floats, due: Floats) -> str | None:
    """A gross error, which no slowness excuses."""
    missed = np.where((share == 0) & (due > LARGE_REGION), due, 0)
    if regions.nested or missed.sum() < GROSS:
        return None
    return _share_in(regions.name(int(missed.argmax())), 0, missed.max())


def _share_in(region: str, share: float, due: float) -> str:
    got = _percent(share) if share else "none"
    return f"{region} has {got} of the samples, and should have {_percent(due)}"
