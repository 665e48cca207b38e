"""Runs become a timeline: a style draws each run, and compositions combine the scenes."""

from importlib import import_module

from ..options.stages import LookOptions, TimingOptions
from ..sampling.run import Channels, Morph, Race, Run, Runs
from . import channels, morph, race
from .layout import Layout, canvas_size
from .scene import Scene
from .timeline import Timeline


def make_timeline(runs: Runs, look: LookOptions, timing: TimingOptions) -> Timeline:
    size = race.canvas_size(runs, look) if isinstance(runs, Race) else canvas_size(runs, look)
    layout = Layout.of(runs, size, timing.frames, look)
    return Timeline(draw(runs, layout), layout, timing)


def draw(runs: Runs, layout: Layout) -> Scene:
    match runs:
        case Race():
            return race.draw(runs, layout, draw)
        case Channels():
            return channels.draw(runs, layout, draw)
        case Morph():
            return morph.draw(runs, layout)
    assert isinstance(runs, Run)
    scene: Scene = import_module(f".styles.{layout.look.style}", __package__).draw(runs, layout)
    return scene
