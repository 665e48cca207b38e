"""The first chain's x against its steps, with the ESS and R-hat so far."""

import numpy as np

from ....common.colors import mix, pack
from ....diagnostics.measures import running_mixing
from ....sampling.trace import Walk
from ...shapes import Lines, Rectangles, Shape, Text
from .marks import PROPOSED
from .plot import Plot
from .replay import Moment

LEAST_STEPS = 20  # that the plot spans
MOST_POINTS = 120  # beyond so many, each column shows the range of its steps


class TracePlot:
    def __init__(self, plot: Plot, replay: list[Moment]) -> None:
        trace, options = plot.run.trace, plot.run.panel.options
        self._plot, self._kept = plot, trace.points[trace.chain == 0, 0]
        self._discarded, self._burn_in = np.empty(0), 0
        if isinstance(trace.record, Walk):
            self._discarded, self._burn_in = trace.record.burn_in[:, 0, 0], options.burn_in
        counts = [moment.kept for moment in replay] if plot.parts.trace is not None else []
        self._mixing = dict(zip(counts, running_mixing(trace, counts), strict=True))

    def shapes(self, moment: Moment) -> list[Shape]:
        plot, unit, layout = self._plot, self._plot.unit, self._plot.layout
        if plot.parts.trace is None or not self._mixing[len(plot.run.trace.points)][0]:
            return []
        (left, top), (right, bottom) = plot.parts.trace + np.array([(0, 26 * unit), (0, 0)])
        ess, r_hat = self._mixing[moment.kept]
        figures = f"ESS {ess:,.0f}" + f", R-hat {r_hat or 0:.2f}" * bool(r_hat) if ess else ""
        name = (plot.run.input.axes or "x")[0]
        pale = mix(pack(layout.paper), layout.text_color, np.array(110, np.uint32))
        shapes: list[Shape] = [
            Text(f"trace of {name}", left, top - 20 * unit, 14 * unit, layout.text_color),
            Text(figures, right, top - 20 * unit, 14 * unit, layout.text_color, 1, bold=True),
            Lines.of(np.array([(left, top), (left, bottom), (right, bottom)]), unit, pale),
        ]

        # Burn-in shows in gray while it runs. After that the plot starts again.
        if moment.event.phase == "burn-in":
            steps = 1 + len(self._discarded) * moment.event.step // self._burn_in
            values, color = self._discarded[:steps], pale
        else:
            values, color = self._kept[: -(-moment.kept // plot.run.trace.chains)], PROPOSED
        y = bottom - (values / plot.run.target.width).clip(0, 1) * (bottom - top)
        if len(y) <= MOST_POINTS:
            x = left + (right - left) * np.arange(len(y)) / max(len(y) - 1, LEAST_STEPS)
            return [*shapes, Lines.of(np.column_stack([x, y]), 1.3 * unit, color)]
        starts = np.arange(MOST_POINTS) * len(y) // MOST_POINTS
        x = np.linspace(left, right, MOST_POINTS + 1)
        before = y[starts - 1 + (starts == 0)]  # so that the columns join
        highest = np.minimum(np.minimum.reduceat(y, starts), before) - 0.7 * unit
        lowest = np.maximum(np.maximum.reduceat(y, starts), before) + 0.7 * unit
        corners = np.column_stack([x[:-1], highest, x[1:], lowest]).reshape(-1, 2, 2)
        return [*shapes, Rectangles(corners, color)]
