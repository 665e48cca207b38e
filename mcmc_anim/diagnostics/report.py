"""One page of diagnostics, with a block of six plots for each run."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from ..common.arrays import Floats
from ..common.global_state import global_state_lock
from ..options.kinds import flag
from ..options.tables import SIGNATURE
from ..sampling.run import Run
from ..sampling.trace import Walk
from .measures import Bins, by_chain, diagnose
from .mixing import autocorrelation, split

STYLE = {
    "text.parse_math": False,  # a file name with dollars in it stays as it is
    "svg.fonttype": "none",
    "svg.hashsalt": SIGNATURE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
}
METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": SIGNATURE},
    "svg": {"Creator": SIGNATURE, "Date": None},
    "pdf": {"Creator": SIGNATURE, "CreationDate": None},
}
TITLES = "Target", "Samples", "Difference: samples minus expected"
MOST_POINTS, MOST_DRAWS, MOST_CHAINS = 30_000, 300, 4


def write_report(runs: Sequence[Run], seed: int, path: Path, format: str) -> None:
    # Matplotlib would warn of letters in a name that its font lacks.
    with global_state_lock(), matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=(13, 7.5 * len(runs)), layout="constrained")
        for run, block in zip(runs, figure.subfigures(len(runs), squeeze=False).flat, strict=True):
            _draw_block(block, run, seed)
        figure.savefig(path, format=format, dpi=110, metadata=METADATA[format])


def _draw_block(block: SubFigure, run: Run, seed: int) -> None:
    figures = diagnose([run], seed)
    name = "".join(each if each.isprintable() else "?" for each in Path(run.input.name).name)
    facts = [
        f"{figures.samples:,} samples",
        f"{figures.chains:,} chain{'s' * (figures.chains > 1)}",
    ]
    for text, value in (
        ("{:.0%} accepted", figures.acceptance),
        ("ESS {:,.0f}", figures.ess),
        ("R-hat {:.3f}", figures.r_hat),
    ):
        facts += [] if value is None else [text.format(value)]
    if run.target.known:
        facts.append(f"total variation {figures.tv:.3f} (independent draws: {figures.tv_iid:.3f})")
    record = run.trace.record
    tuning = "".join(
        f" {flag(key)} {value:.3g}"
        for key, value in (record.tuning._asdict() if isinstance(record, Walk) else {}).items()
        if value or key == "jump_rate"
    )
    block.suptitle(f"{name}: {run.panel.title} --seed {seed}{tuning}\n{', '.join(facts)}")

    top, bottom = block.subplots(2, 3)
    (_draw_pictures if run.target.dimensions == 2 else _draw_curves)(top, run)
    # An ensemble has one draw from each chain: plot the particles in their order instead.
    series = (
        by_chain(run.trace)
        if run.trace.chains < len(run.trace.points)
        else run.trace.points.T[:, None]
    )
    _draw_traces(bottom[0], run, series)
    _draw_autocorrelation(bottom[1], series, run.input.axes or "xy")
    _draw_distance(bottom[2], run)
    for needs_a_target in (top[0], top[2], bottom[2]):
        needs_a_target.set_visible(run.target.known)


def _draw_curves(row: Sequence[Axes], run: Run) -> None:
    target, x = run.target, run.trace.points[:, 0]
    edges = target.coordinates(np.arange(target.width + 1)[:, None])[:, 0]
    counts, expected = np.histogram(x, target.width, (0, target.width))[0], len(x) * target.pmf[0]
    for axes, values, title in zip(row, (expected, counts, counts - expected), TITLES, strict=True):
        axes.stairs(values, edges, fill=True)
        axes.set(title=title, xlabel=run.input.axes[0])


def _draw_pictures(row: Sequence[Axes], run: Run) -> None:
    first, second, third = row
    target, points = run.target, run.trace.points
    (left, top), (right, bottom) = target.coordinates(target.corners)
    first.imshow(target.pmf, cmap="gray_r", vmin=0, extent=(left, right, bottom, top))
    x, y = target.coordinates(points[:MOST_POINTS]).T
    second.scatter(x, y, s=min(12, 12_000 / len(x)), c="black", linewidths=0, rasterized=True)

    bins = Bins(target, across=32)
    counts = np.bincount(bins.index(points), minlength=len(bins.mass))[:-1].reshape(bins.grid.shape)
    excess = counts - len(points) * bins.grid
    far_right, far_bottom = target.coordinates(np.array(bins.grid.shape[::-1]) * bins.cell)
    limit = max(np.abs(excess).max(), 1)
    image = third.imshow(
        excess, cmap="RdBu_r", vmin=-limit, vmax=limit, extent=(left, far_right, far_bottom, top)
    )
    third.figure.colorbar(image, ax=third, shrink=0.7)
    margin = np.array([[-0.06], [0.06]]) * target.side
    (left, top), (right, bottom) = target.coordinates(target.corners + margin)
    for axes, title in zip(row, TITLES, strict=True):
        axes.set(
            title=title,
            xlim=(left, right),
            ylim=(bottom, top),
            aspect=abs((right - left) / (top - bottom))
            * np.divide(*(target.corners[1] + 2 * margin[1])[::-1]),
        )


def _draw_traces(axes: Axes, run: Run, series: Floats) -> None:
    x = run.target.coordinates(series[:, :MOST_CHAINS, :MOST_DRAWS].T)[..., 0]
    axes.plot(x, linewidth=0.8)
    if isinstance(record := run.trace.record, Walk) and len(record.burn_in):
        discarded = run.target.coordinates(record.burn_in)[..., 0]
        first = -run.panel.options.burn_in / record.tuning.thin
        axes.set_prop_cycle(None)
        axes.plot(np.linspace(first, 0, len(discarded)), discarded, linewidth=0.8, alpha=0.6)
        axes.axvspan(first, 0, color="0.92", label="burn-in")
        axes.legend(loc="upper right")
    axes.set(title="Traces of the first chains", xlabel="draw", ylabel=(run.input.axes or "x")[0])


def _draw_autocorrelation(axes: Axes, series: Floats, names: Sequence[str]) -> None:
    if series.shape[2] >= 4:
        for name, chains in zip(names, series, strict=False):
            axes.plot(autocorrelation(split(chains))[:50], label=name)
        axes.legend()
    axes.axhline(0, color="gray", linewidth=0.8)
    axes.set(title="Autocorrelation", xlabel="lag", ylim=(-0.2, 1.05))


def _draw_distance(axes: Axes, run: Run) -> None:
    bins, points = Bins(run.target), run.trace.points
    counts = np.unique(np.geomspace(1, len(points), 60).round().astype(int))
    axes.loglog(counts, bins.running_tv(points, counts), label=run.panel.label)
    axes.loglog(
        counts, [bins.independent_tv(n) for n in counts.tolist()], "k--", label="independent draws"
    )
    for axis in (axes.xaxis, axes.yaxis):  # plain numbers: the usual labels are maths text
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter("")
    axes.set(title="Distance to the target", xlabel="samples", ylabel="total variation")
    axes.legend()
