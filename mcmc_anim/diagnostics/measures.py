"""Figures that say whether the samples came from the target."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from ..common.arrays import Floats, Ints, Points, pool
from ..sampling.run import Run
from ..sampling.trace import Model, Trace
from ..target.target import Target
from .check import check
from .mixing import effective_size, r_hat, split

BINS = 16  # square bins along the longer side


@dataclass(frozen=True)
class Diagnostics:
    """A figure that does not apply is None."""

    sampler: str
    seed: int
    samples: int
    chains: int
    acceptance: float | None
    ess: float | None  # effective sample size, of x or y, whichever is worse
    r_hat: float | None  # split R-hat, likewise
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


def diagnose(runs: Sequence[Run], seed: int) -> Diagnostics:
    """Sum up one sampler's runs: on one target, on each channel, or on each picture of a morph."""
    counts = [len(run.trace.points) for run in runs]
    tv, tv_iid = np.average([_distances(run) for run in runs], axis=0, weights=counts).tolist()
    tv, tv_iid = (tv, tv_iid) if runs[0].target.known else (None, None)
    mixing = [ess_and_r_hat(run.trace) for run in runs]
    sizes = [ess for ess, _ in mixing if ess is not None]
    measurable = len(sizes) == len(runs)
    verdicts = [check(run.target, run.trace, *each) for run, each in zip(runs, mixing, strict=True)]
    problems = [
        f"in {run.input.name}, {verdict.problem}" if len(runs) > 1 else verdict.problem
        for run, verdict in zip(runs, verdicts, strict=True)
        if verdict.problem
    ]

    records = [run.trace.record for run in runs]

    def mean(figures: list[float | None]) -> float | None:
        return None if None in figures else float(np.average(np.array(figures), weights=counts))

    return Diagnostics(
        runs[0].panel.label,
        seed,
        samples=sum(counts),
        chains=sum(run.trace.chains for run in runs),
        acceptance=mean([run.trace.acceptance for run in runs]),
        ess=sum(sizes) if measurable else None,
        r_hat=max((each for _, each in mixing if each), default=None) if measurable else None,
        tv=tv,
        tv_iid=tv_iid,
        kl=mean([each.kl if isinstance(each, Model) else None for each in records]),
        problem=problems[0] if problems else None,
        too_few=not problems and any(verdict.too_few for verdict in verdicts),
    )


def ess_and_r_hat(trace: Trace) -> tuple[float | None, float | None]:
    """Each of x or y, whichever is worse."""
    both = by_chain(trace)
    axes = [split(axis) for axis in both if axis.size and np.ptp(axis)] or [split(both[0])]
    if axes[0].shape[1] < 2 or trace.even:
        return None, None
    r_hats = filter(math.isfinite, map(r_hat, axes))
    return min(map(effective_size, axes)), max(r_hats, default=None)


def worse_axis(trace: Trace) -> int:
    """0 unless y has clearly fewer effective samples than x."""
    x, y = map(split, by_chain(trace))
    return int(x.shape[1] >= 2 and np.ptp(y) > 0 and effective_size(y) < 0.7 * effective_size(x))


def running_mixing(trace: Trace, counts: Iterable[int]) -> list[tuple[float | None, float | None]]:
    """The ESS and R-hat after each of the counts, brought up to date as they grow by a fifth."""
    total, known = len(trace.points), dict[int, tuple[float | None, float | None]]()
    stops = [
        int(total / 1.2 ** math.ceil(math.log(total / max(count, 0.5), 1.2))) for count in counts
    ]
    for stop in set(stops):
        enough = stop >= 20 * trace.chains
        known[stop] = ess_and_r_hat(trace.first(stop)) if enough else (None, None)
    return [known[stop] for stop in stops]


class Bins:
    """The target, and any points, on a coarse grid of squares. A last bin takes points off it."""

    def __init__(self, target: Target, across: int = BINS) -> None:
        self.cell = math.ceil(target.side / across)
        self.grid = pool(target.pmf, self.cell)
        self.mass = np.append(self.grid, 0)

    def index(self, points: Points) -> Ints:
        rows, columns = self.grid.shape
        x, y = np.floor(points / self.cell).clip(-1, rows + columns).astype(np.intp).T
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        return np.where(inside, y * columns + x, self.grid.size)

    def running_tv(self, points: Points, counts: Ints) -> Floats:
        """Total variation distance after each of the rising `counts` of the points."""
        index, tally, distances = self.index(points), np.zeros(len(self.mass)), []
        for start, stop in zip([0, *counts], counts, strict=False):
            tally += np.bincount(index[start:stop], minlength=len(tally))
            distances.append(np.abs(tally / stop - self.mass).sum() / 2 if stop else 1)
        return np.array(distances)

    def independent_tv(self, count: int) -> float:
        """The exact mean distance, from de Moivre's mean absolute deviation of a binomial."""
        total = 0.0
        for p in self.mass[(self.mass > 0) & (self.mass < 1 - 1e-12)].tolist():
            k = math.floor(count * p) + 1
            log_choices = math.lgamma(count + 1) - math.lgamma(k + 1) - math.lgamma(count - k + 1)
            total += k * math.exp(log_choices + k * math.log(p) + (count - k + 1) * math.log1p(-p))
        return total / count


def _distances(run: Run) -> tuple[float, float]:
    bins, count = Bins(run.target), len(run.trace.points)
    return bins.running_tv(run.trace.points, np.array([count]))[0], bins.independent_tv(count)


def by_chain(trace: Trace) -> Floats:
    """Return x and y as (2, chains, draws), leaving out the last draws that some chains lack."""
    draws = int(np.bincount(trace.chain).min())
    return trace.points[: draws * trace.chains].reshape(draws, trace.chains, 2).T
