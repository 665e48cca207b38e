"""Figures that say whether the samples came from the target."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from ..common.arrays import Floats, Ints, Points, at, pool
from ..sampling.run import Run
from ..sampling.trace import Model, Trace
from ..targets.grid import Grid
from .check import Verdict, check
from .mixing import Mixing, mixing_of

BINS = 16  # square bins along the longer side
CLEARLY_LOWER = 0.7  # one ESS, as a share of another
UPDATE_GROWTH = 1.2  # of the samples, after which a running figure is worked out again
LEAST_RUNNING = 20  # draws of each chain, before a running figure is given
CERTAIN = 1 - 1e-12  # the mass of a bin that takes every draw


@dataclass(frozen=True)
class Diagnostics:
    """A figure that does not apply is None."""

    sampler: str
    seed: int
    samples: int
    chains: int
    acceptance: float | None
    ess: float | None  # the bulk effective sample size, of x or y, whichever is worse
    ess_tail: float | None  # that of the 5% and 95% quantiles, likewise
    r_hat: float | None  # rank-normalised, folded and split, likewise
    divergences: int | None
    tv: float | None  # total variation distance from the binned samples to the target
    tv_iid: float | None  # its mean for as many independent draws
    kl: float | None = None
    problem: str | None = None  # if the run missed its target, how it did
    too_few: bool = False  # no problem was found, but the samples could show only a gross one

    @property
    def tv_ratio(self) -> float | None:
        """1 is as good as independent draws. The divisor is floored: one bin has no error."""
        if self.tv is None or self.tv_iid is None:
            return None
        return self.tv / max(self.tv_iid, 0.5 / math.sqrt(self.samples))

    def figures(self) -> dict[str, object]:
        """What --json prints."""
        left_out = {"problem", "too_few"} | ({"kl"} if self.kl is None else set())
        return {key: value for key, value in asdict(self).items() if key not in left_out}


def diagnose(runs: Sequence[Run], seed: int, verdict: Verdict | None = None) -> Diagnostics:
    """Sum up one sampler's runs: on one target, on each channel, or on each picture of a morph."""
    verdict = verdict or judge(runs)
    counts = [len(run.trace.points) for run in runs]
    tv = tv_iid = None
    if runs[0].target.known:
        tv, tv_iid = np.average([_distances(run) for run in runs], axis=0, weights=counts).tolist()

    ess = ess_tail = r_hat = None
    mixing = [_mixing(run) for run in runs]
    if all(mixing):
        ess = sum(min(axis.ess for axis in axes) for axes in mixing)
        ess_tail = sum(min(axis.ess_tail for axis in axes) for axes in mixing)
        r_hat = _worst_r_hat(axis for axes in mixing for axis in axes)

    def mean(figures: list[float | None]) -> float | None:
        return None if None in figures else float(np.average(np.array(figures), weights=counts))

    records = [run.trace.record for run in runs]
    return Diagnostics(
        runs[0].panel.label,
        seed,
        samples=sum(counts),
        chains=sum(run.trace.chains for run in runs),
        acceptance=mean([run.trace.acceptance for run in runs]),
        ess=ess,
        ess_tail=ess_tail,
        r_hat=r_hat,
        divergences=divergences(runs),
        tv=tv,
        tv_iid=tv_iid,
        kl=mean([each.kl if isinstance(each, Model) else None for each in records]),
        problem=verdict.problem,
        too_few=verdict.too_few,
    )


def judge(runs: Sequence[Run]) -> Verdict:
    """The check of one sampler's runs. It is much quicker than their figures."""
    too_few = False
    for run in runs:
        verdict = check(run.target, run.trace, run.input.axes or ("x", "y"))
        if verdict.problem and len(runs) > 1:
            return Verdict(f"in {run.input.name}, {verdict.problem}")
        if verdict.problem:
            return verdict
        too_few = too_few or verdict.too_few
    return Verdict(too_few=too_few)


def divergences(runs: Sequence[Run]) -> int | None:
    marks = [run.trace.divergent for run in runs if run.trace.divergent is not None]
    return sum(int(each.sum()) for each in marks) if marks else None


def _mixing(run: Run) -> list[Mixing]:
    trace = run.trace
    if trace.even:
        return []
    return [*mixing_of(trace.points, trace.chain).values()]


def _worst_r_hat(axes: Iterable[Mixing]) -> float | None:
    """JSON has no infinity, which is the R-hat of chains that never move."""
    worst = max(axis.r_hat for axis in axes)
    return worst if math.isfinite(worst) else None


def worse_axis(trace: Trace) -> int:
    """The one along which divergences gather; or 0, unless y has clearly the lower ESS."""
    if trace.divergent is not None and trace.divergent.any():
        lower = trace.points < np.median(trace.points[trace.divergent], axis=0)
        return int(np.abs(lower.mean(axis=0) - 0.5).argmax())
    axes = mixing_of(trace.points, trace.chain)
    if len(axes) == 2 and axes[1].ess < CLEARLY_LOWER * axes[0].ess:
        return 1
    return 0


def running_mixing(trace: Trace, counts: Iterable[int]) -> list[tuple[float | None, float | None]]:
    """The ESS and R-hat after each of the counts, brought up to date as they grow by a fifth."""
    total = len(trace.points)
    chain = trace.chain
    stops = []
    for count in counts:
        updates_left = math.ceil(math.log(total / max(count, 0.5), UPDATE_GROWTH))
        stops.append(int(total / UPDATE_GROWTH**updates_left))
    known: dict[int, tuple[float | None, float | None]] = dict.fromkeys(stops, (None, None))
    for stop in known:
        axes = mixing_of(trace.points[:stop], chain[:stop]).values()
        if axes and stop >= LEAST_RUNNING * trace.chains and not trace.even:
            known[stop] = min(axis.ess for axis in axes), _worst_r_hat(axes)
    return [known[stop] for stop in stops]


class Bins:
    """A grid's mass, and any points, in coarse squares. A last bin takes points off the grid."""

    def __init__(self, grid: Grid, across: int = BINS) -> None:
        self._grid = grid
        self.cell = math.ceil(grid.side / across)
        self.squares = pool(grid.pmf, self.cell)
        self.mass = np.append(self.squares, 0)

    def index(self, points: Points) -> Ints:
        numbers = np.arange(self.squares.size).reshape(self.squares.shape)
        bordered = np.pad(numbers, 1, constant_values=self.squares.size)
        squares = (self._grid.cells(points) / self.cell).clip(-1, self._grid.side)
        return at(bordered, squares + 1)

    def running_tv(self, points: Points, counts: Ints) -> Floats:
        """Total variation distance after each of the rising `counts` of the points."""
        index = self.index(points)
        tally = np.zeros(len(self.mass))
        distances = []
        for start, stop in zip([0, *counts], counts, strict=False):
            tally += np.bincount(index[start:stop], minlength=len(tally))
            distances.append(np.abs(tally / stop - self.mass).sum() / 2 if stop else 1)
        return np.array(distances)

    def independent_tv(self, count: int) -> float:
        """The exact mean distance, from de Moivre's mean absolute deviation of a binomial."""
        total = 0.0
        for p in self.mass[(self.mass > 0) & (self.mass < CERTAIN)].tolist():
            k = math.floor(count * p) + 1
            log_choices = math.lgamma(count + 1) - math.lgamma(k + 1) - math.lgamma(count - k + 1)
            total += k * math.exp(log_choices + k * math.log(p) + (count - k + 1) * math.log1p(-p))
        return total / count


def _distances(run: Run) -> tuple[float, float]:
    bins = Bins(run.target.grid)
    count = len(run.trace.points)
    return bins.running_tv(run.trace.points, np.array([count]))[0], bins.independent_tv(count)
