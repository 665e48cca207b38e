"""The main plot of the explained view: the target, and the samples that were kept."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from PIL import Image

from ....common.arrays import Floats, Points
from ....common.colors import CLEAR, Colors, mix
from ....sampling.events import Event
from ....sampling.facts import Envelope
from ....sampling.run import Run
from ...marks.dot_sizes import make_dots
from ...shapes import Bitmap, Dots, Shape
from ...space.axes import axes, contours
from ...space.layout import Layout
from ...timing.playback import Playback
from .arrangement import Arrangement
from .histogram import Histogram
from .marks import PROPOSED


class Diagram:
    """In two dimensions: dots over the shaded target, with a histogram along each side."""

    def __init__(self, run: Run, layout: Layout) -> None:
        self.run = run
        self.layout = layout
        self.parts = Arrangement.of(run, layout)
        self.view = self.parts.view
        self.corners = self.parts.plot
        self.unit = self.parts.unit
        self._set_marks(run, layout)

    def _set_marks(self, run: Run, layout: Layout) -> None:
        self.dots = make_dots(run, Playback.as_drawn(run), replace(layout, plain=True), self.view)
        self.histograms = [Histogram.marginal(run, axis, self.parts, layout) for axis in (0, 1)]

    def place(self, points: Points) -> Points:
        """Where a sampler's points are drawn."""
        return self.view(self.run.plot.place(points))

    def path(self, event: Event) -> Points:
        assert event.path is not None
        return self.place(event.path)

    def backdrop(self, event: Event) -> list[Shape]:
        """The target, or a density that the sampler follows in its place; and any envelope."""
        bins = self.run.plot.bins
        shapes = list[Shape]()
        centres = self.bin_centres
        if (envelope := event.fact(Envelope)) is not None:
            logs = envelope.log_height(centres)
            heights = np.exp(logs - logs.max())
            shapes.append(self._shading(np.where(heights > 0, 0.06 + 0.12 * heights, 0), PROPOSED))
        density = bins.pmf if event.density is None else event.density(centres)
        density = (density / density.max()).astype(np.float32)  # whose powers are far quicker
        high = np.sort(density[density > density.mean() / 10])
        relative = (density / high[len(high) * 97 // 100]).clip(max=1) ** 0.8  # not by the peaks
        strength = 0.24 if event.density is None or event.phase == "sampling" else 0.55
        if self.run.target.known:
            shapes.append(self._shading(strength * relative, self.layout.text_color))
        return [*shapes, *self.frame]

    @cached_property
    def bin_centres(self) -> Points:
        bins = self.run.plot.bins
        return bins.coordinates(bins.centres)

    @cached_property
    def frame(self) -> list[Shape]:
        """What stays under the samples to the end."""
        arguments = self.run.input, self.view, self.layout, self.unit
        return [*contours(*arguments), *axes(*arguments)]

    def samples(self, which: slice) -> Dots:
        return self.dots.select(which)

    def over(self, event: Event, kept: int) -> list[Shape]:
        return [shape for each in self.histograms for shape in each.shapes(kept)]

    def _shading(self, strength: Floats, color: Colors) -> Bitmap:
        corner, far = np.rint(self.view(self.run.plot.corners)).astype(int)
        levels = Image.fromarray((255 * strength).astype(np.uint8))
        shade = levels.resize(tuple(np.maximum(far - corner, 1)), Image.Resampling.BILINEAR)
        ramp = mix(CLEAR, color, np.arange(256, dtype=np.uint32))
        return Bitmap(ramp.take(np.asarray(shade)), *corner.tolist())
