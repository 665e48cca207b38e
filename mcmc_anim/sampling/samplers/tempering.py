"""Parallel tempering: a ladder of random walks on p^β, in which neighbours swap places.

The hot rungs, with β near 0, cross between the modes, and swaps hand their points down to the cold
rung, whose β is 1. Only its samples are kept. No power bridges a zero, so under the hot rungs p has
a floor, which slopes up to the ink and so leads them to the smallest speck.

The whole ladder walks in the cells of the target's grid. The hot rungs stay within it, since p^β
may have no finite mass beyond.
"""

import math
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from ...common.arrays import Bools, Floats, Points, at
from ...options.stages import SamplingOptions
from ...targets.grid import Grid
from ...targets.target import Target
from ..chains import run_chains
from ..facts import Ladder, NormalProposal, Ratio
from ..kernel import Kernel, Move, State, verdict
from ..tiles import Tiles
from ..trace import Request, Trace
from ..tuning import LocalKernel

FALL = 4  # of the floor's log, with each cell from the ink
GAP = 0.6  # between neighbouring rungs at most, in total variation summed along the way
NEARLY_FLAT = 0.25  # the hottest rung's total variation from a flat density
TRIED_POWERS = 0.8 ** np.arange(60)
LEVELS_PER_NAT = 4  # of log p; the cells of one level count as alike
WIDEST, NARROWING, MOST_NARROWINGS = 0.5, 0.7, 20  # of a hot rung's step, from a share of the side
HOT_ACCEPTANCE, TRIAL_POINTS = 0.25, 300
STEPS_PER_SQUARE = 0.8  # for each kept sample, times the square of the number of rungs
SHORT_RUN = 3000  # samples; fewer are thinned more, so that they mix

# Each rung of each chain is a row of numbers: its place, log p, and log p with the floor under it.
PLACE, TRUE, FLOORED = slice(-2), -2, -1


class Rungs:
    """The densities of a ladder, coldest first."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.floor = _log_floor(target.grid.pmf)
        self._walled = np.pad(self.floor, 1, constant_values=-np.inf)
        self.powers = _powers(target.grid.pmf, self.floor)

    def rows(self, cells: Points) -> Floats:
        true = self.target.log_density_in_cells(cells)
        floor = at(self._walled, cells + 1)
        floored = np.where(np.isneginf(floor), floor, np.maximum(true, floor))
        return np.concatenate([cells, true[..., None], floored[..., None]], axis=-1)

    def log_density(self, rows: Floats) -> Floats:
        """Of each rung, at the point that its row holds. The cold rung has no floor."""
        logs: Floats = self.powers * rows[..., FLOORED]
        logs[:, 0] = rows[:, 0, TRUE]
        return logs

    def draw(self, count: int, rng: np.random.Generator) -> Points:
        """(count, rungs, dimensions) draws from the rungs, as the grid has them."""
        pmf = self.target.grid.pmf
        hot = [np.exp(power * (self.floor - self.floor.max())) for power in self.powers[1:]]
        return np.stack([Tiles(Grid(pmf), each).draw(count, rng) for each in (pmf, *hot)], axis=1)


def walk(
    rungs: Rungs, rows: Floats, widths: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats, Ratio]:
    """A Metropolis step on every rung. Return the rows after it, the proposals and the verdicts."""
    here = rows[..., PLACE]
    proposed = rungs.rows(here + widths[:, None] * rng.standard_normal(here.shape))
    ratio = verdict(rungs.log_density(proposed) - rungs.log_density(rows), rng)
    return np.where(ratio.accepted[..., None], proposed, rows), proposed, ratio


def swap(rungs: Rungs, rows: Floats, first: int, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """Offer rungs `first` and `first` + 1 each other's points, and so on in pairs up the ladder."""
    count = len(rungs.powers)
    lower = slice(first, count - 1, 2)
    upper = slice(first + 1, count, 2)
    partner = np.arange(count)
    partner[lower] += 1
    partner[upper] -= 1
    traded = rows.take(partner, axis=1)
    gain = rungs.log_density(traded) - rungs.log_density(rows)
    accepted = verdict(gain[:, lower] + gain[:, upper], rng).accepted

    moved = np.zeros(gain.shape, bool)
    swapped = np.zeros((len(rows), count - 1), bool)
    moved[:, lower] = moved[:, upper] = swapped[:, lower] = accepted
    return np.where(moved[..., None], traded, rows), swapped


def tempering(rungs: Rungs, hot_widths: Floats, rng: np.random.Generator, width: Floats) -> Kernel:
    grid = rungs.target.grid
    powers = tuple(rungs.powers.tolist())
    widths = np.append(np.abs(width / grid.cell_size).mean(), hot_widths)
    deviations = tuple(np.abs(widths[0] * grid.cell_size))
    # Even and odd pairs take turns, so a point keeps going up or down until a swap is refused.
    firsts = cycle(range(min(2, len(powers) - 1)))

    def step(state: State) -> tuple[State, Move]:
        rows = state.auxiliary
        if rows is None:  # the whole ladder starts where its chain does
            rows = rungs.rows(grid.cells(state.position)[:, None].repeat(len(powers), axis=1))
        rows, proposed, ratios = walk(rungs, rows, widths, rng)
        rows, swapped = swap(rungs, rows, next(firsts), rng)

        # The move is the cold rung's.
        positions = grid.coordinates(rows[..., PLACE])
        after = State(positions[:, 0], rows[:, 0, TRUE] - grid.log_volume(rows[:, 0, PLACE]), rows)
        ratio = Ratio(ratios.log_ratio[:, 0], ratios.log_uniform[:, 0], ratios.accepted[:, 0])
        facts = (
            NormalProposal(state.position, deviations),
            ratio,
            Ladder(positions, powers, swapped),
        )
        proposal = grid.coordinates(proposed[:, 0, PLACE])
        return after, Move("Normal step", proposal, ratio.accepted, facts, swapped=swapped[:, 0])

    return step


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    rungs = Rungs(target)
    local = LocalKernel(partial(tempering, rungs, _hot_widths(rungs, rng), rng))
    thin = options.thin or _thinning(rungs, options)
    return run_chains(local, target, replace(options, jump_rate=0, thin=thin), rng, request)


def _log_floor(pmf: Floats) -> Floats:
    """For each cell, the most that any cell's log p comes to, less FALL for each cell between."""
    floor: Floats = np.log(pmf, dtype=float)
    for axis in range(pmf.ndim):
        along = np.moveaxis(floor, axis, -1)
        fall = FALL * np.arange(along.shape[-1])
        for way in (along, along[..., ::-1]):
            way[...] = np.maximum.accumulate(way + fall, axis=-1) - fall
    return floor


def _powers(pmf: Floats, floor: Floats) -> Floats:
    """Each rung's β, at equal gaps from the target to a nearly flat density."""
    level = (LEVELS_PER_NAT * (floor.max() - floor)).astype(np.intp).ravel()
    cells = np.bincount(level)
    used = np.flatnonzero(cells)
    shares = cells[used] * np.exp(-TRIED_POWERS[:, None] * used / LEVELS_PER_NAT)
    shares = shares / shares.sum(axis=1, keepdims=True)
    shares[0] = np.bincount(level, pmf.ravel())[used]

    from_flat = np.abs(shares - cells[used] / level.size).sum(axis=1) / 2
    hottest = max(3, int((from_flat < NEARLY_FLAT).argmax()))
    gaps = np.abs(np.diff(shares[: hottest + 1], axis=0)).sum(axis=1) / 2
    way = np.append(0, (gaps + 1e-6).cumsum())  # it must rise, even on a flat target
    stops = np.linspace(0, way[-1], 1 + math.ceil(way[-1] / GAP))
    powers: Floats = np.exp(np.interp(stops, way, np.log(TRIED_POWERS[: hottest + 1])))
    return powers


def _hot_widths(rungs: Rungs, rng: np.random.Generator) -> Floats:
    """Narrow each hot rung's step until enough trial moves are accepted."""
    rows = rungs.rows(rungs.draw(TRIAL_POINTS, rng))
    widths = np.full(len(rungs.powers), WIDEST * rungs.target.grid.side)
    for _ in range(MOST_NARROWINGS):
        _rows, _proposed, ratio = walk(rungs, rows, widths, rng)
        too_wide = ratio.accepted[:, 1:].mean(axis=0) < HOT_ACCEPTANCE
        if not too_wide.any():
            break
        widths[1:][too_wide] *= NARROWING
    return widths[1:]


def _thinning(rungs: Rungs, options: SamplingOptions) -> int:
    """A point wanders up and down the ladder, in a time that grows as the square of its length."""
    if options.textbook:
        return 1
    steps = math.ceil(STEPS_PER_SQUARE * len(rungs.powers) ** 2)
    return 2 * steps if options.samples < SHORT_RUN else steps
