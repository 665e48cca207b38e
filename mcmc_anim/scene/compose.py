"""Runs become frames. A style is a function of a run and a stage that returns a Scene."""

from collections.abc import Sequence
from importlib import import_module

import numpy as np

from ..errors import UsageError
from ..options.settings import Settings
from ..sampling.trace import Run
from .stage import Scene, Stage, canvas_size
from .timeline import Animation


def render(panels: Sequence[Sequence[Run]], settings: Settings) -> Animation:
    """Draw a film with one panel for each sampler's runs."""
    if len(panels) == 1:
        stage = Stage.of(panels[0], canvas_size(panels[0], settings), settings)
        scene = draw_panel(panels[0], stage)
    else:
        from . import race

        stage, scene = race.draw(panels, settings, draw_panel)
    return Animation(
        stage.width,
        stage.height,
        scene.frames,
        settings.frames,
        stage.background,
        scene.inks[:: 1 + len(scene.inks) // 20_000],
        np.asarray(scene.marks, np.uint32),
        scene.shades,
        settings.fps,
        settings.hold,
        settings.loop,
        settings.poster,
    )


def draw_panel(runs: Sequence[Run], stage: Stage) -> Scene:
    settings = stage.settings
    for record, kept in (("paths", runs[0].trace.walked), ("states", runs[0].trace.states)):
        if settings.wants(record) and kept is None:  # only a user's own sampler gets this far
            raise UsageError(f"--style {settings.style} needs {record}, and the sampler gave none")
    style = import_module(f".styles.{settings.style}", __package__).draw
    if settings.morph:
        from . import morph

        return morph.draw(runs, stage)
    if settings.color == "channels":
        from . import channels

        return channels.draw(runs, stage, style)
    scene: Scene = style(runs[0], stage)
    return scene
