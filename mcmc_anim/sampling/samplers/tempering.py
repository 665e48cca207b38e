"""Parallel tempering: a ladder of random walks on p^β, in which neighbours swap places.

The hot rungs, with β near 0, cross between the modes, and swaps hand their points down to the cold
rung, whose β is 1. Only its samples are kept. No power bridges a zero, so under the hot rungs p has
a floor, which slopes up to the ink and so leads them to the smallest speck.
"""

import math
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from ...common.arrays import Bools, Floats, Points, at
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..chains import run_chains
from ..facts import Ladder, NormalProposal, Ratio
from ..kernel import Kernel, Move, State
from ..tiles import Tiles
from ..trace import Request, Trace
from ..tuning import LocalKernel

FALL = 4  # of the floor's log, with each cell from the ink
GAP = 0.6  # between neighbouring rungs at most, in total variation summed along the way
NEARLY_FLAT = 0.25  # the hottest rung's total variation from a flat density
WIDEST, HOT_ACCEPTANCE, TRIAL_POINTS = 0.5, 0.25, 300
STEPS_PER_SQUARE = 0.8  # for each kept sample, times the square of the number of rungs

# Each rung of each chain is a row of numbers: x, y, log p, and log p with the floor under it.
POSITION, TRUE, FLOORED = slice(2), 2, 3


class Rungs:
    """The densities of a ladder, coldest first."""

    def __init__(self, target: Target) -> None:
        self.target, self.floor = target, _log_floor(target.pmf)
        self._walled = np.pad(self.floor, 1, constant_values=-np.inf)
        self.powers = _powers(target.pmf, self.floor)

    def rows(self, points: Points) -> Floats:
        rows = np.empty((*points.shape[:-1], 4))
        rows[..., POSITION] = points
        with np.errstate(divide="ignore"):
            np.log(self.target.density(points), out=rows[..., TRUE])
        np.maximum(rows[..., TRUE], at(self._walled, points + 1), out=rows[..., FLOORED])
        return rows

    def log_density(self, rows: Floats) -> Floats:
        """Of each rung, at the point that its row holds. The cold rung has no floor."""
        logs: Floats = self.powers * rows[..., FLOORED]
        logs[:, 0] = rows[:, 0, TRUE]
        return logs

    def draw_hot(self, count: int, rng: np.random.Generator) -> Points:
        """(count, rungs − 1, 2) draws from the hot rungs, as the grid has them."""
        grids = (np.exp(power * (self.floor - self.floor.max())) for power in self.powers[1:])
        return np.stack([Tiles(grid).draw(count, rng) for grid in grids], axis=1)


def walk(
    rungs: Rungs, rows: Floats, widths: Floats, rng: np.random.Generator
) -> tuple[Floats, Move]:
    """A Metropolis step on every rung. The move is the cold rung's."""
    here = rows[..., POSITION]
    steps = rng.standard_normal(here.shape) * widths[:, None]
    steps[..., rungs.target.dimensions :] = 0
    proposed = rungs.rows(here + steps)
    log_ratio = rungs.log_density(proposed) - rungs.log_density(rows)
    ratio, uniform = np.exp(np.minimum(log_ratio, 700)), rng.random(log_ratio.shape)
    accepted = uniform < ratio

    facts = NormalProposal(here[:, 0], float(widths[0])), Ratio(ratio[:, 0], uniform[:, 0])
    move = Move(proposed[:, 0, POSITION], accepted[:, 0], facts)
    return np.where(accepted[..., None], proposed, rows), move


def swap(rungs: Rungs, rows: Floats, first: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Offer rungs `first` and `first` + 1 each other's points, and so on in pairs up the ladder."""
    count = len(rungs.powers)
    lower, upper = slice(first, count - 1, 2), slice(first + 1, count, 2)
    partner = np.arange(count)
    partner[lower] += 1
    partner[upper] -= 1
    traded = rows.take(partner, axis=1)
    gain = rungs.log_density(traded) - rungs.log_density(rows)
    # A Metropolis test on the product of the two densities. -Exp(1) is the log of a uniform draw.
    log_ratio = gain[:, lower] + gain[:, upper]
    accepted = -rng.standard_exponential(log_ratio.shape) < log_ratio

    moved, swapped = np.zeros(gain.shape, bool), np.zeros((len(rows), count - 1), bool)
    moved[:, lower] = moved[:, upper] = swapped[:, lower] = accepted
    return np.where(moved[..., None], traded, rows), swapped


def tempering(rungs: Rungs, hot_widths: Floats, rng: np.random.Generator, width: float) -> Kernel:
    widths, powers = np.append(width, hot_widths), tuple(rungs.powers.tolist())
    # Even and odd pairs take turns, so a point keeps going up or down until a swap is refused.
    firsts = cycle(range(min(2, len(powers) - 1)))

    def step(state: State) -> tuple[State, Move]:
        rows = state.auxiliary
        if rows is None:  # the whole ladder starts where its chain does
            rows = rungs.rows(state.position[:, None].repeat(len(powers), axis=1))
        rows, move = walk(rungs, rows, widths, rng)
        rows, swapped = swap(rungs, rows, next(firsts), rng)

        facts = *move.facts, Ladder(rows[..., POSITION], powers, swapped)
        after = State(rows[:, 0, POSITION], np.exp(rows[:, 0, TRUE]), rows)
        return after, Move(move.proposal, move.accepted, facts, swapped=swapped[:, 0])

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    rungs = Rungs(target)
    local = LocalKernel(partial(tempering, rungs, _hot_widths(rungs, rng), rng))
    thin = options.thin or (1 if options.textbook else _thinning(rungs))
    return run_chains(local, target, replace(options, jump_rate=0, thin=thin), rng, request)


def _log_floor(pmf: Floats) -> Floats:
    """For each cell, the most that any cell's log p comes to, less FALL for each cell between."""
    with np.errstate(divide="ignore"):
        floor: Floats = np.log(pmf, dtype=float)
    for _ in range(4):  # carry the highest along each row, and turn the grid
        fall = FALL * np.arange(floor.shape[1])
        floor = np.rot90(np.maximum.accumulate(floor + fall, axis=1) - fall)
    return np.ascontiguousarray(floor)


def _powers(pmf: Floats, floor: Floats) -> Floats:
    """Each rung's β, at equal gaps from the target to a nearly flat density."""
    level = (4 * (floor.max() - floor)).astype(np.intp).ravel()  # cells of a level are alike
    cells = np.bincount(level)
    used, tried = np.flatnonzero(cells), 0.8 ** np.arange(60)
    shares = cells[used] * np.exp(-tried[:, None] * used / 4)
    shares = shares / shares.sum(axis=1, keepdims=True)
    shares[0] = np.bincount(level, pmf.ravel())[used]

    from_flat = np.abs(shares - cells[used] / level.size).sum(axis=1) / 2
    hottest = max(3, int((from_flat < NEARLY_FLAT).argmax()))
    gaps = np.abs(np.diff(shares[: hottest + 1], axis=0)).sum(axis=1) / 2 + 1e-6
    way = np.append(0, gaps.cumsum())
    stops = np.linspace(0, way[-1], 1 + math.ceil(way[-1] / GAP))
    powers: Floats = np.exp(np.interp(stops, way, np.log(tried[: hottest + 1])))
    return powers


def _hot_widths(rungs: Rungs, rng: np.random.Generator) -> Floats:
    """Narrow each hot rung's step until enough trial moves are accepted."""
    rows = rungs.rows(rungs.draw_hot(TRIAL_POINTS, rng))
    rows = np.concatenate([np.zeros_like(rows[:, :1]), rows], axis=1)  # the cold rung is not tried
    widths = np.full(len(rungs.powers), WIDEST * rungs.target.side)
    for _ in range(20):
        after, _move = walk(rungs, rows, widths, rng)
        too_wide = (after != rows)[:, 1:, 0].mean(axis=0) < HOT_ACCEPTANCE
        if not too_wide.any():
            break
        widths[1:][too_wide] *= 0.7
    return widths[1:]


def _thinning(rungs: Rungs) -> int:
    """A point wanders up and down the ladder, in a time that grows as the square of its length."""
    return math.ceil(STEPS_PER_SQUARE * len(rungs.powers) ** 2)
