"""Whatever the user gave to be sampled becomes inputs: targets, with their artwork."""

import os
from collections.abc import Sequence

from . import picture
from .draws import Draws
from .errors import errors_named
from .options.settings import Settings
from .options.stages import TargetOptions
from .options.tables import STANDARD_STREAM
from .picture import Source
from .targets.from_picture import color_channels, whole_picture
from .targets.input import Input, for_draws, from_draws, from_formula, from_weights

DETAIL = 1024  # pixels that a picture is read at, whatever the canvas, if it has no size of its own


def read_inputs(
    sources: Sequence[Source], settings: Settings, draws: Draws | None
) -> list[list[Input]]:
    """For each picture, one input or one for each colour channel."""
    return [_from_picture(each, settings) for each in sources] or [_from_options(settings, draws)]


def _from_options(settings: Settings, draws: Draws | None) -> list[Input]:
    """A formula, weights, draws or text, in place of a picture."""
    if settings.formula:
        input = from_formula(settings.formula, settings.range)
        return [for_draws(input, draws) if draws else input]
    if settings.weights is not None:
        return [from_weights(settings.weights)]
    if draws and not settings.text:
        return [from_draws(draws, settings.stem)]
    return _from_picture(None, settings)


def _from_picture(source: Source | None, settings: Settings) -> list[Input]:
    """With no source, the picture is the lettering of `text`."""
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
