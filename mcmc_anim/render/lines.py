"""Each chain's path builds up as translucent line art. Jumps leave no line."""

import numpy as np

from ..arrays import Field, at, batches, spread
from ..trace import Run
from . import schedule
from .canvas import Canvas
from .dots import accumulate
from .ink import dot_colors, head_colors, showing
from .routes import MOST_COMETS, Comets, along, legs
from .stage import Scene, Stage

DEPTH = 2.6  # the summed opacity of the lines over a typical point of ink
OVER_PAPER = 0.06  # a line's strength where it crosses bare paper, so that gaps stay open
LEGS_AT_ONCE = 100  # lines that are drawn together do not darken each other


def draw(run: Run, stage: Stage) -> Scene:
    trace, target, settings = run.trace, run.target, stage.settings
    view, count = stage.view(target), len(run.trace.points)
    colors, in_logo_colors = dot_colors(run, stage), settings.color in ("logo", "channels")
    radius, step = 0.6 * max(stage.unit, 0.9), 0.8 * max(stage.unit, 0.9) / view.scale

    # Chains cross pale ink less often, so there each line counts for more.
    plateau = spread(target.pmf)
    typical = float(np.median(at(plateau, trace.points[:2000]))) or float(plateau.max())
    boost = np.sqrt(typical / plateau.clip(min=typical / 9)) if in_logo_colors else 1
    strength = Field((target.pmf > plateau / 3) * boost)
    trial = np.arange(0, count, 1 + count // 1000)
    trial_points = along(legs(trace, trial, curved=True), step)[0]
    inked_length = np.count_nonzero(strength(trial_points)) * step * count / len(trial)
    layers = inked_length * typical * 2 * radius / view.scale
    opacity = float(np.clip(DEPTH / (layers + 1e-9), 0.04, 0.8))

    def paint(canvas: Canvas, which: slice) -> None:
        samples = np.arange(which.start, which.stop)
        for batch in batches(len(samples), LEGS_AT_ONCE):
            points, leg, _ = along(legs(trace, samples[batch], curved=True), step)
            weight, color = strength(points), colors[samples[batch]][leg]
            if in_logo_colors:
                color = np.where(weight > 0, showing(target.color_at(points), target, stage), color)
            weight = (opacity * np.where(weight > 0, weight, OVER_PAPER)).clip(max=0.9)
            canvas.stamp(view(points), radius, color, weight)

    heads = head_colors(colors, MOST_COMETS, stage)
    comets = Comets(trace, stage, view, heads)
    times = schedule.clock(count, settings.frames)

    def overlay(canvas: Canvas, frame: int) -> None:
        comets.draw(canvas, times[frame], moves=1, length=60, width=1.6, curved=True)

    shown = schedule.shown(trace, settings.frames)
    return accumulate(stage, shown, paint, overlay, colors, heads)._replace(shades=8)
