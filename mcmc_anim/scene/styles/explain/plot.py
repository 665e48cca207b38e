"""The main plot of the explained view: the target, and the samples that were kept."""

from dataclasses import replace

import numpy as np
from PIL import Image

from ....common.arrays import Floats, Points
from ....common.colors import mix
from ....sampling.events import Event
from ....sampling.run import Run
from ...axes import axes, contours
from ...dot_sizes import make_dots
from ...layout import Layout
from ...playback import Playback
from ...shapes import Bitmap, Dots, Shape
from .arrangement import Arrangement
from .histogram import Histogram


class Plot:
    """In two dimensions: dots over the shaded target, with a histogram along each side."""

    def __init__(self, run: Run, layout: Layout) -> None:
        self.run, self.layout = run, layout
        self.parts = Arrangement.of(run.input, layout, marginals=True)
        self.view, self.corners, self.unit = self.parts.view, self.parts.plot, self.parts.unit
        played = Playback.of(run)._replace(
            points=run.trace.points, colors=run.colors, chain=run.trace.chain
        )
        self.dots = make_dots(run, played, replace(layout, plain=True), self.view)
        self.histograms = [Histogram.marginal(run, axis, self.parts, layout) for axis in (0, 1)]

    def place(self, points: Points) -> Points:
        """Where a sampler's points are drawn."""
        return self.view(points)

    def backdrop(self, density: Floats | None) -> list[Shape]:
        """The target, or a density that the sampler follows in its place."""
        target = self.run.target
        shaded = (
            self._shading(target.pmf, 0.24) if density is None else self._shading(density, 0.55)
        )
        return [shaded, *self.frame()] if target.known else self.frame()

    def frame(self) -> list[Shape]:
        """What stays under the samples to the end."""
        arguments = self.run.input, self.view, self.layout, self.unit
        return [*contours(*arguments), *axes(*arguments)]

    def samples(self, which: slice) -> Dots:
        return self.dots.select(which)

    def over(self, event: Event, kept: int) -> list[Shape]:
        return [shape for each in self.histograms for shape in each.shapes(kept)]

    def _shading(self, density: Floats, strength: float) -> Bitmap:
        corner, far = np.rint(self.view(self.run.target.corners)).astype(int)
        high = np.sort(density[density > density.mean() / 10])
        relative = (density / high[len(high) * 97 // 100]).clip(max=1)  # not by the very peaks
        levels = Image.fromarray((relative**0.8 * 255 * strength).astype(np.uint8))
        shade = levels.resize(tuple(np.maximum(far - corner, 1)), Image.Resampling.BILINEAR)
        ramp = mix(self.layout.background, self.layout.text_color, np.arange(256, dtype=np.uint32))
        return Bitmap(ramp.take(np.asarray(shade)), *corner.tolist())
