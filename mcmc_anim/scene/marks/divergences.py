"""A cross on each draw whose path diverged, and a key that counts them, over any style."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...common.arrays import Ints, Points
from ...common.colors import DIVERGENT_RED, Colors, is_dark, pack
from ...common.labels import counted_divergences
from ..scene import Frame, Placement, Scene
from ..shapes import Lines, Shape, Text
from ..space.axes import axis_name
from ..space.axis_labels import GAP, LINE, TEXT, width_of
from ..space.layout import Layout
from ..styles.dots import CROSS

ON_LIGHT, ON_DARK = DIVERGENT_RED, (255, 112, 92)
REACH, STROKE, KEYLINE = 3.0, 1.7, 0.8  # units
MOST_MARKS = 400  # more would hide the samples, and each frame must draw them all


def with_divergences(scene: Scene, layout: Layout) -> Scene:
    for placed in scene.placements:
        trace = placed.run.plotted
        has_any = trace.divergent is not None and trace.divergent.any()
        if has_any and placed.run.input.axes:
            scene = _marked(scene, placed, layout)
    return scene


def _marked(scene: Scene, placed: Placement, layout: Layout) -> Scene:
    color = pack(ON_DARK if is_dark(layout.paper) else ON_LIGHT)
    turns = _turns(placed)
    total = max(placed.run.input.divergences, len(turns))
    if len(turns) > MOST_MARKS:
        turns = np.sort(np.random.default_rng(0).choice(turns, MOST_MARKS, replace=False))
    centres = _centres(placed, turns)
    counts = turns.searchsorted(placed.counts).tolist()
    right, top = _key_corner(placed, total, layout)

    @lru_cache(maxsize=1)  # so that a pause has the same shapes, and is not drawn again
    def marks(count: int) -> list[Shape]:
        if not count:
            return []
        words = counted_divergences(total * count // len(turns))
        unit = layout.unit
        sign = np.array([[right - (width_of(words) + GAP + REACH) * unit, top + 0.6 * TEXT * unit]])
        return [
            *_crosses(centres[:count], color, layout),
            *_crosses(sign, color, layout),
            Text(words, right, top, TEXT * unit, color, 1),
        ]

    def play() -> Iterator[Frame]:
        # They are drawn anew over each frame, so that later samples cannot bury them.
        for frame, count in zip(scene.play(), counts, strict=True):
            yield Frame.together([frame, Frame(passing=marks(count))])

    return scene._replace(play=play, colors=scene.colors.adding(color))


def _turns(placed: Placement) -> Ints:
    """The places of the divergent samples in the order shown.

    A style may show the samples in any order. Sorting both lists of points pairs them up again.
    """
    trace = placed.run.plotted
    assert trace.divergent is not None
    shown = np.lexsort(placed.points.T)
    drawn = np.lexsort(trace.points.T)
    return np.sort(shown[trace.divergent[drawn]])


def _centres(placed: Placement, turns: Ints) -> Points:
    """One that lies beyond the plot is marked at its edge."""
    plot = placed.run.plot
    points = placed.points[turns].clip(*plot.corners)
    if len(placed.run.input.axes) == 1:  # a height means nothing, so they go along the axis
        points[:, 1] = plot.height - 0.5
    return placed.view(points)


def _key_corner(placed: Placement, count: int, layout: Layout) -> tuple[float, float]:
    """Its top right: above the plot if the name of y leaves room there, or else just inside."""
    input = placed.run.input
    unit = layout.unit
    (_, top), (right, _) = placed.view(input.plot.corners)
    if len(input.axes) == 2:
        name = axis_name(input, 1, placed.view, layout, unit)
        name_ends = name.x + width_of(name.words, bold=True) * name.size / TEXT
        if name_ends + (width_of(counted_divergences(count)) + LINE + GAP) * unit < right:
            return right, name.y
    return right, top


def _crosses(centres: Points, color: Colors, layout: Layout) -> list[Shape]:
    """A keyline in the paper's colour sets them off from the samples."""
    strokes = centres[:, None, None] + REACH * layout.unit * CROSS
    return [
        Lines.of(strokes, (STROKE + 2 * KEYLINE) * layout.unit, pack(layout.paper)),
        Lines.of(strokes, STROKE * layout.unit, color),
    ]
