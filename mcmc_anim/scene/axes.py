"""Axes in real units, and the target's contours, for inputs that are not pictures."""

import math

import numpy as np

from ..common.arrays import Floats, Points
from ..target.input import Input
from ..target.target import Target
from .layout import Layout, View
from .shapes import Lines, Shape, Text
from .under_curve import curve_of

CONTOURS = (0.25, 0.5, 0.75, 0.9, 0.99)  # the shares of the mass that they enclose
TEXT = 13  # units


def axes(input: Input, view: View, layout: Layout, unit: float) -> list[Shape]:
    """Along the bottom of the grid, and along its left side if it has a y."""
    corners, color = view(input.target.corners), layout.text_color
    origin, shapes = np.array([corners[0, 0], corners[1, 1]]), list[Shape]()
    for axis, name in enumerate(input.axes):
        ends = input.target.coordinates(input.target.corners)[:, axis]
        values = _ticks(ends.min(), ends.max(), np.ptp(corners[:, axis]) / (unit * (80, 55)[axis]))
        places = np.tile(origin, (len(values) + 2, 1))
        along = (np.append(values, ends) - ends[0]) / (ends[1] - ends[0])
        places[:, axis] = corners[0, axis] + along * np.ptp(corners[:, axis])
        marks = np.stack(
            [places[:-2], places[:-2] + unit * np.array([(0, 4), (-4, 0)][axis])], axis=1
        )
        shapes += [Lines.of(places[-2:], unit, color, 0.6), Lines.of(marks, unit, color, 0.6)]
        size = TEXT * unit
        for label, (x, y) in zip(_labels(values), places.tolist(), strict=False):
            below = Text(label, x, y + 5 * unit, size, color, 0.5)
            shapes.append(
                Text(label, x - 6 * unit, y - 0.6 * size, size, color, 1) if axis else below
            )
        right = Text(name, corners[1, 0], origin[1] - 1.35 * size, size, color, 1, bold=True)
        shapes.append(
            Text(name, origin[0] + 5 * unit, corners[0, 1], size, color, bold=True)
            if axis
            else right
        )
    return shapes


def contours(input: Input, view: View, layout: Layout, unit: float) -> list[Shape]:
    """In one dimension it is the curve, and `view` is that of the area under it."""
    target = input.target
    if not target.known or not input.axes:
        return []
    if target.dimensions == 1:
        return [Lines.of(view(curve_of(target)), 1.8 * unit, layout.text_color)]
    return [Lines.of(view(line), 0.9 * unit, layout.tint(110)) for line in _contour_lines(target)]


def _contour_lines(target: Target) -> list[Points]:
    from contourpy import contour_generator

    heights = np.sort(target.pmf[::2, ::2], axis=None)[::-1]
    mass = heights.cumsum() / heights.sum()
    # A hair lower, so that the outline of a flat top counts as a contour.
    levels = {float(heights[mass.searchsorted(share)]) * 0.999 for share in CONTOURS}
    generator = contour_generator(z=target.pmf, line_type="Separate")
    lines = [np.asarray(line) for level in sorted(levels) for line in generator.lines(level)]
    return [np.vstack([line[::3], line[-1:]]) + 0.5 for line in lines]


def _ticks(low: float, high: float, wanted: float) -> Floats:
    """Round values, 1, 2 or 5 times a power of ten apart."""
    rough = (high - low) / max(wanted, 3)
    power = 10.0 ** math.floor(math.log10(rough))
    step = min(
        (power * each for each in (1, 2, 5, 10)), key=lambda each: abs(math.log(each / rough))
    )
    return step * np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)


def _labels(values: Floats) -> list[str]:
    """With as few digits as tell them apart."""
    for digits in range(4, 16):
        labels = [f"{value + 0:.{digits}g}".replace("-", "−") for value in values.tolist()]
        if len(set(labels)) == len(labels):
            break
    return labels
