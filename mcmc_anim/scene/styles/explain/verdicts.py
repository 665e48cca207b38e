"""The marks and the caption with which the explained view tells what became of a proposal."""

import numpy as np

from ....common.arrays import Points
from ....common.colors import WHITE, Colors, pack
from ....raster.canvas import Canvas
from ....raster.lettering import Lettering
from ....sampling.trace import Run
from ...ink import text_color
from ...stage import Stage
from .replay import Shot

PROPOSED, ACCEPTED, REJECTED = pack([(30, 125, 230), (15, 160, 100), (228, 55, 55)])
VERDICTS = {"proposed": PROPOSED, "accepted": ACCEPTED, "rejected": REJECTED}
RING = np.column_stack([np.cos(turn := np.linspace(0, 2 * np.pi, 25)), np.sin(turn)])
TICK = np.array([(-0.5, 0.05), (-0.15, 0.42), (0.52, -0.38)])
CROSS = np.array([(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1)])
CAPTION = 62  # its height, in units


def draw_badge(canvas: Canvas, centre: Points, verdict: str, radius: float, paper: Colors) -> None:
    """A ring for a proposal, a ticked disc for an acceptance and a cross for a rejection."""
    if verdict == "proposed":
        canvas.stamp(centre[None], radius, paper)
        canvas.line(centre + 0.8 * radius * RING, 0.3 * radius, PROPOSED)
    elif verdict == "accepted":
        canvas.stamp(centre[None], 1.15 * radius, paper)
        canvas.stamp(centre[None], radius, ACCEPTED)
        canvas.line(centre + radius * TICK, 0.26 * radius, pack(WHITE))
    else:
        canvas.line(centre + 0.7 * radius * CROSS, 0.75 * radius, paper)
        canvas.line(centre + 0.7 * radius * CROSS, 0.4 * radius, REJECTED)


def draw_bystanders(canvas: Canvas, centres: Points, unit: float, stage: Stage) -> None:
    """Other chains are hollow, so that no sample looks like one. A crowd is a haze."""
    if len(centres) > 100:
        canvas.stamp(centres, 1.1 * unit, PROPOSED)
    else:
        canvas.stamp(centres, 3 * unit, text_color(stage), 0.8)
        canvas.stamp(centres, 1.9 * unit, pack(stage.paper))


class Caption:
    """Two lines: the phase and the figures on the left, the present move on the right."""

    def __init__(self, run: Run, stage: Stage, unit: float, width: float) -> None:
        self._run, self._stage, self._unit = run, stage, unit
        self._left, self._right = (stage.width - width) / 2, (stage.width + width) / 2
        self._title, self._detail = Lettering(17 * unit, bold=True), Lettering(14 * unit)

    def draw(self, canvas: Canvas, shot: Shot, moving: bool) -> None:
        event, stage, unit, pixels = shot.event, self._stage, self._unit, canvas.pixels
        text, right, top = text_color(stage), self._right, stage.height - (CAPTION - 6) * unit
        pixels[round(top) :] = stage.background
        figures = [f"step {event.step:,}", f"{shot.kept:,} kept"]
        if event.acceptance is not None:
            figures.append(f"{event.acceptance:.0%} accepted")
        self._title.write(
            pixels, f"{self._run.sampler}: {event.phase}", self._left, top + 2 * unit, text
        )
        self._detail.write(pixels, "   ".join(figures), self._left, top + 27 * unit, text)
        if not moving:
            return

        note, color = ("discarded", REJECTED) if shot.discarded else (event.note, text)
        if event.path is not None and not shot.discarded:
            badge = np.array([right - 8 * unit, top + 13 * unit])
            draw_badge(canvas, badge, shot.verdict, 7.5 * unit, pack(stage.paper))
            note, right = f"{note}: {shot.verdict}", right - 22 * unit
            if others := self._run.trace.chains - 1:
                draw_bystanders(canvas, badge[None] + (0, 22 * unit), unit, stage)
                self._detail.write(
                    pixels,
                    f"{others:,} more chain{'s' * (others > 1)}",
                    right,
                    top + 27 * unit,
                    text,
                    1,
                )
        self._detail.write(pixels, note, right, top + 5 * unit, color, align=1)
