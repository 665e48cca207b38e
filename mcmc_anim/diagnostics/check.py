"""Decide whether samples came from a target, by counting them in regions of known mass."""

import math
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Field, Floats, at
from ..sampling.trace import Model, Trace
from ..target.target import Target
from .regions import all_regions, near_support, place

EVIDENCE = 16  # nats: independent draws give one region this much less than once in e¹⁶ runs
SLIGHT = 0.2  # an error under this part of a region's due is of no consequence...
SLIGHT_LIMITS = 0.004, 0.03  # ...within these shares of all the samples
ROUNDING = 0.0005  # share of the samples that may be where the target is zero
RAW_REACH, RAW_STRAYS = 2, 0.01  # a model's raw draws may have this share beyond so many cells
LEAST_EFFECTIVE = 50  # fewer effective samples show only gross errors
LEAST_REPEATS = 80  # a right chain can refuse fewer moves in a row
LONGEST_TIME = 250  # of autocorrelation that is allowed for, or a stuck chain would excuse itself
BATCHES = 32
MOST_R_HAT = 1.2
LEAST_DRAWS_FOR_R_HAT = 100  # shorter chains disagree by chance


class Verdict(NamedTuple):
    problem: str | None = None
    too_few: bool = False  # it passed, but so would many a wrong sampler


def check(target: Target, trace: Trace, ess: float | None, r_hat: float | None) -> Verdict:
    """`ess` and `r_hat` are the trace's own, or None if its chains are too short to have them."""
    count = len(trace.points)
    if not target.known:  # only the chains can be compared with each other
        return Verdict(_never_moved(target, trace) or _disagreement(trace, r_hat))
    inside = Field(target.ceiling > 0)(trace.points)
    # Draws that no chain has corrected are as far from the target as their model says it is.
    raw = trace.record if isinstance(trace.record, Model) and trace.acceptance is None else None
    time = _autocorrelation_time(target, trace, ess)
    problem = (
        _never_moved(target, trace)
        or _strays(target, trace, inside, raw)
        or _disagreement(trace, r_hat)
        or _wrong_share(target, trace, inside, time, raw)
    )
    return Verdict(problem, too_few=not problem and count / time < LEAST_EFFECTIVE)


def _divergence(share: Floats | float, due: Floats | float) -> Floats:
    """Of two coins. n tosses stray from `due` to `share` with a chance under exp(-n × this)."""
    p, q = np.clip(share, 1e-12, 1 - 1e-12), np.clip(due, 1e-12, 1 - 1e-12)
    nats: Floats = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))
    return nats


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%" if share > 1e-5 else "0%"


def _moves(trace: Trace) -> int:
    changed = trace.points[trace.chains :] != trace.points[: -trace.chains]
    return int(np.count_nonzero(changed[:, 0] | changed[:, 1]))


def _never_moved(target: Target, trace: Trace) -> str | None:
    count, first = len(trace.points), trace.points[0]
    if count - trace.chains < LEAST_REPEATS or _moves(trace):
        return None
    if -count * math.log(float(at(target.pmf, first)) + 1e-300) < EVIDENCE:
        return None  # one cell has nearly all the mass
    if trace.chains > 1:
        return f"none of the {trace.chains:,} chains ever moved"
    return f"all {count:,} samples are the same point, {place(target, first)}"


def _strays(target: Target, trace: Trace, inside: Bools, raw: Model | None) -> str | None:
    """Samples where the target is zero. No right chain goes there, so correlation is no excuse."""
    tests = [(inside, ROUNDING, "where the target is zero")]
    if raw:
        near = Field(near_support(target, RAW_REACH))(trace.points + RAW_REACH)
        tests = [
            (inside, ROUNDING - math.expm1(-raw.kl), "where the target is zero"),
            (near, RAW_STRAYS, "well outside the target"),
        ]
    for good, allowed, where in tests:
        share = 1 - np.count_nonzero(good) / len(good)
        if share > allowed and len(good) * _divergence(share, allowed) > EVIDENCE:
            example = place(target, trace.points[good.argmin()])
            return f"{_percent(share)} of the samples are {where}, as at {example}"
    return None


def _disagreement(trace: Trace, r_hat: float | None) -> str | None:
    draws = len(trace.points) // trace.chains
    if trace.chains == 1 or draws < LEAST_DRAWS_FOR_R_HAT or not r_hat:
        return None
    # Slow chains that are right differ too, and by more if they are few or seldom move.
    chance = LONGEST_TIME * (trace.chains / 2 + 4) / max(_moves(trace), 1)
    if r_hat**2 > MOST_R_HAT**2 + chance:
        return f"the chains disagree, with an R-hat of {r_hat:.2f}"
    return None


def _autocorrelation_time(target: Target, trace: Trace, ess: float | None) -> float:
    """How many samples are worth one independent draw, as far as x and y can tell."""
    count = len(trace.points)
    times = [1, count / (ess or count)]
    if count > trace.chains:
        # A short chain cannot know what it has not seen, but its steps show how long it would take
        # to cross the target: (1 + ρ) / (1 - ρ), with ρ taken against the target's own variance.
        for axis, values in enumerate(trace.points.T):
            mass = target.pmf.sum(axis=axis)
            positions = np.arange(len(mass))
            variance = mass @ (positions - mass @ positions) ** 2
            steps = values[trace.chains :] - values[: -trace.chains]
            times.append(4 * variance / (np.square(steps).mean() + 1e-12) - 1)
    return _capped(max(times), trace)


def _capped(time: float, trace: Trace) -> float:
    count = len(trace.points)
    return min(time, math.ceil(count / trace.chains), LONGEST_TIME, max(count / 20, 50))


def _time_in(held: Bools, trace: Trace) -> float:
    """The autocorrelation time of being in one region, by batch means."""
    each = math.ceil(BATCHES / trace.chains)
    length = len(held) // (trace.chains * each)
    if length < 2 or held.all() or not held.any():
        return 1
    means = held[: each * length * trace.chains].reshape(each, length, trace.chains).mean(axis=1)
    return _capped(float(length * means.var(ddof=1) / held.var()), trace)


def _wrong_share(
    target: Target, trace: Trace, inside: Bools, time: float, raw: Model | None
) -> str | None:
    """Name the region whose share of the samples is surest to be wrong, if any is."""
    points = trace.points if inside.all() else trace.points[inside]
    if not (count := len(points)):
        return None
    x, y = points.astype(np.intp).T
    cells = y.clip(0, target.height - 1) * target.width + x.clip(0, target.width - 1)
    problem, strongest = None, float(EVIDENCE)
    for regions in all_regions(target, cells):
        if regions.nested and trace.even:
            continue  # a centroid lies half a spacing inside any edge, as it should
        due = regions.totals(regions.mass)
        share = regions.totals(np.bincount(regions.bin, minlength=len(due))) / count
        error = np.abs(share - due)
        suspects = np.flatnonzero(
            error > np.clip(SLIGHT * np.minimum(due, 1 - due), *SLIGHT_LIMITS)
        )
        if raw:
            suspects = suspects[_divergence(due[suspects], share[suspects]) > 2 * raw.kl]
        independent = count * _divergence(share[suspects], due[suspects])
        at_most = independent / time
        if regions.nested and count / time > 2 * LEAST_EFFECTIVE:
            # Chains enter and leave these regions faster than they cross the target, so the
            # region's own time counts, once the error is more than an unvisited piece explains.
            at_most = np.maximum(at_most, 1.5 * count * error[suspects] / time)
        # Of a region and its complement, which are equally sure, the smaller says more.
        for index in np.argsort(-at_most * (1 - due[suspects] / 100)):
            if at_most[index] <= strongest:
                break
            region = suspects[index]
            nats = min(at_most[index], independent[index] / _time_in(regions.holds(region), trace))
            if nats > strongest:
                got = _percent(share[region]) if share[region] else "none"
                strongest = 2 * nats  # a later, less plain kind must be much surer
                problem = (
                    f"{regions.name(region)} has {got} of the samples, "
                    f"and should have {_percent(due[region])}"
                )
    return problem
