"""The teaching view: a sampler's own record, replayed over a faint target.

Whatever is particular to a sampler comes in its events, so nothing here asks which one it is.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from ..arrays import Floats, Points
from ..colors import Colors, mix, pack, unpack, visibility
from ..trace import Event, Run
from .canvas import Canvas
from .ink import Dots, dot_colors, dot_radii, text_color
from .lettering import Lettering
from .marginals import Marginals
from .replay import Shot, shots
from .stage import Scene, Stage, View

PROPOSED, ACCEPTED, REJECTED = pack([(30, 125, 230), (15, 160, 100), (228, 55, 55)])
RING = np.column_stack([np.cos(turn := np.linspace(0, 2 * np.pi, 25)), np.sin(turn)])
TICK = np.array([(-0.5, 0.05), (-0.15, 0.42), (0.52, -0.38)])
CROSS = np.array([(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1)])
STRIP, CAPTION, EDGE = 44, 62, 12  # units: the histograms' depth, the caption's height, the margin


def draw(run: Run, stage: Stage) -> Scene:
    count = len(run.trace.points)
    events = (
        run.trace.events
        or [Event("sampling", n, n) for n in range(count, 0, -1 - count // 400)][::-1]
    )
    film = shots(events, stage.settings.frames)
    board = _Board(run, stage)

    def frames() -> Iterator[Colors]:
        lasting, passing = Canvas(board.with_backdrop(run.target.pmf, 0.16)), stage.canvas()
        marginals, painted = Marginals(run, stage, board.view, board.unit, board.corners, STRIP), 0
        fonts = Lettering(17 * board.unit, bold=True), Lettering(14 * board.unit)
        for frame, shot in enumerate(film, 1):
            event = shot.event
            kept = event.kept if shot.decided else shot.past[-1].kept if shot.past else 0
            board.dots.stamp(lasting, slice(painted, kept))
            painted = kept
            backdrop = event.backdrop
            passing.reset(
                lasting.pixels if backdrop is None else board.with_backdrop(backdrop, 0.6)
            )
            marginals.draw(passing, kept)
            if frame < len(film):
                board.draw_history(passing, shot)
                board.draw_move(passing, shot)
            board.draw_caption(passing, shot, kept, *fonts)
            yield passing.pixels

    shown = np.array([shot.event.kept for shot in film])
    return Scene(frames, shown, board.dots.colors, [board.text, PROPOSED, ACCEPTED, REJECTED], 20)


class _Board:
    def __init__(self, run: Run, stage: Stage) -> None:
        self.run, self.stage, self.text = run, stage, text_color(stage)
        self.unit = unit = min(
            stage.width / 512, stage.height / 358, (stage.width * stage.height) ** 0.5 / 600 + 0.3
        )
        corner = np.array([EDGE, EDGE + STRIP]) * unit
        extent = (stage.width, stage.height) - corner - np.array([EDGE + STRIP, CAPTION]) * unit
        self.view = View.fitting(run.target, corner, extent)
        self.corners = self.view(run.target.frame)
        # Here a dot stands for one sample and nothing else: all are alike, and none is pale.
        radii = dot_radii(run, stage, self.view, tonal=False)
        colors = _deepened(dot_colors(run, stage), stage) if stage.tonal else dot_colors(run, stage)
        self.dots = Dots(self.view(run.trace.points), radii, colors)
        self._caption_top = stage.height - (CAPTION - 6) * unit

    def with_backdrop(self, density: Floats, strength: float) -> Colors:
        """An empty canvas with a density, in gray, where the target lies."""
        target, pixels = self.run.target, self.stage.canvas().pixels
        corners = self.view(np.array([(0, 0), (target.width, target.height)]))
        (left, top), (right, bottom) = np.rint(corners).astype(int).clip(min=0)
        area = pixels[top:bottom, left:right]
        if area.size:
            # The top of the scale ignores a few peaks; the root keeps pale ink in sight.
            high = np.quantile(density[density > density.mean() / 10][::7], 0.9)
            levels = (np.sqrt(density / high).clip(max=1) * 255 * strength).astype(np.uint8)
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
        for event in moves[-8:]:
            if not event.accepted and event.path is not None:
                canvas.line(self.view(event.path[-1]) + 3 * unit * CROSS, 1.3 * unit, REJECTED, 0.7)
        if (others := shot.event.others) is not None:
            canvas.stamp(self.view(others), unit * (2.6 if len(others) < 100 else 1.1), PROPOSED)

    def draw_move(self, canvas: Canvas, shot: Shot) -> None:
        event, unit, paper = shot.event, self.unit, pack(self.stage.paper)
        if event.path is None or shot.discarded:
            return
        for guide in event.guides:
            canvas.line(self.view(guide), 1.4 * unit, PROPOSED, 0.75)
        path = _part_of(self.view(event.path), shot.proposed)
        color = PROPOSED if not shot.decided else ACCEPTED if event.accepted else REJECTED
        if len(event.path) > 1:
            canvas.line(path, 5 * unit, paper)
            canvas.line(path, 2.4 * unit, color)
            canvas.stamp(path[:1], 4.8 * unit, paper)
            canvas.stamp(path[:1], 3.6 * unit, self.text)
        _badge(canvas, path[-1], shot, 6.3 * unit, paper)

    def draw_caption(
        self, canvas: Canvas, shot: Shot, kept: int, title: Lettering, detail: Lettering
    ) -> None:
        event, unit, pixels = shot.event, self.unit, canvas.pixels
        left, right, top = EDGE * unit, self.stage.width - EDGE * unit, self._caption_top
        pixels[round(top) :] = self.stage.background
        title.write(pixels, f"{self.run.sampler}: {event.phase}", left, top + 2 * unit, self.text)
        figures = [f"step {event.step:,}", f"{kept:,} kept"]
        if event.acceptance is not None:
            figures.append(f"{event.acceptance:.0%} accepted")
        detail.write(pixels, "   ".join(figures), left, top + 27 * unit, self.text)

        note, color = event.note, self.text
        if kept == len(self.run.trace.points):
            note = ""
        elif shot.discarded:
            note, color = "discarded", REJECTED
        elif event.path is not None:
            verdict = (
                "proposed" if not shot.decided else "accepted" if event.accepted else "rejected"
            )
            note = f"{note}: {verdict}"
            _badge(
                canvas,
                np.array([right - 8 * unit, top + 13 * unit]),
                shot,
                7.5 * unit,
                pack(self.stage.paper),
            )
            right -= 22 * unit
        detail.write(pixels, note, right, top + 5 * unit, color, align=1)


def _deepened(colors: Colors, stage: Stage) -> Colors:
    rgb = unpack(colors)[:, :3]
    gain = (150 / visibility(rgb, stage.paper).clip(min=1)).clip(min=1)[:, None]
    return pack((stage.paper + gain * np.subtract(rgb, stage.paper, dtype=float)).clip(0, 255))


def _badge(canvas: Canvas, centre: Points, shot: Shot, radius: float, paper: Colors) -> None:
    """A ring for a proposal, a ticked disc for an acceptance and a cross for a rejection."""
    if not shot.decided:
        canvas.stamp(centre[None], radius, paper)
        canvas.line(centre + 0.8 * radius * RING, 0.3 * radius, PROPOSED)
    elif shot.event.accepted:
        canvas.stamp(centre[None], 1.15 * radius, paper)
        canvas.stamp(centre[None], radius, ACCEPTED)
        canvas.line(centre + radius * TICK, 0.26 * radius, pack((255, 255, 255)))
    else:
        canvas.line(centre + 0.7 * radius * CROSS, 0.75 * radius, paper)
        canvas.line(centre + 0.7 * radius * CROSS, 0.4 * radius, REJECTED)


def _part_of(path: Points, share: float) -> Points:
    stops = np.append(np.arange(int(share * (len(path) - 1)) + 1), share * (len(path) - 1))
    return np.column_stack([np.interp(stops, range(len(path)), axis) for axis in path.T])
