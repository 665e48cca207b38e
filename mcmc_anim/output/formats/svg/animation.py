"""When each shape shows, and how those that move do so."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from ....common.arrays import Floats, Points
from ....scene.cycle import Cycle
from ....scene.shapes import Fade, Flight, Growth, Mask, Particles, Shape, Swelling, Uncovered
from ....scene.streaks import Gust, Streaks
from ....scene.timing.timeline import Timeline
from ....scene.window import Window
from .cycles import cycling
from .drawing import Drawing
from .leaves import Leaf, leaves, still
from .paths import dots_path, number, ring_path
from .streaks import dashes

MOST_DISCS = 1100  # of a mask; more would be slow to play
ARRIVALS = 4  # groups in which particles appear
GROWTH_KEYS = 5  # about so many radii describe how a mask's discs grow
FAR = 4  # windows, which is as good as endless
SWEEP_STEP = 0.35  # the difference in share between the bands of a mask that sweeps
GAP_EXPONENT = 0.7  # discs that are thinned out would keep their area at 0.5, but leave gaps


@dataclass
class _Item:
    leaf: Leaf
    start: float
    end: float
    markup: str = ""  # unless it changes from frame to frame
    values: list[tuple[float, float]] = field(default_factory=list)  # if so: when, and how far on


def animated(timeline: Timeline, drawing: Drawing) -> str:
    timing = timeline.timing
    lasting, passing = _items(timeline, drawing)

    # Every time is measured from this one's start. Unlike <animate>, <set> costs nothing meanwhile.
    repeats = ";t.end" if timing.loop else ""
    period = f'begin="0s{repeats}" dur="{_seconds(timing.seconds)}"'
    clock = f'<g><set id="t" attributeName="opacity" to="1" {period}/></g>'
    under = _timed(lasting, timing.seconds, drawing)
    # With no background to paint over them, the dots' rims fade as the artwork takes their place.
    growing = [item for item in passing if isinstance(item.leaf.shape, Uncovered)]
    if timeline.layout.transparent and timeline.endings and growing:
        last = max(growing, key=lambda item: item.end)
        alone = (timing.frames - timeline.layout.frames) / timing.fps  # after the scene's end
        fade = _animate("opacity", ["1", "0"], [0, 1], last.end - alone / 2, last.end)
        under = f"<g>{fade}{under}</g>"
    return clock + under + _timed(passing, timing.seconds, drawing)


def _items(timeline: Timeline, drawing: Drawing) -> tuple[list[_Item], list[_Item]]:
    """Follow each shape through the frames in which it shows."""
    layout = timeline.layout
    total = timeline.timing.seconds
    canvas = Window.whole(layout.width, layout.height)
    lasting: list[_Item] = []
    passing: list[_Item] = []
    latest: dict[Hashable, _Item] = {}
    start = 0.0

    def clear(window: Window, items: list[_Item]) -> None:
        for item in (each for each in items if window.holds(each.leaf.window)):
            item.end = min(item.end, start)

    for frame, due in timeline.frames():
        end = max(due, start)
        for leaf in leaves(frame.lasting, canvas):
            if isinstance(leaf.shape, Fade):
                clear(leaf.window, lasting)
            else:
                lasting.append(_Item(leaf, start, total, drawing.markup(leaf)))
        over = list(leaves([*frame.passing, *frame.pointers], canvas))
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
    return _ever_shown(lasting), _ever_shown(passing)


def _ever_shown(items: Sequence[_Item]) -> list[_Item]:
    return [each for each in items if each.end > each.start]


def _motion(shape: Shape) -> tuple[Hashable, float] | None:
    """For a shape that changes from frame to frame: what stays the same, and how far on it is."""
    match shape:
        case Particles():
            return shape.flight, shape.time
        case Streaks():
            return shape.gust, shape.time
        case Swelling():
            return shape.growth, shape.frame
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
    match item.leaf.shape:
        case Particles(flight=Cycle() as cycle):
            markup = _cycle(cycle, item, drawing)
        case Particles(flight=flight):
            markup = _flight(flight, item, drawing)
        case Streaks(gust=gust):
            markup = _gust(gust, item, drawing)
        case Swelling(growth=growth):
            markup = _swelling(growth, item, drawing)
        case Uncovered(mask=mask):
            markup = _uncovering(mask, item, drawing)
        case _:
            return ""
    return drawing.within(item.leaf.window, markup)


def _uncovering(mask: Mask, item: _Item, drawing: Drawing) -> str:
    """A picture, seen through discs that grow or shrink."""
    window = item.leaf.window
    count = min(len(mask.centres), MOST_DISCS)
    chosen = np.random.default_rng(0).permutation(len(mask.centres))[:count]
    discs = drawing.placed(mask.centres[chosen], window)
    diameter = 2 * mask.radius * drawing.scale * (len(mask.centres) / count) ** GAP_EXPONENT
    if mask.sweep is None:
        paths = _growing(discs, diameter, item, drawing)
    else:
        paths = _sweeping(discs, mask.centres[chosen] @ mask.sweep, diameter, item, drawing)
        paths += _wholly_uncovered(mask.sweep, item, drawing)
    picture = still(leaves(mask.picture, window))
    name = drawing.define("mask", f'<g stroke="#fff">{paths}</g>')
    content = drawing.background() + "".join(map(drawing.markup, picture))
    return f'<g mask="url(#{name})">{content}</g>'


def _growing(discs: Points, diameter: float, item: _Item, drawing: Drawing) -> str:
    some = item.values[:: max(1, len(item.values) // GROWTH_KEYS)]
    times, shares = np.transpose([*some, (item.end, item.values[-1][1])])
    widths = [number(diameter * share) for share in shares]
    growth = _animate("stroke-width", widths, times, item.start, item.end)
    return f'<path d="{dots_path(discs[drawing.in_reading_order(discs)])}">{growth}</path>'


def _sweeping(discs: Points, gains: Floats, diameter: float, item: _Item, drawing: Drawing) -> str:
    """Bands of discs grow or shrink one after another."""
    seconds, shares = np.transpose(item.values)
    paths = []
    for (gain,), members in drawing.alike(SWEEP_STEP * np.rint(gains / SWEEP_STEP)):
        own = (shares + gain).clip(0, 1)
        # It changes at an even rate, so only the first and the last of those frames are needed.
        changes = np.flatnonzero(np.diff(own))
        keys = np.unique([0, *changes[:1], *changes[-1:] + 1, len(own) - 1])
        widths = [number(diameter * share) for share in own[[*keys, -1]]]
        change = _animate("stroke-width", widths, [*seconds[keys], item.end], item.start, item.end)
        band = discs[members[drawing.in_reading_order(discs[members])]]
        paths.append(f'<path d="{dots_path(band)}">{change}</path>')
    return "".join(paths)


def _wholly_uncovered(sweep: Floats, item: _Item, drawing: Drawing) -> str:
    """A moving half plane, where the share is over 1. Thinned discs would leave gaps there."""
    window = item.leaf.window
    seconds, shares = np.transpose([item.values[0], item.values[-1]])
    slope = np.hypot(*sweep)
    along = sweep / slope
    across = np.array([-along[1], along[0]])
    far = FAR * np.ptp(window.clip) * np.array([-across, across, across + along, along - across])
    edges = [drawing.placed(far + along * (1 - share) / slope, window) for share in shares]
    shapes = [ring_path(each) for each in (*edges, edges[-1])]
    motion = _animate("d", shapes, [*seconds, item.end], item.start, item.end)
    plane = f'<path fill="#fff" stroke="none">{motion}</path>'
    return drawing.within(window._replace(cuts=True), plane)


def _gust(gust: Gust, item: _Item, drawing: Drawing) -> str:
    seconds, moments = np.transpose(item.values)
    groups = []
    for span, layers in dashes(gust, moments[0], moments[-1], item.leaf.window, drawing):
        start, end = np.interp(span, moments, seconds)
        uses = "".join(
            f'<use {attributes}><animate attributeName="stroke-dasharray" '
            f'{_interval(start, end)} values="{";".join(patterns)}"/></use>'
            for attributes, patterns in layers
        )
        groups.append(f'<g display="none">{_set("display", "inline", start, end)}{uses}</g>')
    return "".join(groups)


def _cycle(cycle: Cycle, item: _Item, drawing: Drawing) -> str:
    """It goes round once while it shows. Where nothing may move, one moment of it stands in."""
    window = item.leaf.window
    moving = cycling(cycle, item.end - item.start, window, drawing)
    dots = cycle.at(0)
    seen = dots.select(np.flatnonzero(dots.opacities == 1))
    resting = drawing.dots(seen, window)
    return (
        f'<g class="a">{_set("display", "none", item.start, item.end)}{resting}</g>'
        f'<g class="b" display="none">{_set("display", "inline", item.start, item.end)}{moving}</g>'
    )


def _swelling(growth: Growth, item: _Item, drawing: Drawing) -> str:
    """Discs of one size that start together share a stroke, which has no width at other times."""
    if not len(growth.starts):
        return ""
    seconds, frames = np.transpose([*item.values, (item.end, item.values[-1][1] + 1)])
    uses = []
    for (first, last), members in drawing.alike(growth.starts, growth.ends):
        discs = growth.discs.select(members)
        start, end = np.interp([first - 1, last], frames, seconds)
        if end <= start:
            continue
        for name, width in drawing.discs(discs, item.leaf.window):
            widths = ";".join(f"{width * size:.0f}" for size in growth.sizes)
            when = _interval(start, end)
            swell = f'<animate attributeName="stroke-width" {when} values="{widths}"/>'
            uses.append(f'<use xlink:href="#{name}">{swell}</use>')
    return f'<g stroke-width="0">{"".join(uses)}</g>'


def _flight(flight: Flight, item: _Item, drawing: Drawing) -> str:
    """Particles that look alike are one path, whose points move from pose to pose."""
    seconds, moments = np.transpose(item.values)
    passed = [time for time in flight.times if moments[0] < time < moments[-1]]
    times = np.array([moments[0], *passed, moments[-1]])
    poses = [flight.at(time) for time in times]
    places = [drawing.placed(pose.centres, item.leaf.window) for pose in poses]
    when = np.interp(times, moments, seconds)

    # Entries of the palette cannot be mixed, so each time has those of the nearest pose.
    nearest = np.abs(np.subtract.outer(times, flight.times)).argmin(axis=1)
    entries = np.array([flight.poses[index].colors for index in nearest])
    # Each particle changes its colour once, where most of the change is.
    change = int((entries[1:] != entries[:-1]).sum(axis=1).argmax())
    switch = (when[change] + when[change + 1]) / 2
    trials = np.linspace(times[0], times[min(2, len(times) - 1)], ARRIVALS + 1)
    unseen = [flight.at(time).opacities < 0.5 for time in trials]
    arrivals = np.sum(unseen, axis=0).clip(max=ARRIVALS)
    widths = drawing.widths(2 * poses[-1].radii)

    paths = []
    for (first, last, arrival, width), members in drawing.alike(
        entries[change], entries[-1], arrivals, widths
    ):
        members = members[drawing.in_reading_order(places[-1][members])]
        shapes = [dots_path(each[members]) for each in places]
        inner = _animate("d", shapes, when, item.start, item.end)
        if first != last:
            inner += _set("class", f"c{first:.0f}", item.start, switch)
        if arrival:
            appears = np.interp(trials[int(arrival)], moments, seconds)
            inner += _set("display", "none", item.start, appears)
        paths.append(f'<path class="c{last:.0f}" stroke-width="{number(width)}">{inner}</path>')
    return "".join(paths)


def _set(attribute: str, value: str, start: float, end: float) -> str:
    markup = f'<set attributeName="{attribute}" to="{value}" {_interval(start, end)}/>'
    return markup if end > start else ""


def _animate(
    attribute: str, values: Sequence[str], times: ArrayLike, start: float, end: float
) -> str:
    """The first of `times` counts as the start, and the last as the end."""
    moments = np.asarray(times)
    shares = (moments - moments.min()) / (np.ptp(moments) or 1)
    keys = ";".join(f"{share:.3g}" for share in [*shares[:-1], 1])
    return (
        f'<animate attributeName="{attribute}" {_interval(start, end)} '
        f'keyTimes="{keys}" values="{";".join(values)}"/>'
    )


def _interval(start: float, end: float) -> str:
    return f'begin="t.begin+{_seconds(start)}" dur="{_seconds(round(end, 3) - round(start, 3))}"'


def _seconds(time: float) -> str:
    return f"{max(time, 0):.3f}".rstrip("0").rstrip(".") + "s"
