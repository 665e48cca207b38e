"""The explained view of one dimension: the curve, and a histogram that fills toward it."""

import numpy as np

from ....common.arrays import Points, at
from ....common.colors import mix, pack
from ....sampling.dmol.distribution import log_bin_probability
from ....sampling.events import Event
from ....sampling.facts import Envelope, Loss, Ratio
from ....sampling.run import Run
from ....targets.under_curve import curve_of, lifted
from ...marks.dot_colors import HUES, dot_colors
from ...shapes import Dots, Lines, Rectangles, Shape, Text
from ...space.axes import axes, contours
from ...space.layout import Layout
from ...timing.playback import Playback
from .arrangement import Arrangement
from .histogram import Histogram
from .marks import PROPOSED
from .plot import Plot


class LinePlot(Plot):
    def __init__(self, run: Run, layout: Layout) -> None:
        self.run, self.layout = run, layout
        self.parts = Arrangement.of(self.run.input, layout, marginals=False)
        self.view, self.corners, self.unit = self.parts.view, self.parts.plot, self.parts.unit
        line, area = run.target, run.plot
        self._curve, self._outline = (
            curve_of(line),
            contours(run.input, self.view, layout, self.unit),
        )
        (left, _), (right, self.base) = self.view(area.corners)
        self.edges = np.linspace(left, right, line.width + 1)  # of the cells
        # Pixels of height for a probability of 1 in one cell.
        self.gain = (self.base - self.place(line.typical_points)[:, 1]).sum() / line.density(
            line.typical_points
        ).sum()

        ink = dot_colors(Playback.as_drawn(run.subset(1)), run.artwork, layout)[0]
        self.dots = Dots.of(np.zeros((1, 2)), 0, ink)
        color = mix(pack(layout.paper), ink, np.array(110, np.uint32))
        depth = self.base - self.corners[0, 1]
        self.histograms = [
            Histogram(run.trace.points[:, 0], self.edges, 2, self.base, -self.gain, depth, color)
        ]

    def place(self, points: Points) -> Points:
        """On the curve, so that a point's height is its density."""
        return self.view(lifted(points, self.run.target, self._curve, 1))

    def path(self, event: Event) -> Points:
        """A throw lands at its own height under the envelope, where the curve decides it."""
        path, envelope, test = super().path(event), event.fact(Envelope), event.fact(Ratio)
        if envelope is not None and test is not None and event.path is not None:
            path[:, 1] = self.base - self.gain * test.uniform * at(
                envelope.heights, event.path / envelope.side
            )
        return path

    def backdrop(self, event: Event) -> list[Shape]:
        if (density := event.density) is None:
            return self.frame()
        # A model's bins, or a blurred target.
        heights = self.gain * density[0] / density.sum()
        gap = 0.15 * (self.edges[1] - self.edges[0])
        low = np.column_stack(
            [self.edges[:-1] + gap, (self.base - heights).clip(min=self.corners[0, 1])]
        )
        high = np.column_stack([self.edges[1:] - gap, np.full(len(heights), self.base)])
        pale = self.layout.tint(50)
        return [Rectangles(np.stack([low, high], axis=1), pale), *self.frame()]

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
        top, unit, shapes = self.run.target.width - 1, self.unit, list[Shape]()
        values, middles = np.arange(top + 1), (self.edges[:-1] + self.edges[1:]) / 2
        each = fit.weights[:, None] * np.exp(
            log_bin_probability(values, fit.means[:, None], fit.scales[:, None], top)
        )
        heights = (self.base - self.gain * each).clip(min=self.corners[0, 1])
        for index in np.argsort(-fit.weights)[:16]:
            curve = np.column_stack([middles, heights[index]])[1:-1]
            shapes.append(Lines.of(curve, 1.6 * unit, HUES[index % len(HUES)]))
        for end, align, words in ((0, 0, "← to −∞"), (top, 1, "to +∞ →")):
            high = max(
                self.base - max(self.gain * each[:, end].sum(), 2 * unit), self.corners[0, 1]
            )
            box = np.array([[(self.edges[end], high), (self.edges[end + 1], self.base)]])
            label = (
                f"{words} {each[:, end].sum():.1%}"
                if end == 0
                else f"{each[:, end].sum():.1%} {words}"
            )
            y = max(min(high, self.base - 18 * unit) - 18 * unit, self.corners[0, 1])
            shapes += [
                Rectangles(box, PROPOSED),
                Text(label, self.edges[end + align], y, 13 * unit, PROPOSED, align),
            ]
        return shapes
