"""The teaching view: a sampler's own record, replayed over a faint target.

Whatever is particular to a sampler comes in its events, so nothing here asks which one it is.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from ....common.arrays import Floats, Points
from ....common.colors import Colors, mix, pack, unpack, visibility
from ....raster.canvas import Canvas
from ....raster.stencils import Dots
from ....sampling.trace import Event, Run, noted_steps
from ...ink import dot_colors, dot_radii, text_color
from ...stage import Scene, Stage, View
from ...timeline import Frame
from ..dots import draw_crosses
from .marginals import Marginals
from .replay import Shot, shots
from .verdicts import CAPTION, PROPOSED, REJECTED, VERDICTS, Caption, draw_badge, draw_bystanders

STRIP, EDGE = 44, 12  # units: the histograms' depth, and the margin


def draw(run: Run, stage: Stage) -> Scene:
    # A user's sampler may have recorded nothing; its samples can still be counted in.
    events = run.trace.events or [
        Event("sampling", n, n) for n in noted_steps(1, len(run.trace.points))
    ]
    film, board = shots(events, stage.settings.frames), _Board(run, stage)
    width = min(
        stage.width - 2 * EDGE * board.unit,
        max(np.ptp(board.corners[:, 0]) + STRIP * board.unit, 500 * board.unit),
    )

    def frames() -> Iterator[Frame]:
        lasting, passing = Canvas(board.with_backdrop(run.target.pmf, 0.24)), stage.canvas()
        marginals = Marginals(run, stage, board.view, board.unit, board.corners, STRIP)
        caption, painted = Caption(run, stage, board.unit, width), 0
        for frame, shot in enumerate(film, 1):
            moving, backdrop = frame < len(film), shot.event.backdrop
            if 1 < frame < len(film) and shot is film[frame - 2]:  # a pause
                yield Frame(passing.pixels)
                continue
            if not moving:  # the samples end alone, without the target under them
                lasting, painted = stage.canvas(), 0
            lasting.draw(board.dots.part(slice(painted, painted := shot.kept)))
            passing.reset(
                lasting.pixels if backdrop is None else board.with_backdrop(backdrop, 0.6)
            )
            marginals.draw(passing, shot.kept)
            if moving:
                board.draw_history(passing, shot)
                board.draw_move(passing, shot)
            caption.draw(passing, shot, moving)
            yield Frame(passing.pixels)

    shown = np.array([shot.kept for shot in film])
    return Scene(frames, [run], shown, board.dots.colors, [board.text, *VERDICTS.values()], 24)


class _Board:
    def __init__(self, run: Run, stage: Stage) -> None:
        self.run, self.stage, self.text = run, stage, text_color(stage)
        self.unit = unit = min(
            stage.width / 512, stage.height / 266, (stage.width * stage.height) ** 0.5 / 640 + 0.42
        )
        corner = np.array([EDGE, EDGE + STRIP]) * unit
        extent = (stage.width, stage.height) - corner - np.array([EDGE + STRIP, CAPTION]) * unit
        self.view = View.fitting(run.target, corner, extent)
        self.corners = self.view(run.target.frame)
        # Here a dot stands for one sample and nothing else: all are alike, and none is pale.
        radii = dot_radii(run, stage, self.view, tonal=False)
        radii = radii if stage.settings.dot_size else radii.clip(min=0.9 * unit)
        colors = _deepened(dot_colors(run, stage), stage) if stage.tonal else dot_colors(run, stage)
        self.dots = Dots(self.view(run.trace.points), radii, colors)

    def with_backdrop(self, density: Floats, strength: float) -> Colors:
        """An empty canvas with a density, in gray, where the target lies."""
        target, pixels = self.run.target, self.stage.canvas().pixels
        corners = self.view(target.corners)
        (left, top), (right, bottom) = np.rint(corners).astype(int).clip(min=0)
        area = pixels[top:bottom, left:right]
        if area.size:
            high = np.quantile(density[density > density.mean() / 10][::7], 0.97)  # not the peaks
            levels = ((density / high).clip(max=1) ** 0.8 * 255 * strength).astype(np.uint8)
            shade = Image.fromarray(levels).resize(area.shape[::-1], Image.Resampling.BILINEAR)
            area[...] = mix(area, self.text, np.asarray(shade).astype(np.uint32))
        return pixels

    def draw_history(self, canvas: Canvas, shot: Shot) -> None:
        """Recent misses, the other chains, and the points that burn-in is going to discard."""
        unit, moves = self.unit, [event for event in shot.past if event.path is not None]
        if moves and not shot.event.kept and shot.event.phase != "sampling":
            visited = [
                event.path[-1:] for event in moves if event.accepted and event.path is not None
            ]
            visited += [event.others for event in moves[::4] if event.others is not None]
            if visited:
                left = 1 - shot.discarded
                canvas.stamp(
                    self.view(np.vstack(visited)), 1.7 * unit * left, self.text, 0.45 * left
                )
        if shot.discarded:
            return
        misses = [
            each.path[-1] for each in moves[-8:] if not each.accepted and each.path is not None
        ]
        draw_crosses(canvas, self.view(np.reshape(misses, (-1, 2))), 3 * unit, REJECTED, 0.7)
        if (others := shot.event.others) is not None:
            draw_bystanders(canvas, self.view(others), unit, self.stage)

    def draw_move(self, canvas: Canvas, shot: Shot) -> None:
        event, unit, paper = shot.event, self.unit, pack(self.stage.paper)
        if event.path is None or shot.discarded:
            return
        for guide in event.guides:
            canvas.line(self.view(guide), 1.4 * unit, PROPOSED, 0.75)
        path = _part_of(self.view(event.path), shot.proposed)
        if len(event.path) > 1:
            canvas.line(path, 5 * unit, paper)
            canvas.line(path, 2.4 * unit, VERDICTS[shot.verdict])
            canvas.stamp(path[:1], 4.8 * unit, paper)
            canvas.stamp(path[:1], 3.6 * unit, self.text)
        draw_badge(canvas, path[-1], shot.verdict, 6.3 * unit, paper)


def _deepened(colors: Colors, stage: Stage) -> Colors:
    rgb = unpack(colors)[:, :3]
    gain = (150 / visibility(rgb, stage.paper).clip(min=1)).clip(min=1)[:, None]
    return pack((stage.paper + gain * np.subtract(rgb, stage.paper, dtype=float)).clip(0, 255))


def _part_of(path: Points, share: float) -> Points:
    stops = np.append(np.arange(int(share * (len(path) - 1)) + 1), share * (len(path) - 1))
    return np.column_stack([np.interp(stops, range(len(path)), axis) for axis in path.T])
