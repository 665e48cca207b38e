"""Options that are each valid, but do not go together."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..errors import UsageError, listing
from . import unused
from .formula import variables
from .kinds import declared, flag
from .sampler_choice import name_of, row_of
from .stages import SamplingOptions
from .style_list import sampler_for
from .tables import SAMPLERS, STYLES

if TYPE_CHECKING:
    from .settings import Settings

OTHER_TARGETS = {"text", "formula", "log_density", "weights"}
WITHOUT_PICTURE = {*OTHER_TARGETS, "draws"}  # any one of them is enough for a film


def require_one_target(asked: frozenset[str], pictures: int) -> None:
    kinds = [flag(each) for each in sorted(asked & OTHER_TARGETS)]
    if pictures:  # words beside a picture are part of it
        kinds = ["a picture", *(each for each in kinds if each != "--text")]
    if len(kinds) > 1:
        raise UsageError(f"give {kinds[0]} or {kinds[1]}, not both")
    if not pictures and not asked & WITHOUT_PICTURE:
        raise UsageError("give a picture to animate, or --text, --formula or --draws")


def refuse_picture_options(values: Mapping[str, Any]) -> None:
    used = [flag(name) for name in unused.PICTURE_OPTIONS if name in values]
    for name, (value, words) in unused.PICTURE_VALUES.items():
        if values.get(name) == value:
            used.append(words)
    if used:
        raise UsageError(f"{used[0]} needs a picture")


def refuse_unusable(settings: Settings) -> None:
    """An option that the chosen target, samplers or style would ignore is a mistake."""
    if settings.font and not (settings.text or settings.caption):
        raise UsageError("--font needs --text or --caption")
    _refuse_for_formula(settings)
    if settings.style_list:
        _refuse_for_style_list(settings)
    _refuse_any(settings, unused.without_draws(settings), "needs --draws")
    samplers = unused.sampler_rows(settings)
    chosen = f"--sampler {','.join(map(name_of, settings.sampler))}"
    if "kernel" in settings.given:
        chosen = "kernel="
    if settings.draws:
        chosen = "--draws"
        if settings.color == "channels":
            raise UsageError("--color channels samples each channel, and --draws samples nothing")
        if names := sorted(settings.given & unused.by_draws(settings)):
            raise UsageError(f"{flag(names[0])} does not work with --draws, which samples nothing")
    others = [each for each in declared(settings) if each.name not in ("weights", "draws")]
    changed = {each.name for each in others if getattr(settings, each.name) != each.default}
    by_samplers = unused.by_samplers(settings)
    by_styles = unused.by_styles(settings)
    for name in [*sorted(settings.given), *sorted(changed)]:
        if name in by_samplers:
            able = unused.users_of(name, SAMPLERS)
            raise UsageError(f"{flag(name)} works with {listing(able)}, not with {chosen}")
        if name in by_styles:
            able = unused.users_of(name, STYLES)
            styles = ",".join(settings.styles)
            raise UsageError(f"{flag(name)} works with {listing(able)}, not with --style {styles}")
    if unused.never_stop(settings.styles):
        _refuse_stops(settings)
    for name in settings.styles:
        style = STYLES[name]
        drawn = samplers
        if settings.style_list and not settings.draws:
            drawn = [row_of(sampler_for(name, settings.sampler))]
        if style.needs and not all(style.needs in row.records for row in drawn):
            able = [key for key, row in SAMPLERS.items() if style.needs in row.records]
            what = "--morph" if settings.morph else f"--style {name}"
            raise UsageError(f"{what} works with {listing(able)}, not with {chosen}")
        if isinstance(settings.color, str) and settings.color not in style.colors:
            raise UsageError(f"--color {settings.color} does not work with --style {name}")
    if settings.color == "chains" and not any("walk" in row.records for row in samplers):
        raise UsageError(f"--color chains needs walking chains, and {chosen} has none")


def _refuse_any(settings: Settings, names: tuple[str, ...], why: str) -> None:
    for name in names:
        if getattr(settings, name):
            raise UsageError(f"{flag(name)} {why}")


def _refuse_stops(settings: Settings) -> None:
    for name, (idle, words) in unused.STOPS.items():
        if getattr(settings, name) != idle:
            raise UsageError(f"{words} does not work with --style shimmer, which never stops")


def _refuse_for_style_list(settings: Settings) -> None:
    """Each style has one panel, and so draws one run."""
    styles = f"--style {','.join(settings.styles)}"
    if settings.morph:
        raise UsageError(f"--morph makes one swarm, so it does not work with {styles}")
    if settings.sweep:
        raise UsageError(f"--style and {flag(settings.sweep.option)} cannot both be lists")
    drawn = [sampler_for(style, settings.sampler) for style in settings.styles]
    for choice in settings.sampler:
        if choice not in drawn:
            raise UsageError(
                f"each of {styles} draws one sampler, and none would draw {name_of(choice)}; "
                "give one style or one sampler"
            )


def _refuse_for_formula(settings: Settings) -> None:
    _refuse_any(settings, unused.without_formula(settings), "needs --formula or --log-density")
    if settings.any_formula is None:
        return
    names = variables(settings.any_formula, settings.range)
    if len(settings.range or ()) > len(names):
        raise UsageError(f"--range gives a range for y, and the formula has no y, only {names[0]}")
    if not settings.discrete:
        return
    if len(names) > 1:
        raise UsageError(f"--discrete takes one variable, not {listing(names, 'and')}")
    for choice in settings.sampler:
        if row_of(choice).needs_gradient:
            raise UsageError(
                f"{name_of(choice)} needs a gradient, and a discrete target has none; "
                "try --sampler mh"
            )
    why = "has no use here: on whole numbers, mh steps to a neighbour"
    _refuse_any(settings, unused.on_whole_numbers(settings), why)
    for low, high in settings.range or ():
        if math.isfinite(low) and math.ceil(low) > high:
            raise UsageError(f"--range {low:g}:{high:g} holds no whole number")
    if any(each % 1 for each in settings.start or ()):
        raise UsageError("--start must be a whole number on a discrete target")


def require_enough_chains(options: SamplingOptions) -> None:
    for choice in options.sampler:
        least = row_of(choice).least_chains
        for name, count in (("chains", options.chains), ("samples", options.samples)):
            if count is not None and count < least:
                raise UsageError(
                    f"{name_of(choice)} needs at least {least} chains, so {flag(name)} "
                    f"cannot be {count}"
                )
