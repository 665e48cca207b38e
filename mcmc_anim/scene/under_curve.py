"""A run in one dimension, as points spread evenly under its curve.

Their x is the samples' own, so a wrong sampler fills the area unevenly. Any style can show them.
"""

from dataclasses import replace

import numpy as np

from ..common.arrays import Floats, Points
from ..sampling.run import Run
from ..sampling.trace import Ensemble, Misses, Relaxation, Walk
from ..targets.input import Input, one_ink
from ..targets.target import Target

WIDTH, HEIGHT = 512, 280  # cells
PEAK = 0.78  # of the height, which leaves room for bars that overshoot


def curve_of(line: Target) -> Points:
    """The graph of a density in x, in the cells of the area under it."""
    x = (np.arange(4 * WIDTH) + 0.5) / 4
    density = line.density(np.column_stack([x * line.width / WIDTH, np.full(len(x), 0.5)]))
    return np.column_stack([x, HEIGHT - density * (PEAK * HEIGHT / density.max())])


def area_under(input: Input) -> Input:
    """The same input in two dimensions, if it had one."""
    line = input.target
    if line.dimensions == 2:
        return input
    heights = HEIGHT - curve_of(line)[:, 1]
    inside = (heights.reshape(WIDTH, 4).mean(axis=1) - np.arange(HEIGHT)[::-1, None]).clip(0, 1)
    (left, _), (right, _) = line.coordinates(line.corners)
    area = Target(inside, (left, 0), ((right - left) / WIDTH, 1))
    area.known = line.known
    return input._replace(target=area, artwork=one_ink(area))


def lifted(points: Points, line: Target, curve: Points, shares: Floats | float) -> Points:
    """From the line's cells to the area's, at these shares of the curve's height."""
    x = points[..., 0] * WIDTH / line.width
    top = np.interp(x, curve[:, 0], curve[:, 1], left=HEIGHT, right=HEIGHT)
    return np.stack([x, HEIGHT - 0.5 - shares * (HEIGHT - 0.5 - top).clip(min=0)], axis=-1)


def under_the_curve(run: Run) -> Run:
    if run.target.dimensions == 2:
        return run
    curve, trace, record = curve_of(run.target), run.trace, run.trace.record
    shares = np.random.default_rng(0).random(len(trace.points))
    match record:
        case Walk():
            record = record._replace(via=record.via[:, :0])
        case Misses(missed):  # the height of a throw is not recorded, so they go on the curve
            record = Misses(lifted(missed, run.target, curve, 1))
        case Ensemble(states) | Relaxation(states):
            flying = lifted(states, run.target, curve, shares[: states.shape[1]])
            record = Ensemble(np.concatenate([flying[:1], flying]))
    points = lifted(trace.points, run.target, curve, shares)
    return Run(run.panel, area_under(run.input), replace(trace, points=points, record=record))
