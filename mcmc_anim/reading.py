"""Whatever the user gave to be sampled becomes inputs: targets, with their artwork."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from . import picture
from .errors import errors_named
from .options.settings import Settings
from .options.stages import TargetOptions
from .options.tables import STANDARD_STREAM
from .picture import Source
from .targets.channels import color_channels
from .targets.from_picture import Reading, whole_picture, with_name
from .targets.input import Input, for_draws, from_draws, from_formula, from_weights
from .targets.showing import Showing

if TYPE_CHECKING:
    from .draws import Draws

DETAIL = 1024  # pixels that a picture is read at, whatever the canvas, if it has no size of its own

type Reader = Callable[[Sequence[Source], Settings, Draws | None, Showing], list[list[Input]]]


def read_inputs(
    sources: Sequence[Source], settings: Settings, draws: Draws | None, showing: Showing
) -> list[list[Input]]:
    """For each picture, the inputs that share its samples."""
    options = settings.only(TargetOptions)
    if sources:
        readings = (read(each, options) for each in sources)
        if options.text:
            canvas = _proportions(settings.size)
            readings = (with_name(each, options, showing, canvas, DETAIL) for each in readings)
        return [make_inputs(each, options, showing) for each in readings]
    if options.text:
        return [make_inputs(read(None, options), options, showing)]
    return [_from_options(settings, draws)]


def reading_key(sources: Sequence[Source], settings: Settings) -> object:
    """All that `read_inputs` asks of files and options, so that a caller may keep its answer."""
    canvas = None
    if sources and settings.text:  # it arranges an icon and its name
        canvas = _proportions(settings.size)
    return tuple(sources), settings.values_for(TargetOptions), Showing.of(settings), canvas


def _proportions(size: tuple[int, ...] | None) -> float | None:
    """The canvas's width over its height, if both were given."""
    if size and len(size) == 2:
        return size[0] / size[1]
    return None


def _from_options(settings: Settings, draws: Draws | None) -> list[Input]:
    """A formula, weights or draws, in place of a picture."""
    if settings.any_formula is not None:
        input = from_formula(settings.only(TargetOptions))
        return [for_draws(input, draws) if draws else input]
    if settings.weights is not None:
        return [from_weights(settings.weights)]
    assert draws, "the options name one target"
    return [from_draws(draws, settings.stem)]


def read(source: Source | None, options: TargetOptions) -> Reading:
    """Decode a picture and find its paper. With no source, it is the lettering of `text`."""
    name = _name_of(source)
    with errors_named(name):
        if source is None:
            loaded = picture.lettering(options.text or "", options.font, DETAIL // 2)
        else:
            loaded = picture.load(source, DETAIL)
        return Reading.of(loaded, name, options)


def make_inputs(reading: Reading, options: TargetOptions, showing: Showing) -> list[Input]:
    with errors_named(reading.name):
        if showing.in_channels:
            return color_channels(reading, options, showing.mixed_on)
        return [whole_picture(reading, options, showing)]


def _name_of(source: Source | None) -> str:
    if source is None:
        return "--text"
    if not isinstance(source, str | os.PathLike):
        return "image"
    name = os.fspath(source)
    return "standard input" if name == STANDARD_STREAM else name
