"""Decide whether chains have mixed, from their draws alone, and name the cause if they have not."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from .mixing import NO_VARIANCE, Halves, Mixing, mixing_of

MOST_R_HAT = 1.1  # for long chains; short ones differ more by chance
ERRORS = 6  # standard errors by which half a chain must stand apart from all the rest...
APART = 0.3  # ...and deviations, below which that is of no consequence
MISSED_MOVES = 40  # that a chain must have missed, at the others' rate, to count as frozen
LEAST_REPEATS = 80  # a right chain can refuse fewer moves in a row
CHANCE = 8  # times their usual excess of R-hat², that two healthy halves may add by chance


class Chains(NamedTuple):
    values: Floats  # (samples, dimensions), with each chain's in the order drawn
    chain: Ints
    names: Sequence[str]  # of the dimensions
    usual_time: float  # of autocorrelation, which a healthy run of this kind may have


class Convergence(NamedTuple):
    problem: str | None
    ess: float | None  # the smallest bulk ESS


def convergence(chains: Chains) -> Convergence:
    mixing = mixing_of(chains.values, chains.chain)
    ess = min((each.ess for each in mixing.values()), default=None)
    if frozen := _frozen(chains):
        return Convergence(frozen, ess)
    for axis in sorted(mixing, key=lambda axis: -mixing[axis].r_hat):
        if problem := _disagreement(mixing[axis], chains.names[axis], chains.usual_time):
            return Convergence(problem, ess)
    return Convergence(None, ess)


def _frozen(chains: Chains) -> str | None:
    order = np.argsort(chains.chain, kind="stable")
    chain = chains.chain[order]
    values = chains.values[order]
    steps = np.bincount(chain) - 1
    changed = (values[1:] != values[:-1]) & (chain[1:] == chain[:-1])[:, None]
    if not changed.any() and steps.sum() >= LEAST_REPEATS:
        if len(steps) > 1:
            return f"none of the {len(steps):,} chains ever moved"
        point = ", ".join(f"{each:.4g}" for each in values[0])
        return f"all {len(values):,} samples are the same point, ({point})"
    for name, moved in zip(chains.names, changed.T, strict=True):
        moves = np.bincount(chain[1:], moved, len(steps))
        rate = moves.sum() / max(steps[moves > 0].sum(), 1)
        frozen = np.flatnonzero((moves == 0) & (rate * steps >= MISSED_MOVES))
        if len(frozen):
            return f"{_chain(int(frozen[0]), len(steps))} is frozen: its {name} never moved"
    return None


def _disagreement(mixing: Mixing, name: str, usual_time: float) -> str | None:
    for halves, aspect in ((mixing.bulk, name), (mixing.folded, f"the spread of {name}")):
        odd = _odd_half(halves, usual_time)
        if odd is None and halves.r_hat <= _most_r_hat(halves, usual_time):
            continue
        figure = f"with an R-hat of {mixing.r_hat:.2f}"
        if _drifts(halves):
            return f"{aspect} drifts from the first half of the draws to the second, {figure}"
        if odd is not None and len(mixing.chains) > 2:
            furthest = _chain(int(mixing.chains[odd // 2]), int(mixing.chains[-1]) + 1)
            return f"the chains disagree on {aspect}, {figure}; {furthest} is furthest off"
        return f"the chains disagree on {aspect}, {figure}"
    return None


def _most_r_hat(halves: Halves, usual_time: float) -> float:
    """Healthy halves add time / length to R-hat² on average, and more by chance if they are few."""
    usual = usual_time / halves.lengths.mean()
    return math.sqrt(MOST_R_HAT**2 + usual * (1 + CHANCE / (len(halves.lengths) - 1)))


def _odd_half(halves: Halves, usual_time: float) -> int | None:
    """The half that stands apart, if any. One stray chain among many hardly raises R-hat."""
    lengths = halves.lengths
    others = len(halves.values) - halves.lengths
    rest = (halves.values.sum() - lengths * halves.means) / others
    gaps = np.abs(halves.means - rest)
    time = max(halves.time_within, usual_time)
    errors = gaps / np.sqrt(halves.pooled * time * (1 / lengths + 1 / others) + NO_VARIANCE)
    odd = np.where(gaps > APART, errors, 0)
    return int(odd.argmax()) if odd.max() > ERRORS else None


def _drifts(halves: Halves) -> bool:
    """Whether the halves differ mostly by a change that all the chains share."""
    first, second = halves.means.reshape(-1, 2).T
    shared = np.mean(second - first) / 2
    return bool(shared**2 > halves.means.var() / 2)


def _chain(index: int, count: int) -> str:
    """Programs number their chains from 0 or from 1, so this says where it stands."""
    number = index + 1
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    if number % 100 in (11, 12, 13):
        suffix = "th"
    return f"the {number}{suffix} of the {count:,} chains"
