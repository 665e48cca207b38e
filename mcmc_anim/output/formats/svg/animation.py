"""When each shape shows, and how those that move do so."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from ....scene.shapes import Fade, Particles, Shape, Uncovered
from ....scene.timing.timeline import Timeline
from ....scene.window import Window
from .drawing import Drawing
from .leaves import Leaf, leaves, still
from .paths import dots_path, number

MOST_DISCS = 1100  # of a mask; more would be slow to play
ARRIVALS = 4  # groups in which particles appear


@dataclass
class _Item:
    leaf: Leaf
    start: float
    end: float
    markup: str = ""  # unless it changes from frame to frame
    values: list[tuple[float, float]] = field(default_factory=list)  # if so: when, and how far on


def animated(themes: Sequence[Timeline], drawing: Drawing) -> str:
    timing = themes[0].timing
    lasting, passing = _items(themes, drawing)

    # Every time is measured from this one's start. Unlike <animate>, <set> costs nothing meanwhile.
    repeats = ";t.end" * timing.loop
    period = f'begin="0s{repeats}" dur="{_seconds(timing.seconds)}"'
    clock = f'<g><set id="t" attributeName="opacity" to="1" {period}/></g>'
    under = _timed(lasting, timing.seconds, drawing)
    # With no background to paint over them, the dots' rims fade as the artwork takes their place.
    growing = [item for item in passing if isinstance(item.leaf.shape, Uncovered)]
    if themes[0].layout.transparent and themes[0].endings and growing:
        last = max(growing, key=lambda item: item.end)
        fade = _animate("opacity", ["1", "1", "0"], [0, 0.5, 1], last.start, last.end)
        under = f"<g>{fade}{under}</g>"
    return clock + under + _timed(passing, timing.seconds, drawing)


def _items(themes: Sequence[Timeline], drawing: Drawing) -> tuple[list[_Item], list[_Item]]:
    """Follow each shape through the frames in which it shows."""
    layout, total = themes[0].layout, themes[0].timing.seconds
    canvas = Window.whole(layout.width, layout.height)
    lasting: list[_Item] = []
    passing: list[_Item] = []
    latest: dict[Hashable, _Item] = {}
    start = 0.0

    def clear(window: Window, items: list[_Item]) -> None:
        for item in (each for each in items if window.holds(each.leaf.window)):
            item.end = min(item.end, start)

    for timed in zip(*(theme.frames() for theme in themes), strict=True):
        frames, end = [frame for frame, _ in timed], max(timed[0][1], start)
        for leaf in leaves([frame.lasting for frame in frames], canvas):
            if isinstance(leaf.shape, Fade):
                clear(leaf.window, lasting)
            else:
                lasting.append(_Item(leaf, start, total, drawing.markup(leaf)))
        over = list(leaves([[*frame.passing, *frame.pointers] for frame in frames], canvas))
        for leaf in over:
            if isinstance(leaf.shape, Fade):
                clear(leaf.window, lasting)
        for leaf in still(over):
            motion = _motion(leaf.shape)
            markup = "" if motion else drawing.markup(leaf)
            key, progress = motion or (markup, 0)
            if key not in latest or latest[key].end != start:
                latest[key] = _Item(leaf, start, end, markup)
                passing.append(latest[key])
            latest[key].end = end
            if motion:
                latest[key].values.append((start, progress))
        start = end
    lasting, passing = (
        [each for each in items if each.end > each.start] for items in (lasting, passing)
    )
    return lasting, passing


def _motion(shape: Shape) -> tuple[Hashable, float] | None:
    """For a shape that changes from frame to frame: what stays the same, and how far on it is."""
    match shape:
        case Particles():
            return shape.flight, shape.time
        case Uncovered():
            return shape.mask, shape.share
    return None


def _timed(items: Sequence[_Item], total: float, drawing: Drawing) -> str:
    """Neighbours that show at the same times share one group."""
    groups = []
    for (start, end), together in groupby(items, lambda item: (item.start, item.end)):
        if markup := "".join(item.markup or _moving(item, drawing) for item in together):
            groups.append(_shown(markup, start, end, total))
    return "".join(groups)


def _shown(markup: str, start: float, end: float, total: float) -> str:
    if end < total:
        return f'<g class="b" display="none">{_set("display", "inline", start, end)}{markup}</g>'
    return f'<g class="a">{_set("display", "none", 0, start)}{markup}</g>' if start else markup


def _moving(item: _Item, drawing: Drawing) -> str:
    if not item.values:
        return ""
    markup = _flight if isinstance(item.leaf.shape, Particles) else _uncovering
    return drawing.within(item.leaf.window, markup(item, drawing))


def _uncovering(item: _Item, drawing: Drawing) -> str:
    """A picture, seen through discs that grow or shrink."""
    masks, window = [each.mask for each in item.leaf.themes], item.leaf.window
    count = min(len(masks[0].centres), MOST_DISCS)
    chosen = np.random.default_rng(0).permutation(len(masks[0].centres))[:count]
    discs = drawing.placed(masks[0].centres[chosen], window)
    discs = discs[drawing.in_reading_order(discs)]
    # Fewer discs must be larger, and the more so as chance leaves gaps among them.
    diameter = 2 * masks[0].radius * drawing.scale * (len(masks[0].centres) / count) ** 0.7
    some = item.values[:: max(1, len(item.values) // 5)]
    times, shares = np.transpose([*some, (item.end, item.values[-1][1])])
    widths = [number(diameter * share) for share in shares]
    growth = _animate("stroke-width", widths, times, item.start, item.end)
    picture = still(leaves([mask.picture for mask in masks], window))
    mask = drawing.define("mask", f'<path stroke="#fff" d="{dots_path(discs)}">{growth}</path>')
    content = drawing.background() + "".join(map(drawing.markup, picture))
    return f'<g mask="url(#{mask})">{content}</g>'


def _flight(item: _Item, drawing: Drawing) -> str:
    """Particles that look alike are one path, whose points move from pose to pose."""
    flights, (seconds, moments) = (
        [each.flight for each in item.leaf.themes],
        np.transpose(item.values),
    )
    passed = [time for time in flights[0].times if moments[0] < time < moments[-1]]
    times = np.array([moments[0], *passed, moments[-1]])
    poses = [[flight.at(time) for flight in flights] for time in times]
    places = [drawing.placed(pose[0].centres, item.leaf.window) for pose in poses]
    when = np.interp(times, moments, seconds)

    # Each has one colour, and changes to another once, where most of the change is.
    classes = np.array([drawing.color_classes([each.colors for each in pose]) for pose in poses])
    change = int((classes[1:] != classes[:-1]).sum(axis=1).argmax())
    switch = (when[change] + when[change + 1]) / 2
    trials = np.linspace(times[0], times[min(2, len(times) - 1)], ARRIVALS + 1)
    arrival = np.sum([flights[0].at(time).opacities < 0.5 for time in trials], axis=0).clip(
        max=ARRIVALS
    )
    widths = drawing.widths(2 * poses[-1][0].radii)

    paths = []
    for (first, last, late, width), members in drawing.alike(
        classes[change], classes[-1], arrival, widths
    ):
        members = members[drawing.in_reading_order(places[-1][members])]
        shapes = [dots_path(each[members]) for each in places]
        inner = _animate("d", shapes, when, item.start, item.end)
        inner += _set("class", f"c{first:.0f}", item.start, switch) * (first != last)
        inner += _set(
            "display", "none", item.start, np.interp(trials[int(late)], moments, seconds)
        ) * bool(late)
        paths.append(f'<path class="c{last:.0f}" stroke-width="{number(width)}">{inner}</path>')
    return "".join(paths)


def _set(attribute: str, value: str, start: float, end: float) -> str:
    markup = f'<set attributeName="{attribute}" to="{value}" {_interval(start, end)}/>'
    return markup if end > start else ""


def _animate(
    attribute: str, values: Sequence[str], times: ArrayLike, start: float, end: float
) -> str:
    """The first of `times` counts as the start, and the last as the end."""
    shares = np.subtract(times, np.min(times)) / (np.ptp(times) or 1)
    keys = ";".join(f"{share:.3g}" for share in [*shares[:-1], 1])
    return (
        f'<animate attributeName="{attribute}" {_interval(start, end)} '
        f'keyTimes="{keys}" values="{";".join(values)}"/>'
    )


def _interval(start: float, end: float) -> str:
    return f'begin="t.begin+{_seconds(start)}" dur="{_seconds(round(end, 3) - round(start, 3))}"'


def _seconds(time: float) -> str:
    return f"{max(time, 0):.3f}".rstrip("0").rstrip(".") + "s"
