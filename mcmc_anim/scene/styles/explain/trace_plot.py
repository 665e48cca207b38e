"""The coordinate that mixes worse against the steps, with the ESS and R-hat so far."""

import numpy as np

from ....common.arrays import Floats
from ....common.colors import Colors
from ....diagnostics.measures import running_mixing, worse_axis
from ....sampling.events import ADAPTING
from ....sampling.trace import Walk
from ...marks.dot_colors import HUES
from ...shapes import Lines, Rectangles, Shape, Text
from ...space.axis_labels import TEXT, fitted_name, width_of
from .diagram import Diagram
from .replay import Moment

LEAST_STEPS = 20  # that the plot spans
MOST_POINTS = 120  # beyond so many, each column shows the range of its steps


class TracePlot:
    def __init__(self, diagram: Diagram, replay: list[Moment]) -> None:
        trace, options = diagram.run.plotted, diagram.run.panel.options
        self._diagram, self._mixing = diagram, {}
        if diagram.parts.trace is None or trace.walked is None:  # only a chain has a trace
            return
        counts = [moment.kept for moment in replay]
        self._mixing = dict(zip(counts, running_mixing(diagram.run.trace, counts), strict=True))
        # Panels are there to be compared, so they all show the same coordinate.
        self._axis = (
            diagram.run.target.dimensions - 1
            if diagram.layout.in_step
            else worse_axis(diagram.run.trace)
        )
        shown = range(trace.chains if trace.chains <= len(HUES) else 1)
        self._kept = [trace.points[trace.chain == chain, self._axis] for chain in shown]
        self._discarded, self._burn_in = np.empty((0, 0)), options.burn_in
        if isinstance(trace.record, Walk):
            self._discarded = trace.record.burn_in[:, : len(shown), self._axis].T

    def shapes(self, moment: Moment) -> list[Shape]:
        diagram, unit, layout = self._diagram, self._diagram.unit, self._diagram.layout
        if diagram.parts.trace is None or not self._mixing:
            return []
        (left, top), (right, bottom) = diagram.parts.trace + np.array([(0, 26 * unit), (0, 0)])
        ess, r_hat = self._mixing[moment.kept]
        figures = f"ESS {ess:,.0f}" if ess else ""
        if r_hat:
            figures += f", R-hat {r_hat:.2f}"
        room = (right - left) / unit - width_of("ESS 000,000, R-hat 0.00", bold=True)
        name = (diagram.run.input.axes or "xy")[self._axis]
        title, size = fitted_name(f"trace of {name}", "", room)
        pale = layout.tint(110)
        shapes: list[Shape] = [
            Text(title, left, top - 20 * unit, size * 14 / TEXT * unit, layout.text_color),
            Text(figures, right, top - 20 * unit, 14 * unit, layout.text_color, 1, bold=True),
            Lines.of(np.array([(left, top), (left, bottom), (right, bottom)]), unit, pale),
        ]

        # Burn-in shows in gray while it runs. After that the plot starts again.
        if moment.event.phase in ("burn-in", ADAPTING):
            taken = moment.event.step - (not moment.decided)
            steps = 1 + self._discarded.shape[1] * taken // self._burn_in
            series = [(values[:steps], pale) for values in self._discarded]
        else:
            draws = -(-moment.kept // diagram.run.trace.chains)
            series = [
                (values[:draws], hue)
                for values, hue in zip(self._kept, np.roll(HUES, -1), strict=False)
            ]
        for values, color in series:
            shares = (values / diagram.run.plot.corners[1, self._axis]).clip(0, 1)
            y = top + shares * (bottom - top) if self._axis else bottom - shares * (bottom - top)
            shapes.append(_curve(y, left, right, unit, color))
        return shapes


def _curve(y: Floats, left: float, right: float, unit: float, color: Colors) -> Shape:
    if len(y) <= MOST_POINTS:
        x = left + (right - left) * np.arange(len(y)) / max(len(y) - 1, LEAST_STEPS)
        return Lines.of(np.column_stack([x, y]), 1.3 * unit, color)
    starts = np.arange(MOST_POINTS) * len(y) // MOST_POINTS
    x = np.linspace(left, right, MOST_POINTS + 1)
    before = y[starts - 1 + (starts == 0)]  # so that the columns join
    highest = np.minimum(np.minimum.reduceat(y, starts), before) - 0.7 * unit
    lowest = np.maximum(np.maximum.reduceat(y, starts), before) + 0.7 * unit
    return Rectangles(np.column_stack([x[:-1], highest, x[1:], lowest]).reshape(-1, 2, 2), color)
