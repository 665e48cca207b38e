"""A film as the lines that the page plays: what it is, each frame, and its notes."""

import io
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..common.colors import Colors, to_image
from ..film import Film
from ..options.kinds import LEAST_SIDE
from ..options.sampler_choice import row_of
from ..options.stages import DEFAULT_SIDE, LEAST_DOT_SIZE
from ..output.footage import MICROSECONDS
from ..raster.frames import LONGEST_FRAME, pictures
from ..sampling.trace import Walk
from ..scene.scene import Placement
from ..scene.styles.explain.replay import SLOW_SHARE
from ..scene.timing.schedule import RUSH_START
from ..scene.timing.timeline import Timeline
from .controls import applying, in_force
from .films import Films
from .state import State

type Line = dict[str, object]

WEB_FORMAT = "apng"  # whose frames the page shows
OPENING_STEPS = 60  # of the short run, which is more than the moves that a film follows slowly


def lines(state: State, side: int | None, films: Films) -> Iterator[Line]:
    scaled = _scaled(state, side)
    film = films.restyled(scaled)
    opened = False
    if film is None and (short := _short_run(scaled)):
        timeline = _timeline(films.sampled(short, keep=False))
        share = SLOW_SHARE if short.settings.shows_moves else RUSH_START
        yield _heading(state, timeline, state.settings.samples)
        yield from islice(_frames(timeline), int(share * timeline.frame_count))
        opened = True
    film = film or films.sampled(scaled)
    timeline = _timeline(film)
    if not opened:
        yield _heading(state, timeline, film.settings.samples)
    yield from _frames(timeline)
    yield {"done": True, "notes": list(film.notes)}


def _scaled(state: State, side: int | None) -> State:
    settings = state.settings
    if not side or side >= settings.longer_side:
        return state
    scale = side / settings.longer_side
    size = [max(LEAST_SIDE, round(scale * each)) for each in settings.size or [DEFAULT_SIDE]]
    state = state.changed(size="x".join(map(str, size)))
    if settings.dot_size:
        state = state.changed(dot_size=str(max(LEAST_DOT_SIZE, scale * settings.dot_size)))
    return state


def _short_run(state: State) -> State | None:
    """Textbook chains are slow, and a short run from the same seed has the same first moves."""
    settings = state.settings
    walks = all("walk" in row_of(each).records for each in settings.sampler)
    samples = OPENING_STEPS * settings.chain_count
    if settings.textbook and walks and samples < settings.samples:
        return state.changed(samples=str(samples))
    return None


def _timeline(film: Film) -> Timeline:
    """A very long hold is cut short, since it would come as several frames."""
    timeline = film.timeline(WEB_FORMAT)
    hold = min(timeline.timing.hold, LONGEST_FRAME / 2)
    return replace(timeline, timing=replace(timeline.timing, hold=hold))


def _heading(state: State, timeline: Timeline, samples: int) -> Line:
    first = timeline.scene.placements[0]
    values = in_force(state.settings) | {"samples": samples, "chains": first.run.trace.chains}
    if isinstance(first.run.trace.record, Walk):
        values |= first.run.trace.record.tuning._asdict()
    return {
        "command": state.command_for(state.output()),
        "applies": applying(state.settings),
        "values": values,
        "width": timeline.layout.width,
        "height": timeline.layout.height,
        "frames": timeline.frame_count,
        "plot": None if state.settings.morph else _plot(first),
    }


def _plot(placement: Placement) -> Line:
    """Where the target lies, so that a click can be turned into its coordinates."""
    plot = placement.run.plot
    whole = placement.view(plot.corners.astype(float))
    box = whole.clip(*placement.area)
    cells = (box - whole[0]) / (whole[1] - whole[0]) * plot.corners[1]
    x, *y = plot.coordinates(cells[:, : placement.run.target.dimensions]).T.tolist()
    return {"box": box.ravel().tolist(), "x": x, "y": y[0] if y else None}


def _frames(timeline: Timeline) -> Iterator[Line]:
    stops = np.ones(timeline.frame_count, bool)
    first = len(stops) - timeline.timing.frames
    stops[first : first + len(timeline.scene.stops)] = timeline.scene.stops
    image = ""
    for index, (pixels, changed, ticks) in enumerate(pictures(timeline, MICROSECONDS)):
        if len(changed) or not image:
            image = _data_url(pixels, timeline.layout.transparent)
        seconds = ticks / MICROSECONDS
        yield {"frame": index, "seconds": seconds, "image": image, "stop": bool(stops[index])}


def _data_url(pixels: Colors, transparent: bool) -> str:
    file = io.BytesIO()
    to_image(pixels).convert("RGBA" if transparent else "RGB").save(file, "PNG", compress_level=1)
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()
