"""Runs become a timeline: a style draws each run, and compositions combine the scenes."""

from collections.abc import Collection
from dataclasses import replace
from importlib import import_module

from ..options.stages import LookOptions, TimingOptions
from ..sampling.run import Channels, Morph, Race, Run, Runs
from . import channels, ending, morph, race
from .exact import opaque_colors, with_paper_parts
from .layout import Layout
from .page import Page
from .scene import ColorUse, Scene
from .timeline import Timeline


def make_timeline(
    runs: Runs,
    look: LookOptions,
    timing: TimingOptions,
    missed: Collection[str] = (),
    particles: float = 1,
) -> Timeline:
    """`missed` has the labels of panels that failed the check, and so must end on their samples."""
    panels = len(runs.parts) if isinstance(runs, Race) else 1
    page = Page.of([run.input for run in runs.runs], panels, look)
    earned = {run.panel.label for run in runs.runs if timing.ending == "logo"} - {*missed}
    frames = timing.frames - round(ending.SHARE * timing.frames) * bool(earned)
    timed = replace(page.content, frames=frames, loop=timing.loop, particles=particles)
    scene = draw(runs, timed).moved(page.offset, timed).with_passing(page.caption)

    layout = replace(timed, width=page.size[0], height=page.size[1])
    last = {each.run.panel.label: each for each in scene.placements}  # one channel stands for all
    endings = [ending.Ending.of(each, layout) for label, each in last.items() if label in earned]
    exact = [ColorUse(opaque_colors(each.artwork, layout.background), shades=8) for each in endings]
    colors = ColorUse.together([scene.colors, *exact]).adding(
        *(each.color for each in page.caption)
    )
    return Timeline(scene._replace(colors=colors), endings, layout, timing)


def draw(runs: Runs, layout: Layout) -> Scene:
    match runs:
        case Race():
            return race.draw(runs, layout, draw)
        case Channels():
            return channels.draw(runs, layout, draw)
        case Morph():
            return morph.draw(runs, layout)
    assert isinstance(runs, Run)
    style = import_module(f".styles.{layout.look.style}", __package__)
    return with_paper_parts(style.draw(runs, layout), runs, layout)
