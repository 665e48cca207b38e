"""The latest draws of the coordinate that mixes worse, with the ESS and R-hat so far."""

from decimal import Decimal

import numpy as np

from ....common.arrays import Floats
from ....common.colors import Colors
from ....common.labels import Scale
from ....diagnostics.measures import running_mixing, worse_axis
from ....sampling.trace import Walk
from ...marks.dot_colors import HUES
from ...shapes import Group, Lines, Shape, Text
from ...space.axes import MARK
from ...space.axis_labels import GAP, LINE, TEXT, fitted_name, scale_of, ticks_along, width_of
from .diagram import Diagram
from .replay import Moment

LEAST_DRAWS = 20  # that the plot spans
MOST_DRAWS = 200  # of one chain. More would merge into a block.
MOST_DRAWS_OF_SEVERAL = 60
TITLE = 26  # its height, in units


class TracePlot:
    def __init__(self, diagram: Diagram, replay: list[Moment]) -> None:
        run = diagram.run
        trace = run.plotted
        unit = diagram.unit
        self._diagram = diagram
        self._mixing = {}
        self.frame: list[Shape] = []  # what never changes
        if diagram.parts.trace is None or trace.walked is None:  # only a chain has a trace
            return
        counts = [moment.kept for moment in replay]
        self._mixing = dict(zip(counts, running_mixing(run.trace, counts), strict=True))
        # Panels are there to be compared, so they all show the same coordinate.
        axis = run.target.dimensions - 1 if diagram.layout.in_step else worse_axis(run.trace)
        self._axis = axis
        self._box = diagram.parts.trace
        self._scale = scale_of(run.input, axis)

        self._top, self._bottom = self._box[:, 1] + unit * np.array([TITLE, -GAP - TEXT])
        self._ticks = ticks_along(self._scale, 1, (self._bottom - self._top) / unit)
        if len(self._ticks) < 2:  # which give no scale, so take the outermost round numbers
            first, *_, last = self._scale.tick_choices()[-1]
            self._ticks = [first, last]
        numbers = max(width_of(tick.label) for tick in self._ticks)
        self._left, self._right = self._box[:, 0] + unit * np.array([numbers + GAP, 0])
        self.frame = self._fixed_shapes()

        shown = range(trace.chains if trace.chains <= len(HUES) else 1)
        heights = self._heights(run.plot.place(run.trace.points)[:, axis])
        self._kept = [heights[trace.chain == chain] for chain in shown]
        self._discarded = np.empty((0, 0))
        if isinstance(trace.record, Walk):
            self._discarded = self._heights(trace.record.burn_in[:, : len(shown), axis].T)

    def shapes(self, moment: Moment) -> list[Shape]:
        if not self._mixing:
            return []
        unit = self._diagram.unit
        color = self._diagram.layout.text_color
        ess, r_hat = self._mixing[moment.kept]
        figures = f"ESS {ess:,.0f}" if ess else ""
        if r_hat:
            figures += f", R-hat {r_hat:.2f}"
        y = self._top - (LINE + GAP) * unit
        mixing = Text(figures, self._right, y, 14 * unit, color, 1, bold=True)
        if moment.event.phase != "sampling" and self._discarded.size:
            return self._burn_in(moment)
        return [mixing, *self._latest(moment)]

    def _burn_in(self, moment: Moment) -> list[Shape]:
        """All of it so far, in gray, since the lesson is how far it has come from its start."""
        every = self._diagram.run.panel.options.burn_in / self._discarded.shape[1]
        taken = moment.event.step if moment.decided else moment.event.step - 1
        heights = self._discarded[:, : 1 + int(taken / every)]
        steps = every * np.arange(heights.shape[1])
        gray = self._diagram.layout.tint(150)
        return self._curves([(steps, each, gray) for each in heights], 0, taken)

    def _latest(self, moment: Moment) -> list[Shape]:
        last = -(-moment.kept // self._diagram.run.trace.chains)
        first = max(0, last - (MOST_DRAWS if len(self._kept) == 1 else MOST_DRAWS_OF_SEVERAL))
        curves = []
        for chain, hue in zip(self._kept, np.roll(HUES, -1), strict=False):
            heights = chain[first:last]
            curves.append((first + 1 + np.arange(len(heights)), heights, hue))
        return self._curves(curves, first, last)

    def _curves(
        self, curves: list[tuple[Floats, Floats, Colors]], first: int, last: int
    ) -> list[Shape]:
        """Each curve is its draws' numbers, their heights and a colour. Ticks go under them."""
        unit = self._diagram.unit
        color = self._diagram.layout.text_color
        last = max(last, LEAST_DRAWS)
        width = self._right - self._left
        gain = width / (last - first)
        lines: list[Shape] = [
            Lines.of(np.column_stack([self._left + gain * (draws - first), y]), 1.3 * unit, hue)
            for draws, y, hue in curves
        ]
        # A chain that is beyond the plot runs off it. Held at the edge, it would look stuck.
        box = [(self._left, self._top - unit), (self._right + unit, self._bottom + unit)]
        shapes: list[Shape] = [Group(lines, clip=np.rint(box).astype(int))]
        draws = Scale(first, last, 0, Decimal(0), whole_numbers=True)
        marks = []
        for tick in ticks_along(draws, 0, width / unit):
            x = self._left + gain * (tick.value - first)
            label = f"{tick.value:,.0f}"
            marks.append([(x, self._bottom), (x, self._bottom + MARK * unit)])
            x = min(x, self._right + (GAP - width_of(label) / 2) * unit)  # within the canvas
            shapes.append(Text(label, x, self._bottom + GAP * unit, TEXT * unit, color, 0.5))
        return [*shapes, Lines.of(np.reshape(marks, (-1, 2, 2)), unit, color, 0.6)]

    def _fixed_shapes(self) -> list[Shape]:
        """The title, the axes, and the coordinate's numbers."""
        run = self._diagram.run
        unit = self._diagram.unit
        color = self._diagram.layout.text_color
        left = self._left
        top = self._top
        scale = self._scale
        room = np.ptp(self._box[:, 0]) / unit - width_of("ESS 00,000, R-hat 0.00", bold=True) - LINE
        name = (run.input.axes or "xy")[self._axis]
        title, size = fitted_name(f"trace of {name}", scale.note, room)
        axes = np.array([(left, top), (left, self._bottom), (self._right, self._bottom)])
        shapes: list[Shape] = [
            Text(title, self._box[0, 0], top - (LINE + GAP) * unit, size * 14 / TEXT * unit, color),
            Lines.of(axes, unit, color, 0.6),
        ]
        for tick in self._ticks:
            share = (tick.value - scale.start) / (scale.end - scale.start)
            y = float(self._heights(share * run.plot.corners[1, self._axis]))
            shapes += [
                Lines.of(np.array([(left, y), (left - MARK * unit, y)]), unit, color, 0.6),
                Text(tick.label, left - GAP * unit, y - 0.6 * TEXT * unit, TEXT * unit, color, 1),
            ]
        return shapes

    def _heights(self, cells: Floats) -> Floats:
        """On the canvas. x rises upward, and y runs as it does in the main plot."""
        shares = cells / self._diagram.run.plot.corners[1, self._axis]
        if self._axis == 0:
            shares = 1 - shares
        heights: Floats = self._top + shares * (self._bottom - self._top)
        return heights
