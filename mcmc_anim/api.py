"""The pipeline: picture, target, trace, film."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Unpack

from .errors import UsageError
from .film import Film
from .options.formula import variables
from .options.keywords import Keywords
from .options.sample_count import most_samples
from .options.settings import Settings
from .options.stages import LookOptions, SamplingOptions
from .output.files import identities
from .picture import Source
from .reading import Reader, read_inputs, reading_key
from .sampled import Sampled
from .sampling.run import Race, limit_tuned_steps, run_panel
from .scene.compositions.grid import Grid
from .scene.space.detail import enough_samples
from .scene.space.page import Page
from .targets.input import Input
from .targets.showing import Showing

WEIGHED = "each row counts by its weight; to show a column of weights, name it in --columns"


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


def make_film(sources: Sequence[Source], settings: Settings, read: Reader = read_inputs) -> Film:
    """A caller that makes many films of one target may `read` it from memory."""
    if settings.draws:
        return _film_of_draws(sources, settings)
    pictures = read(sources, settings, None, Showing.of(settings))
    most = most_samples(settings)
    if most > settings.samples:
        counts = [min(count, most) for count in _wanted_samples(pictures, settings)]
        settings = replace(settings, samples=max(counts))
        pictures = _with_own_counts(pictures, counts)
    for panel, inputs in product(settings.panels, pictures):
        limit_tuned_steps(panel, inputs[0])
    events = settings.shows_moves
    runs = Race.of([run_panel(panel, pictures, events) for panel in settings.panels])
    sampled = Sampled(runs, settings.seed or 0, replayable=() if events else pictures)
    return _film(sampled, settings, sources, pictures)


def sampling_key(sources: Sequence[Source], settings: Settings) -> object:
    """Films of the same files have the same samples if their keys are equal."""
    look = None
    most = most_samples(settings)
    if most > settings.samples:  # their number follows the canvas and the style
        look = most, settings.styles, settings.values_for(LookOptions)
    return reading_key(sources, settings), settings.values_for(SamplingOptions), look


def _film_of_draws(sources: Sequence[Source], settings: Settings) -> Film:
    from .draws import read_draws  # other films load none of these
    from .sampling.imported import imported_run
    from .sampling.weighted import unweighted

    draws = read_draws(settings.draws, settings.columns)
    notes = () if draws.weights is None else (WEIGHED,)
    draws = unweighted(draws)
    if settings.any_formula is not None:
        draws = draws.in_order_of(variables(settings.any_formula, settings.range))
    pictures = read_inputs(sources, settings, draws, Showing.of(settings))
    settings = replace(settings, samples=len(draws.chain))
    run = imported_run(draws, pictures[0][0], settings.panels[0])
    return _film(Sampled(run, settings.seed or 0), settings, sources, pictures, notes)


def _film(
    sampled: Sampled,
    settings: Settings,
    sources: Sequence[Source],
    pictures: Sequence[Sequence[Input]],
    notes: tuple[str, ...] = (),
) -> Film:
    files = [os.fspath(each) for each in sources if isinstance(each, str | os.PathLike)]
    notes += tuple(dict.fromkeys(note for inputs in pictures for note in inputs[0].notes))
    return Film(sampled, settings, identities([*files, *settings.files]), notes)


def _with_own_counts(pictures: list[list[Input]], counts: list[int]) -> list[list[Input]]:
    """In a morph, a picture that needs fewer samples than the finest takes only a share of them."""
    return [
        [each._replace(share=each.share * count / max(counts)) for each in inputs]
        for inputs, count in zip(pictures, counts, strict=True)
    ]


def _wanted_samples(pictures: Sequence[Sequence[Input]], settings: Settings) -> list[int]:
    """For each picture, enough for every style, in the room that it will have."""
    inputs = [each[0] for each in pictures]
    count = len(settings.styles)
    room = Page.of(inputs, count, settings.look).content
    if count > 1:
        room = Grid.of(inputs, count, room).panel
    rooms = [replace(room, look=replace(room.look, style=style)) for style in settings.styles]
    return [max(enough_samples(each, room) for room in rooms) for each in pictures]
