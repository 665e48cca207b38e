"""The explained view of one dimension: the curve, and a histogram that fills toward it."""

from functools import cached_property

import numpy as np

from ....common.arrays import Floats, Points
from ....common.colors import mix, pack
from ....sampling.dmol.distribution import log_bin_probability
from ....sampling.events import Event
from ....sampling.facts import Envelope, Loss, Ratio
from ....sampling.run import Run
from ....targets.plot import CurvePlot
from ...marks.dot_colors import HUES, dot_colors
from ...shapes import Dots, Lines, Rectangles, Shape, Text
from ...space.axes import axes, contours
from ...space.layout import Layout
from ...timing.playback import Playback
from .diagram import Diagram
from .histogram import Histogram
from .marks import PROPOSED

MOST_COMPONENTS = 16  # of a mixture that are drawn


class CurveDiagram(Diagram):
    def _set_marks(self, run: Run, layout: Layout) -> None:
        plot = run.plot
        assert isinstance(plot, CurvePlot)
        self._outline = contours(run.input, self.view, layout, self.unit)
        (left, _), (right, self.base) = self.view(plot.corners)
        self._gain = plot.gain * self.view.scale  # pixels of height for a density of 1
        self.along = plot.coordinates(np.arange(plot.width)[:, None] + 0.5)  # from end to end
        self._across = plot.across

        ink = dot_colors(Playback.as_drawn(run.subset(1)), run.artwork, layout)[0]
        self.dots = Dots.of(np.zeros((1, 2)), 0, ink)
        color = mix(pack(layout.paper), ink, np.array(110, np.uint32))
        self._edges = np.linspace(left, right, plot.bins.side + 1)
        cells = plot.bins.cells(run.trace.points)[:, 0]
        gain = self._gain / plot.bins.cell_size[0]
        depth = self.base - self.corners[0, 1]
        self.histograms = [
            Histogram(
                cells,
                self._edges,
                plot.bins_in_a_bar,
                self.base,
                -gain,
                depth,
                color,
                plot.bar_width,
            )
        ]

    def at_height(self, points: Points, density: Floats) -> Points:
        """Over these points, on the curve's own scale, but within the diagram."""
        y = (self.base - self._gain * density).clip(min=self.corners[0, 1])
        x = self._across(points) * self.view.scale * self.view.stretch + self.view.shift[0]
        return np.column_stack([x, y])

    def path(self, event: Event) -> Points:
        """A throw lands at its own height under the envelope, where the curve decides it."""
        envelope = event.fact(Envelope)
        ratio = event.fact(Ratio)
        if envelope is None or ratio is None or event.path is None:
            return super().path(event)
        return self.at_height(event.path, ratio.uniform * np.exp(envelope.log_height(event.path)))

    def backdrop(self, event: Event) -> list[Shape]:
        if event.density is None:
            return self.frame
        # A model's bins, or a blurred target.
        tops = self.at_height(self.bin_centres, event.density(self.bin_centres))[:, 1]
        gap = 0.15 * (self._edges[1] - self._edges[0])
        low = np.column_stack([self._edges[:-1] + gap, tops])
        high = np.column_stack([self._edges[1:] - gap, np.full(len(tops), self.base)])
        return [Rectangles(np.stack([low, high], axis=1), self.layout.tint(50)), *self.frame]

    @cached_property
    def frame(self) -> list[Shape]:
        return axes(self.run.input, self.view, self.layout, self.unit)

    def samples(self, which: slice) -> Dots:
        return self.dots.select(slice(0))

    def over(self, event: Event, kept: int) -> list[Shape]:
        # The bars are a density from the first sample on, once a few have come.
        bars = self.histograms[0].shapes(kept, out_of=min(kept + 60, len(self.run.trace.points)))
        fits = [
            shape for fact in event.facts if isinstance(fact, Loss) for shape in self._mixture(fact)
        ]
        return [*bars, *self._outline, *fits]

    def _mixture(self, fit: Loss) -> list[Shape]:
        """Each component, and the two end bins, which also take all that lies beyond them."""
        grid = self.run.target.grid
        unit = self.unit
        shapes = list[Shape]()
        top = grid.side - 1
        centres = grid.coordinates(grid.centres)
        logs = log_bin_probability(
            np.arange(grid.side), fit.means[:, None], fit.scales[:, None], top
        )
        masses = fit.weights[:, None] * np.exp(logs)
        densities = masses / np.exp(grid.log_volume(grid.centres))
        for index in np.argsort(-fit.weights)[:MOST_COMPONENTS]:
            curve = self.at_height(centres, densities[index])[1:-1]
            shown = (curve[:, 0] > self._edges[0]) & (curve[:, 0] < self._edges[-1])
            shapes.append(Lines.of(curve[shown], 1.6 * unit, HUES[index % len(HUES)]))

        bar = self._edges[1] - self._edges[0]
        ends = (0, 0, self._edges[0], "← to −∞ {:.1%}"), (top, 1, self._edges[-1], "{:.1%} to +∞ →")
        for end, align, x, words in ends:
            high = self.at_height(centres[[end]], densities[:, [end]].sum(axis=0))[0, 1]
            high = min(high, self.base - 2 * unit)
            box = np.array([[(x - align * bar, high), (x + (1 - align) * bar, self.base)]])
            y = max(min(high, self.base - 18 * unit) - 18 * unit, self.corners[0, 1])
            label = Text(words.format(masses[:, end].sum()), x, y, 13 * unit, PROPOSED, align)
            shapes += [Rectangles(box, PROPOSED), label]
        return shapes
