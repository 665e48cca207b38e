"""Where the plot, the words and the running trace go, on a canvas of any shape."""

from typing import NamedTuple, Self

import numpy as np

from ....common.arrays import Floats
from ....targets.input import Input
from ...space.axis_labels import axes_room
from ...space.layout import Layout, View, framing

# In units. Text is 14 of them high.
STRIP, EDGE = 38, 10  # the depth of a marginal histogram, and the margin
WORDS = 310, 92  # the room for four lines
LEAST_TRACE, MOST_TRACE = 85, 190


class Arrangement(NamedTuple):
    unit: float
    view: View
    plot: Floats  # two corners, as are the rest
    words: Floats
    trace: Floats | None

    @classmethod
    def of(cls, input: Input, layout: Layout, marginals: bool) -> Self:
        """The words go beside the plot, unless that would make it much smaller."""
        size, shown = np.array([layout.width, layout.height], float), framing(input, layout.look)
        unit = np.sqrt(size.prod()) / 640 + 0.42
        if layout.in_step:
            unit *= 1.3
        elif np.divide(*size) > 1.25 * np.divide(*np.ptp(shown, axis=0)):
            # The words will stand beside the plot, which needs half of the width.
            unit = min(unit, max(0.46 * size[0] / (WORDS[0] + EDGE), 0.9))
        unit = min(unit, size[0] / (WORDS[0] + 2 * EDGE), size[1] / 266)
        room_before, room_after = axes_room(input)
        if marginals:
            room_before[1] += STRIP
            room_after[0] = max(room_after[0], STRIP)
        before, after = unit * (EDGE + room_before), unit * (EDGE + room_after)

        def scale(taken: tuple[float, float]) -> float:
            room = size - before - after - unit * np.array(taken)
            return float((room / np.ptp(shown, axis=0)).min())

        beside = scale((WORDS[0] + EDGE, 0)) > 0.7 * scale((0, WORDS[1]))
        fitted = max(scale((WORDS[0] + EDGE, 0) if beside else (0, WORDS[1])), 1e-3)
        extent = fitted * np.ptp(shown, axis=0)
        block = before + extent + after
        if beside:
            width = min(size[0] - block[0] - EDGE * unit, 1.5 * WORDS[0] * unit)
            corner = (size - block - (width + EDGE * unit, 0)) / 2
            left, top = (
                corner[0] + block[0],
                max(corner[1], size[1] / 2 - 190 * unit) + 2 * EDGE * unit,
            )
            spare = min(size[1] - 2 * top - WORDS[1] * unit, 1.4 * MOST_TRACE * unit)
        else:
            spare = min(size[1] - block[1] - WORDS[1] * unit, MOST_TRACE * unit)
            spare *= spare >= LEAST_TRACE * unit
            corner = (size - block - (0, WORDS[1] * unit + spare)) / 2
            width = max(block[0] - 2 * EDGE * unit, WORDS[0] * unit)
            left, top = (size[0] - width) / 2, corner[1] + block[1]

        words = np.array([(left, top), (left + width, top + WORDS[1] * unit)])
        trace = np.array([(left, words[1, 1]), words[1] + (0, spare - EDGE * unit)])
        view = View.fitting(shown, corner + before, extent)
        return cls(unit, view, view(shown), words, trace if spare >= LEAST_TRACE * unit else None)
