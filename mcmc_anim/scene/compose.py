"""Runs become a timeline: a style draws each run, and compositions combine the scenes."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from importlib import import_module

from ..common.readability import made_readable
from ..options.stages import LookOptions, TimingOptions
from ..options.tables import FORMATS, STYLES, THEMES, WEB_PRESETS, Format
from ..sampling.run import Channels, Looks, Morph, Race, Run, Runs
from .marks.divergences import with_divergences
from .marks.exact import opaque_colors, paper_parts
from .scene import ColorUse, Scene
from .shapes import Bitmap
from .space.axes import axes, contours
from .space.layout import Layout
from .space.page import Page
from .timing import ending
from .timing.timeline import Timeline

ENDING_SHADES = 8  # for each ink, so that the artwork's edges are smooth


def for_either_page(look: LookOptions, timing: TimingOptions, format: Format) -> bool:
    """Whether it will be seen on a web page whose colour we do not know."""
    if not look.transparent or look.theme or format.footage:
        return False
    return look.preset in WEB_PRESETS or (format.vector and timing.frames > 1)


def make_timeline(
    runs: Runs,
    look: LookOptions,
    timing: TimingOptions,
    missed: Collection[str] = (),
    particles: float = 1,
    format: Format = FORMATS["gif"],
    either_page: bool = False,
) -> Timeline:
    """`missed` has the labels of panels that failed the check, and so must end on their samples."""
    panels = len(runs.parts) if isinstance(runs, Race | Looks) else 1
    page = Page.of([run.input for run in runs.runs], panels, look)
    earned = {run.panel.label for run in runs.runs if timing.ending == "logo"} - {*missed}
    frames = timing.frames
    if earned:
        frames -= round(STYLES[look.style].ending_share * timing.frames)
    left, top = page.offset
    right = page.size[0] - left - page.content.width
    below = page.size[1] - top - page.content.height
    timed = replace(
        page.content,
        frames=frames,
        loop=timing.loop,
        poster=timing.poster,
        ends_on_artwork=bool(earned) and not missed,
        particles=particles,
        erasing_is_costly=look.transparent and format.only_adds,
        either_page=either_page,
        around=(left, top, right, below),
    )
    caption = [each._replace(color=timed.readable(each.color)) for each in page.caption]
    scene = draw(runs, timed).moved(page.offset, timed).with_passing(caption)

    layout = replace(timed, width=page.size[0], height=page.size[1])
    # One for each panel, where one channel stands for all.
    last = {each.area.tobytes(): each for each in scene.placements}.values()
    endings = [
        ending.Ending.of(each, layout, timing.frames)
        for each in last
        if each.run.panel.label in earned
    ]
    exact = [
        ColorUse(opaque_colors(layer, layout.background), shades=ENDING_SHADES)
        for each in endings
        for layer in each.artwork
    ]
    colors = ColorUse.together([scene.colors, *exact]).adding(*(each.color for each in caption))
    return Timeline(scene._replace(colors=colors), endings, layout, timing)


def draw(runs: Runs, layout: Layout) -> Scene:
    match runs:  # a plain film loads no composition
        case Race():
            from .compositions import race

            return race.draw(runs, layout, draw)
        case Looks():
            from .compositions import looks

            return looks.draw(runs, layout, draw)
        case Channels():
            from .compositions import channels

            return channels.draw(runs, layout, draw)
        case Morph():
            from .compositions import morph

            return morph.draw(runs, layout)
    assert isinstance(runs, Run)
    return _in_style(runs, layout)


def _in_style(run: Run, layout: Layout) -> Scene:
    """One run, over its axes and contours if it has any."""
    style = import_module(f".styles.{layout.look.style}", __package__)
    draw_run: Callable[[Run, Layout], Scene] = style.draw
    layout = replace(layout, plain=layout.plain or not run.artwork.is_picture)
    if STYLES[layout.look.style].fills_canvas:  # it arranges all of its own canvas
        return draw_run(run, layout)
    arguments = layout.view(run.input), layout, layout.unit
    under = [
        *paper_parts(run, layout),
        *contours(run.input, *arguments),
        *axes(run.input, *arguments),
    ]
    scene = with_divergences(draw_run(run, layout), layout)
    inks = [opaque_colors(each, layout.background) for each in under if isinstance(each, Bitmap)]
    colors = ColorUse.together([scene.colors, *map(ColorUse, inks)])
    if run.input.axes:
        colors = colors.adding(layout.text_color)
    return scene._replace(colors=colors).over(under)


def make_vector_timeline(
    runs: Runs,
    look: LookOptions,
    timing: TimingOptions,
    missed: Collection[str],
    particles: float,
    samples: int,
    format: Format,
    either_page: bool = False,
) -> Timeline:
    """It shows only so many `samples`, and follows the reader's theme if it has no own page."""
    shown = runs.subset(math.ceil(samples * particles))
    particles *= STYLES[look.style].vector_particles
    if not look.transparent or look.theme:
        return make_timeline(shown, look, timing, missed, particles, format)
    light, dark = (
        make_timeline(
            shown, _for_theme(look, theme), timing, missed, particles, format, either_page
        )
        for theme in THEMES
    )
    return replace(light, layout=replace(light.layout, look=look), in_the_dark=dark)


def _for_theme(look: LookOptions, theme: str) -> LookOptions:
    color = look.color
    if isinstance(color, tuple):
        red, green, blue = made_readable([color], THEMES[theme], True)[0].astype(int).tolist()
        color = red, green, blue
    return replace(look, theme=theme, color=color)
