"""The main plot of the explained view: the target, the samples and the present move."""

from dataclasses import replace

import numpy as np
from PIL import Image

from ....common.arrays import Floats, Points
from ....common.colors import mix, pack
from ....sampling.run import Run
from ...dot_sizes import make_dots
from ...layout import Layout, View, framing
from ...playback import Playback
from ...shapes import Bitmap, Dots, Lines, Shape
from ..dots import crosses
from .facts import guides
from .marks import PROPOSED, REJECTED, VERDICTS, badge, other_chains
from .replay import Moment

STRIP, EDGE, CAPTION = 44, 12, 62  # units: the histograms' depth, the margin, the caption's height


class Plot:
    def __init__(self, run: Run, layout: Layout) -> None:
        self.run, self.layout = run, layout
        size = width, height = layout.width, layout.height
        self.unit = unit = min(width / 512, height / 266, (width * height) ** 0.5 / 640 + 0.42)
        corner = np.array([EDGE, EDGE + STRIP]) * unit
        extent = size - corner - np.array([EDGE + STRIP, CAPTION]) * unit
        self.view = View.fitting(framing(run.input, layout.look), corner, extent)
        self.corners = self.view(framing(run.input, layout.look))

        played = Playback.of(run)._replace(
            points=run.trace.points, colors=run.colors, chain=run.trace.chain
        )
        self.dots = make_dots(run, played, replace(layout, plain=True), self.view)

    def shading(self, density: Floats) -> Bitmap:
        """A density over the target's grid, in gray. The target itself is fainter than a model."""
        strength = 0.24 if density is self.run.target.pmf else 0.6
        corner, far = np.rint(self.view(self.run.target.corners)).astype(int)
        high = np.quantile(density[density > density.mean() / 10][::7], 0.97)  # not the peaks
        levels = ((density / high).clip(max=1) ** 0.8 * 255 * strength).astype(np.uint8)
        size = tuple(np.maximum(far - corner, 1))
        shade = np.asarray(Image.fromarray(levels).resize(size, Image.Resampling.BILINEAR))
        ramp = mix(self.layout.background, self.layout.text_color, np.arange(256, dtype=np.uint32))
        return Bitmap(ramp.take(shade), *corner.tolist())

    def history(self, moment: Moment) -> list[Shape]:
        """Recent misses, the other chains, and the points that burn-in is going to discard."""
        unit, event, shapes = self.unit, moment.event, list[Shape]()
        moves = [(each, each.path[-1]) for each in moment.past if each.path is not None]
        if event.phase != "sampling":
            visited = [end[None] for each, end in moves if each.accepted]
            visited += [each.others for each, _ in moves[::4] if each.others is not None]
            centres, left = self.view(np.vstack([np.empty((0, 2)), *visited])), 1 - moment.discarded
            shapes.append(Dots.of(centres, 1.7 * unit * left, self.layout.text_color, 0.45 * left))
        if not moment.discarded:
            misses = np.reshape([end for each, end in moves[-8:] if not each.accepted], (-1, 2))
            shapes.append(crosses(self.view(misses), 3 * unit, REJECTED, 0.7))
            if event.others is not None:
                shapes += other_chains(self.view(event.others), unit, self.layout)
        return shapes

    def move(self, moment: Moment) -> list[Shape]:
        event, unit, paper = moment.event, self.unit, pack(self.layout.paper)
        if event.path is None or moment.discarded:
            return []
        shapes: list[Shape] = [
            Lines.of(self.view(guide), 1.4 * unit, PROPOSED, 0.75)
            for fact in event.facts
            for guide in guides(fact, self.run.target)
        ]
        path = _part_of(self.view(event.path), moment.proposed)
        if len(event.path) > 1:
            shapes += [
                Lines.of(path, 5 * unit, paper),
                Lines.of(path, 2.4 * unit, VERDICTS[moment.verdict]),
                Dots.of(path[:1], 4.8 * unit, paper),
                Dots.of(path[:1], 3.6 * unit, self.layout.text_color),
            ]
        return shapes + badge(path[-1], moment.verdict, 6.3 * unit, paper)


def _part_of(path: Points, share: float) -> Points:
    stops = np.append(np.arange(int(share * (len(path) - 1)) + 1), share * (len(path) - 1))
    return np.column_stack([np.interp(stops, range(len(path)), axis) for axis in path.T])
