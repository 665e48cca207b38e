"""A run in one dimension, as points spread evenly under its curve.

Their x is the samples' own, so a wrong sampler fills the area unevenly. Any style can show them.
"""


import numpy as np

from ..common.arrays import Floats, Points
from .target import Target

WIDTH, HEIGHT = 512, 280  # cells
PEAK = 0.78  # of the height, which leaves room for bars that overshoot


def curve_of(line: Target) -> Points:
    """The graph of a density in x, in the cells of the area under it."""
    x = (np.arange(4 * WIDTH) + 0.5) / 4
    density = line.density(np.column_stack([x * line.width / WIDTH, np.full(len(x), 0.5)]))
    return np.column_stack([x, HEIGHT - density * (PEAK * HEIGHT / density.max())])


def area_under(line: Target) -> Target:
    heights = HEIGHT - curve_of(line)[:, 1]
    inside = (heights.reshape(WIDTH, 4).mean(axis=1) - np.arange(HEIGHT)[::-1, None]).clip(0, 1)
    (left, _), (right, _) = line.coordinates(line.corners)
    return Target(inside, (left, 0), ((right - left) / WIDTH, 1))


def lifted(points: Points, line: Target, curve: Points, shares: Floats | float) -> Points:
    """From the line's cells to the area's, at these shares of the curve's height."""
    x = points[..., 0] * WIDTH / line.width
    top = np.interp(x, curve[:, 0], curve[:, 1], left=HEIGHT, right=HEIGHT)
    return np.stack([x, HEIGHT - 0.5 - shares * (HEIGHT - 0.5 - top).clip(min=0)], axis=-1)
