"""Axes in real units, and the target's contours, for inputs that are not pictures."""

import numpy as np

from ...common.arrays import Points
from ...targets.input import Input
from ...targets.plot import CurvePlot, Plot
from ..shapes import Lines, Shape, Text
from .axis_labels import GAP, LINE, TEXT, fitted_name, scale_of, ticks_along
from .layout import Layout, View

CONTOURS = (0.25, 0.5, 0.75, 0.9, 0.99)  # the shares of the mass that they enclose
MARK = 4  # the length of a tick, in units
CURVE_LINE, BAR_LINE = 1.8, 1.2  # widths, in units
ARROWHEAD = np.array([(-5, 8), (0, 0), (5, 8)])


def axes(input: Input, view: View, layout: Layout, unit: float) -> list[Shape]:
    """Along the bottom of the grid, and along its left side if it has a y."""
    corners = view(input.plot.corners)
    color = layout.text_color
    size = TEXT * unit
    origin = np.array([corners[0, 0], corners[1, 1]])
    shapes = list[Shape]()
    for axis in range(len(input.axes)):
        ends = np.array([origin, origin])
        ends[:, axis] = corners[:, axis]
        scale = scale_of(input, axis)
        ticks = ticks_along(scale, axis, np.ptp(corners[:, axis]) / unit)
        shares = [(tick.value - scale.start) / (scale.end - scale.start) for tick in ticks]
        places = ends[0] + np.outer(shares, ends[1] - ends[0])
        outward = np.array((0, 1) if axis == 0 else (-1, 0))
        marks = np.stack([places, places + MARK * unit * outward], axis=1)
        shapes += [Lines.of(ends, unit, color, 0.6), Lines.of(marks, unit, color, 0.6)]
        for tick, (x, y) in zip(ticks, (places + GAP * unit * outward).tolist(), strict=True):
            if axis == 0:
                shapes.append(Text(tick.label, x, y, size, color, 0.5))
            else:
                shapes.append(Text(tick.label, x, y - 0.6 * size, size, color, 1))
        shapes.append(axis_name(input, axis, view, layout, unit))
    return shapes


def axis_name(input: Input, axis: int, view: View, layout: Layout, unit: float) -> Text:
    """With any factor and offset. It is outside the plot, where no sample can cover it."""
    (left, top), (right, bottom) = view(input.plot.corners).tolist()
    note = scale_of(input, axis).note
    words, size = fitted_name(input.axes[axis], note, (right - left) / unit)
    name = Text(words, left, top - (LINE + GAP) * unit, size * unit, layout.text_color, bold=True)
    if axis == 0:
        return name._replace(x=(left + right) / 2, y=bottom + (GAP + LINE) * unit, align=0.5)
    return name


def contours(input: Input, view: View, layout: Layout, unit: float) -> list[Shape]:
    """In one dimension it is the curve, and `view` is that of the area under it."""
    plot = input.plot
    if not input.target.known or not input.axes:
        return []
    if isinstance(plot, CurvePlot):
        return _curve(plot, view, layout, unit)
    return [Lines.of(view(line), 0.9 * unit, layout.tint(110)) for line in _contour_lines(plot)]


def _curve(plot: CurvePlot, view: View, layout: Layout, unit: float) -> list[Shape]:
    """Where it runs off the top it is left open, with an arrowhead."""
    width = unit * (BAR_LINE if plot.whole_numbers else CURVE_LINE)
    lines = Lines.of(view(plot.outline), width, layout.text_color)
    top = view(plot.corners)[0, 1]
    shown = np.flatnonzero((lines.starts[:, 1] > top) | (lines.ends[:, 1] > top))

    is_cut = np.pad(plot.curve[:, 1] == 0, 1)
    stretches = np.flatnonzero(np.diff(is_cut)).reshape(-1, 2)  # the start and the stop of each
    tips = view(plot.curve[stretches.sum(axis=1) // 2])
    arrowheads = Lines.of(tips[:, None] + unit * ARROWHEAD, width, layout.text_color)
    return [lines.select(shown), arrowheads] if len(tips) else [lines]


def _contour_lines(plot: Plot) -> list[Points]:
    from contourpy import contour_generator

    heights = np.sort(plot.pmf[::2, ::2], axis=None)[::-1]
    mass = heights.cumsum() / heights.sum() * plot.pmf.sum()  # a tail may run off the plot
    shares = [share for share in CONTOURS if share < mass[-1]]
    # A hair lower, so that the outline of a flat top counts as a contour.
    levels = {float(heights[mass.searchsorted(share)]) * 0.999 for share in shares}
    generator = contour_generator(z=plot.pmf, line_type="Separate")
    lines = [np.asarray(line) for level in sorted(levels) for line in generator.lines(level)]
    return [np.vstack([line[::3], line[-1:]]) + 0.5 for line in lines]
