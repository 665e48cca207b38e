"""The pipeline: picture, target, trace, film."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from . import picture
from .errors import UsageError, errors_named
from .film import Film
from .options.keywords import Keywords
from .options.settings import DEFAULT_SIDE, SamplerChoice, Settings
from .options.tables import STANDARD_STREAM
from .output.files import identities
from .picture import Source
from .sampling.run import run_sampler
from .sampling.trace import Run
from .target.target import Subject, make_subject


def animate(image: Source | Sequence[Source] | None = None, **options: Unpack[Keywords]) -> Film:
    """Sample a picture, and return the film of it.

    `image` is a path, a Pillow image or an array; a list of them with `morph=True`; or left out
    with `text=`. The keywords are the command's long options, with underscores.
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
    subjects = [_subject(source, settings) for source in sources] or [_subject(None, settings)]
    panels = [
        list(_runs(choice, name, subjects, settings))
        for choice, name in zip(settings.sampler, settings.sampler_names, strict=True)
    ]
    files = [
        os.fspath(each) for each in (*sources, settings.font) if isinstance(each, str | os.PathLike)
    ]
    return Film(panels, settings, identities(files))


def _subject(source: Source | None, settings: Settings) -> Subject:
    side = max(settings.longer_side, DEFAULT_SIDE)
    if source is None:
        return make_subject(
            picture.lettering(settings.text or "", settings.font, side), "--text", settings
        )
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "image"
    name = "standard input" if name == STANDARD_STREAM else name
    with errors_named(name):
        return make_subject(picture.load(source, side), name, settings)


def _runs(
    choice: SamplerChoice, name: str, subjects: Sequence[Subject], settings: Settings
) -> Iterator[Run]:
    # Each sampler starts from the seed, so it draws in a race what it would draw alone.
    rng = np.random.default_rng(settings.seed)
    for subject in subjects:
        shares = np.cumsum([0, *(layer.share for layer in subject.layers)])
        counts = np.diff(np.rint(shares * settings.samples)).astype(int).tolist()
        for layer, count in zip(subject.layers, counts, strict=True):
            if count:
                chains = settings.chains and min(settings.chains, count)
                trace = run_sampler(
                    choice, layer.target, replace(settings, samples=count, chains=chains), rng
                )
                yield Run(
                    name,
                    layer.target,
                    trace,
                    subject.paper,
                    subject.name,
                    layer.channel,
                    subject.notes,
                )
