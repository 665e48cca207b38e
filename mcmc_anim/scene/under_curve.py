"""A run in one dimension, as points spread evenly under its curve.

Their x is the samples' own, so a wrong sampler fills the area unevenly. Any style can show them.
"""

from dataclasses import replace

import numpy as np

from ..common.arrays import Floats, Points
from ..sampling.run import Run
from ..sampling.trace import Ensemble, Misses, Relaxation, Walk
from ..target.input import Input, one_ink
from ..target.target import Target

WIDTH, HEIGHT = 512, 280  # cells
PEAK = 0.78  # of the height, which leaves room for bars that overshoot


def area_under(input: Input) -> Input:
    """The same input in two dimensions, if it had one."""
    line = input.target
    if line.dimensions == 2:
        return input
    x = (np.arange(4 * WIDTH) + 0.5) / 4
    density = line.density(np.column_stack([x * line.width / WIDTH, np.full(len(x), 0.5)]))
    heights = density * (PEAK * HEIGHT / density.max())
    inside = (heights.reshape(WIDTH, 4).mean(axis=1) - np.arange(HEIGHT)[::-1, None]).clip(0, 1)
    (left, _), (right, _) = line.coordinates(line.corners)
    area = Target(inside, (left, 0), ((right - left) / WIDTH, 1))
    area.known, area.curve = line.known, np.column_stack([x, HEIGHT - heights])
    return input._replace(target=area, artwork=one_ink(area))


def lifted(points: Points, line: Target, area: Target, shares: Floats | float) -> Points:
    """From the line's cells to the area's, at these shares of the curve's height."""
    assert area.curve is not None
    x = points[..., 0] * WIDTH / line.width
    top = np.interp(x, area.curve[:, 0], area.curve[:, 1], left=HEIGHT, right=HEIGHT)
    return np.stack([x, HEIGHT - 0.5 - shares * (HEIGHT - 0.5 - top).clip(min=0)], axis=-1)


def under_the_curve(run: Run) -> Run:
    if run.target.dimensions == 2:
        return run
    input, trace, record = area_under(run.input), run.trace, run.trace.record
    shares = np.random.default_rng(0).random(len(trace.points))
    match record:
        case Walk():
            record = record._replace(via=record.via[:, :0])
        case Misses(missed):  # the height of a throw is not recorded, so they go on the curve
            record = Misses(lifted(missed, run.target, input.target, 1))
        case Ensemble(states) | Relaxation(states):
            flying = lifted(states, run.target, input.target, shares[: states.shape[1]])
            record = Ensemble(np.concatenate([flying[:1], flying]))
    points = lifted(trace.points, run.target, input.target, shares)
    return Run(run.panel, input, replace(trace, points=points, record=record))
