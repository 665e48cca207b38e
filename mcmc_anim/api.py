"""The pipeline: picture, target, trace, film."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from . import picture
from .draws import Draws, read_draws
from .errors import UsageError, errors_named
from .film import Film
from .options.keywords import Keywords
from .options.settings import Settings
from .options.stages import LookOptions, TargetOptions
from .options.tables import STANDARD_STREAM, STYLES
from .output.files import identities
from .picture import Source
from .sampling.imported import imported_run
from .sampling.run import Race, Runs, run_panel
from .scene.detail import enough_samples
from .scene.page import Page
from .target.from_picture import color_channels, whole_picture
from .target.input import Input, from_draws, from_formula, from_weights

DETAIL = 1024  # pixels that a picture is read at, whatever the canvas, if it has no size of its own


def animate(image: Source | Sequence[Source] | None = None, **options: Unpack[Keywords]) -> Film:
    """Sample a picture, and return the film of it.

    `image` is a path, a Pillow image or an array; a list of them with `morph=True`; or left out
    with `text=`, `formula=`, `weights=` or `draws=`.
    The keywords are the command's long options, with underscores.
    Raises AnimationError, and prints nothing.
    """
    given: Any = image if isinstance(image, list | tuple) else [image]
    sources = [each for each in given if each is not None]
    settings = Settings.choose(options, len(sources))
    if len(sources) > 1 and not settings.morph:
        raise UsageError("several pictures need morph=True, or animate_many()")
    film = make_film(sources, settings)
    if settings.check:
        film.check()
    return film


def make_film(sources: Sequence[Source], settings: Settings) -> Film:
    draws = read_draws(settings.draws, settings.columns) if settings.draws else None
    pictures = [_read(source, settings) for source in sources] or [_unfiled(settings, draws)]
    if draws:
        settings = replace(settings, samples=len(draws.chain))
        runs: Runs = imported_run(draws, pictures[0][0], settings.panels[0])
    else:
        if settings.most_samples > settings.samples:
            page = Page.of([inputs[0] for inputs in pictures], 1, settings.only(LookOptions))
            samples = min(enough_samples(pictures, page.content), settings.most_samples)
            settings = replace(settings, samples=samples)
        events = STYLES[settings.style].needs == "events"
        runs = Race.of([run_panel(panel, pictures, events) for panel in settings.panels])
    files = [os.fspath(each) for each in sources if isinstance(each, str | os.PathLike)]
    notes = dict.fromkeys(note for inputs in pictures for note in inputs[0].notes)
    return Film(runs, settings, identities([*files, *settings.files]), tuple(notes))


def _unfiled(settings: Settings, draws: Draws | None) -> list[Input]:
    """The input of a film that was given no picture."""
    if settings.formula:
        input = from_formula(settings.formula, settings.range)
        return [input._replace(axes=draws.names) if draws else input]
    if settings.weights is not None:
        return [from_weights(settings.weights)]
    return (
        [from_draws(draws, settings.stem)] if draws and not settings.text else _read(None, settings)
    )


def _read(source: Source | None, settings: Settings) -> list[Input]:
    options = settings.only(TargetOptions)
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "image"
    name = "--text" if source is None else "standard input" if name == STANDARD_STREAM else name
    with errors_named(name):
        if source is None:
            loaded = picture.lettering(options.text or "", options.font, DETAIL // 2)
        else:
            loaded = picture.load(source, DETAIL)
        if settings.color == "channels":
            return color_channels(loaded, name, options, settings.page)
        tiles = bool(settings.theme) and not isinstance(settings.background, tuple)
        input = whole_picture(loaded, name, options, settings.page, tiles)
        if settings.ending == "logo" and loaded.redraw and settings.longer_side > 1.3 * DETAIL:
            finer = whole_picture(
                loaded.redraw(settings.longer_side), name, options, settings.page, tiles
            )
            input.artwork.add_detail(finer.artwork)
        return [input]
