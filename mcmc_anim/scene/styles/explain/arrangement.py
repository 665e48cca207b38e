"""Where the plot, the words and the running trace go, on a canvas of any shape."""

import math
from typing import NamedTuple, Self

import numpy as np

from ....common.arrays import Floats
from ....sampling.run import Run
from ....targets.plot import CurvePlot
from ...space.axis_labels import axes_room
from ...space.layout import Layout, View, framing

# In units. Text is 14 of them high.
STRIP, EDGE = 38, 10  # the depth of a marginal histogram, and the margin
WORDS = 310, 92  # the room for four lines
LEAST_TRACE, MOST_TRACE = 105, 280  # its height, with its title and numbers
LEAST_TRACE_WIDTH = 230
LEAST_PLOT = 160  # the height that a plot keeps, rather than make room for a trace
LEAST_SIDE_BESIDE = 0.7  # of the side that a lone plot would have above the words
PANEL_HEIGHT = 580  # which holds a plot, the words and a trace
PANEL_ENLARGEMENT = 1.3  # of the unit, since a panel is only a part of what the room sees


class Arrangement(NamedTuple):
    unit: float
    view: View
    plot: Floats  # two corners, as are the rest
    words: Floats
    trace: Floats | None

    @classmethod
    def of(cls, run: Run, layout: Layout) -> Self:
        """The words go beside the plot, unless that would make it much smaller."""
        shown = framing(run.input, layout.look)
        is_curve = isinstance(run.plot, CurvePlot)
        shape = np.ptp(shown, axis=0)
        unit = _unit(layout, shape, is_curve)
        size = np.array([layout.width, layout.height]) / unit  # all is in units from here
        before, after = EDGE + axes_room(run.input)
        if not is_curve:
            before[1] += STRIP
            after[0] = max(after[0], EDGE + STRIP)

        def fitted(taken_width: float, taken_height: float) -> Floats:
            """The plot's extent in what is left. A curve takes any shape."""
            room: Floats = (size - before - after - (taken_width, taken_height)).clip(min=1)
            return room if is_curve else shape * (room / shape).min()

        traced = run.trace.walked is not None or layout.beside_a_chain
        in_a_row = size[0] >= WORDS[0] + LEAST_TRACE_WIDTH + 7 * EDGE
        depth = WORDS[1]  # of all that goes under the plot
        if traced:
            deeper = EDGE + LEAST_TRACE + (0 if in_a_row else WORDS[1])
            if fitted(0, deeper)[1] >= min(LEAST_PLOT, fitted(0, depth)[1]):
                depth = deeper
        beside = fitted(WORDS[0] + EDGE, 0)
        above = fitted(0, depth)

        least_share = 1 if is_curve or layout.in_step else LEAST_SIDE_BESIDE**2
        if beside.prod() > least_share * above.prod():
            extent = beside
            corner, words, trace = _beside(size, before + extent + after)
        else:
            extent = above
            if traced and in_a_row:
                corner, words, trace = _row_under(size, before + extent + after)
            else:
                corner, words, trace = _column_under(size, before + extent + after, traced)
        scale = unit * extent / shape
        view = View(scale[1], unit * (corner + before) - shown[0] * scale, scale[0] / scale[1])
        has_room = trace[1, 1] - trace[0, 1] > LEAST_TRACE - 1
        return cls(unit, view, view(shown), unit * words, unit * trace if has_room else None)


def _unit(layout: Layout, shape: Floats, is_curve: bool) -> float:
    width, height = layout.width, layout.height
    unit = math.sqrt(width * height) / 640 + 0.42
    if layout.in_step:
        unit = max(min(unit, 1), min(PANEL_ENLARGEMENT * unit, height / PANEL_HEIGHT))
    elif not is_curve and width / height > 1.25 * shape[0] / shape[1]:
        # The words will stand beside the plot, which needs half of the width.
        unit = min(unit, max(0.46 * width / (WORDS[0] + EDGE), 0.9))
    return min(unit, width / (WORDS[0] + 2 * EDGE), height / 266)


# Each of these places a block, which is the plot with its labels and histograms. It returns the
# block's corner, and the boxes of the words and the trace.


def _beside(size: Floats, block: Floats) -> tuple[Floats, Floats, Floats]:
    width = min(size[0] - block[0] - EDGE, 1.5 * WORDS[0])
    corner = (size - block - (width + EDGE, 0)) / 2
    height = min(size[1] - 3 * EDGE, WORDS[1] + MOST_TRACE)
    words = _box(corner[0] + block[0], (size[1] - height) / 2, width, WORDS[1])
    return corner, words, _box(words[0, 0], words[1, 1], width, height - WORDS[1])


def _column_under(size: Floats, block: Floats, traced: bool) -> tuple[Floats, Floats, Floats]:
    height = min(size[1] - block[1] - WORDS[1] - EDGE, MOST_TRACE)
    if traced and height > LEAST_TRACE - 1:
        corner = (size - block - (0, WORDS[1] + height + EDGE)) / 2
        width = size[0] - 4 * EDGE
    else:
        corner = (size - block - (0, WORDS[1])) / 2
        width = block[0] - 2 * EDGE
        height = 0
    width = max(width, WORDS[0])
    words = _box((size[0] - width) / 2, corner[1] + block[1], width, WORDS[1])
    return corner, words, _box(words[0, 0], words[1, 1], width, height)


def _row_under(size: Floats, block: Floats) -> tuple[Floats, Floats, Floats]:
    height = min(size[1] - block[1] - EDGE, MOST_TRACE)
    corner = (size - block - (0, height + EDGE)) / 2
    words = _box(2 * EDGE, corner[1] + block[1], *WORDS)
    left = words[1, 0] + 3 * EDGE
    return corner, words, _box(left, words[0, 1], size[0] - 2 * EDGE - left, height)


def _box(left: float, top: float, width: float, height: float) -> Floats:
    return np.array([(left, top), (left + width, top + height)])
