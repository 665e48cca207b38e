"""Each chain's path builds up as translucent line art. Jumps leave no line."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...common.arrays import Field, Ints, batches
from ...raster.canvas import Canvas, spacing
from ...sampling.trace import Run
from .. import schedule
from ..comets import Comet, comets
from ..ink import dot_colors, head_colors, photo_box, plateaus, showing, underpainting
from ..routes import along, followable, legs
from ..stage import Scene, Stage
from .dots import accumulate

DEPTH = 2.6  # the summed opacity of the lines over a typical point of ink
OVER_PAPER = 0.07  # a line's strength where it crosses bare paper, so that gaps stay open
MOST_OPACITY = 0.8
LEGS_AT_ONCE = 100  # lines that are drawn together do not darken each other


def draw(run: Run, stage: Stage) -> Scene:
    run = followable(run, stage.settings)
    trace, target, settings = run.trace, run.target, stage.settings
    view, count = stage.view(target), len(run.trace.points)
    colors = dot_colors(run, stage)
    finest = 0.6 * max(stage.unit, 0.9)
    step = spacing(finest) / view.scale

    # Chains cross pale ink less often, so there each line counts for more.
    plateau, typical = plateaus(run)
    boost = np.sqrt(typical / plateau.clip(min=typical / 9)) if stage.tonal else 1
    strength = Field((target.pmf > plateau / 3) * boost)

    # Measure how many lines will lie on a point of ink: many must be faint, and few must be broad.
    trial = np.arange(0, count, 1 + count // 1000)
    on_ink = np.count_nonzero(strength(along(legs(trace, trial, curved=True), step)[0]))
    layers = on_ink * step * count / len(trial) * typical * 2 * finest / view.scale + 1e-9
    opacity = float(np.clip(DEPTH / layers, 0.04, MOST_OPACITY))
    radius = finest * float(np.clip(DEPTH / layers / MOST_OPACITY, 1, 5)) ** 0.8
    box = photo_box(target, stage, view)
    brushes = radius * (np.ones(count) if box is None else underpainting(count).clip(1, 5) ** 1.6)

    def stroke(canvas: Canvas, samples: Ints) -> None:
        brush = float(brushes[samples[0]])
        points, leg, _ = along(legs(trace, samples, curved=True), spacing(brush) / view.scale)
        weight, color = strength(points), colors[samples][leg]
        if stage.tonal:
            color = np.where(weight > 0, showing(target.color_at(points), target, stage), color)
        weight = (opacity * np.where(weight > 0, weight, OVER_PAPER)).clip(max=0.9)
        canvas.stamp(view(points), brush, color, weight, box)

    heads, times = head_colors(colors, stage), schedule.clock(count, settings.frames)
    shown = times.astype(np.intp)

    def paint(canvas: Canvas) -> Iterator[None]:
        for start, stop in pairwise([0, *shown]):
            for batch in batches(stop - start, LEGS_AT_ONCE):
                stroke(canvas, start + np.arange(batch.start, batch.stop))
            yield

    overlay = comets(trace, stage, view, times, heads, Comet(moves=1, lengths=60, width=1.6))
    return accumulate(run, stage, shown, paint, overlay, colors, heads[:1])._replace(shades=8)
