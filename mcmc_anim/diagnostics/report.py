"""One page of diagnostics, with a block of plots for each run."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import matplotlib
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from ..common.global_state import global_state_lock
from ..common.labels import counted, counted_divergences, printable
from ..options.kinds import flag
from ..options.tables import SIGNATURE
from ..sampling.run import Run
from ..sampling.trace import Walk
from .measures import diagnose
from .plots import Plots

STYLE = {
    "text.parse_math": False,  # a file name with dollars in it stays as it is
    "svg.fonttype": "none",
    "svg.hashsalt": SIGNATURE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.formatter.offset_threshold": 7,  # digits; an axis's name has the usual offset
    "legend.framealpha": 0.85,
    "legend.edgecolor": "none",
}
METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": SIGNATURE},
    "svg": {"Creator": SIGNATURE, "Date": None},
    "pdf": {"Creator": SIGNATURE, "CreationDate": None},
}
WIDTH, ROW_HEIGHT = 13, 3.4  # inches
DPI = 110

type Row = list[Callable[[Axes], None]]


def write_report(runs: Sequence[Run], seed: int, path: Path, format: str) -> None:
    blocks = [_rows(run) for run in runs]
    # Matplotlib would warn of letters in a name that its font lacks.
    with global_state_lock(), matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=(WIDTH, ROW_HEIGHT * sum(map(len, blocks))), layout="constrained")
        places = figure.subfigures(len(runs), squeeze=False).flat
        for run, rows, place in zip(runs, blocks, places, strict=True):
            place.suptitle(_heading(run, seed))
            _draw_rows(place, rows)
        figure.savefig(path, format=format, dpi=DPI, metadata=METADATA[format])


def _rows(run: Run) -> list[Row]:
    """With a target, the samples are compared with it. With none, the chains with each other."""
    plots = Plots(run)
    dimensions = range(run.target.dimensions)
    traces: Row = [partial(plots.traces, axis=axis) for axis in dimensions]
    if run.target.known:
        pictures: Row = [plots.target, plots.samples, plots.difference]
        return [pictures, traces, [plots.autocorrelation, plots.distance]]
    marginals: Row = [partial(plots.marginals, axis=axis) for axis in dimensions]
    ranks: Row = [partial(plots.ranks, axis=axis) for axis in dimensions]
    if run.target.dimensions == 1:
        return [[*marginals, *ranks], [*traces, plots.autocorrelation]]
    return [[plots.samples, *marginals], traces, [*ranks, plots.autocorrelation]]


def _draw_rows(block: SubFigure, rows: list[Row]) -> None:
    for row, place in zip(rows, block.subfigures(len(rows), squeeze=False).flat, strict=True):
        for draw, axes in zip(row, place.subplots(1, len(row), squeeze=False).flat, strict=True):
            draw(axes)


def _heading(run: Run, seed: int) -> str:
    figures = diagnose([run], seed)
    name = printable(Path(run.input.name).name)
    facts = [f"{figures.samples:,} samples", counted(figures.chains, "chain")]
    for text, value in (
        ("{:.0%} accepted", figures.acceptance),
        ("ESS {:,.0f}", figures.ess),
        ("tail ESS {:,.0f}", figures.ess_tail),
        ("R-hat {:.3f}", figures.r_hat),
    ):
        if value is not None:
            facts.append(text.format(value))
    if figures.divergences is not None:
        facts.append(counted_divergences(figures.divergences))
    if run.target.known:
        facts.append(f"total variation {figures.tv:.3f} (independent draws: {figures.tv_iid:.3f})")
    record = run.trace.record
    tuning = "".join(
        f" {flag(key)} {value:.3g}"
        for key, value in (record.tuning._asdict() if isinstance(record, Walk) else {}).items()
        if value or key == "jump_rate"
    )
    return f"{name}: {run.panel.title} --seed {seed}{tuning}\n{', '.join(facts)}"
