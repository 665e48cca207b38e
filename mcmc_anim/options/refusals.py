"""Options that are each valid, but do not go together or ask for too much work."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..errors import UsageError, listing
from .formula import variables
from .kinds import declared, flag
from .sampler_choice import SamplerChoice, name_of, row_of
from .stages import USUAL_LEAPS, SamplingOptions
from .style_list import sampler_for
from .tables import DRAWS, SAMPLERS, STYLES

if TYPE_CHECKING:
    from .settings import Settings

MOST_STEPS = 2_000_000_000
MOST_STEPS_IN_A_CHAIN = 20_000_000
THINNING_BOUND = 1000  # far more than any sampler chooses; tempering chooses the most
MOST_PAINTED = 1_000_000_000  # pixels, summed over all dots and over the frames that redraw them
OTHER_TARGETS = {"text", "formula", "log_density", "weights"}
ONLY_FOR_PICTURES = (
    ("trim", False, "--no-trim"),
    ("color", "channels", "--color channels"),
    ("ending", "logo", "--ending logo"),
)


def require_one_target(asked: frozenset[str], pictures: int) -> None:
    kinds = [flag(each) for each in sorted(asked & OTHER_TARGETS)]
    if pictures:  # words beside a picture are part of it
        kinds = ["a picture", *(each for each in kinds if each != "--text")]
    if len(kinds) > 1:
        raise UsageError(f"give {kinds[0]} or {kinds[1]}, not both")
    if not kinds and "draws" not in asked:
        raise UsageError("give a picture to animate, or --text, --formula or --draws")


def refuse_picture_options(values: Mapping[str, Any]) -> None:
    used = [flag(name) for name in ("density", "gamma") if name in values]
    used += [words for name, value, words in ONLY_FOR_PICTURES if values.get(name) == value]
    if used:
        raise UsageError(f"{used[0]} needs a picture")


def refuse_unusable(settings: "Settings") -> None:
    """An option that the chosen target, samplers or style would ignore is a mistake."""
    if settings.font and not (settings.text or settings.caption):
        raise UsageError("--font needs --text or --caption")
    _refuse_for_formula(settings)
    if settings.style_list:
        _refuse_for_style_list(settings)
    if settings.columns and not settings.draws:
        raise UsageError("--columns needs --draws")
    samplers = [row_of(choice) for choice in settings.sampler]
    chosen = f"--sampler {','.join(map(name_of, settings.sampler))}"
    if "kernel" in settings.given:
        chosen = "kernel="
    sampling = {each.name for each in declared(SamplingOptions)} - {"seed"}
    if settings.draws:
        samplers = [DRAWS]
        chosen = "--draws"
        if settings.color == "channels":
            raise UsageError("--color channels samples each channel, and --draws samples nothing")
        if unused := sorted(settings.given & sampling):
            raise UsageError(f"{flag(unused[0])} does not work with --draws, which samples nothing")
    others = [each for each in declared(settings) if each.name not in ("weights", "draws")]
    changed = {each.name for each in others if getattr(settings, each.name) != each.default}
    for name in [*sorted(settings.given), *sorted(changed)]:
        able = [key for key, row in SAMPLERS.items() if name in row.uses]
        if able and not any(name in row.uses for row in samplers):
            raise UsageError(f"{flag(name)} works with {listing(able)}, not with {chosen}")
        able = [key for key, row in STYLES.items() if name in row.uses]
        if able and not set(able) & set(settings.styles):
            styles = ",".join(settings.styles)
            raise UsageError(f"{flag(name)} works with {listing(able)}, not with --style {styles}")
    if all(STYLES[name].endless for name in settings.styles):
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


def _refuse_stops(settings: "Settings") -> None:
    stops = {
        "--hold": settings.hold > 0,
        "--poster": settings.poster,
        "--ending logo": settings.ending == "logo",
    }
    for words, used in stops.items():
        if used:
            raise UsageError(f"{words} does not work with --style shimmer, which never stops")


def _refuse_for_style_list(settings: "Settings") -> None:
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


def _refuse_for_formula(settings: "Settings") -> None:
    if settings.any_formula is None:
        for name in ("range", "discrete"):
            if getattr(settings, name):
                raise UsageError(f"{flag(name)} needs --formula or --log-density")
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
    if settings.step_size and set(settings.sampler) == {"mh"}:
        raise UsageError("--step-size has no use here: on whole numbers, mh steps to a neighbour")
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


def limit_work(settings: "Settings") -> None:
    for choice in settings.sampler:
        if settings.samples > (most := row_of(choice).most_samples):
            raise UsageError(f"--samples is over {name_of(choice)}'s limit of {most:,}")
    moving = any(STYLES[style].needs == "ensemble" for style in settings.styles)
    redrawn = settings.frames if moving else 1
    if settings.dot_size and settings.samples * settings.dot_size**2 * redrawn > MOST_PAINTED:
        product = "--samples × --dot-size²"
        if redrawn > 1:
            product += " × --frames"
        raise UsageError(f"{product} is over the limit of {MOST_PAINTED:,} pixels")
    if any(_has_chains(choice) for choice in settings.sampler):
        limit_steps(settings, settings.thin or 1)  # and again once the thinning is tuned
    for panel in settings.panels:
        if "leaps" in row_of(panel.sampler).uses:  # of which a list may have more than its first
            limit_steps(panel.options, settings.thin or 1)


def limit_steps(options: SamplingOptions, thin: int) -> None:
    if cause := _too_many_steps(options, thin):
        raise UsageError(cause)


def may_pass_step_limit(options: SamplingOptions) -> bool:
    """Whether the thinning that a sampler chooses for itself could take it past a limit."""
    if options.thin or not any(_has_chains(choice) for choice in options.sampler):
        return False
    return bool(_too_many_steps(options, THINNING_BOUND))


def _has_chains(choice: SamplerChoice) -> bool:
    return "chains" in row_of(choice).uses


def _too_many_steps(options: SamplingOptions, thin: int) -> str | None:
    chains = options.chain_count
    steps = chains * options.burn_in + options.samples * thin
    if options.leaps > USUAL_LEAPS:
        most = USUAL_LEAPS * min(MOST_STEPS, chains * MOST_STEPS_IN_A_CHAIN)
        if steps * options.leaps > most:
            return f"{steps:,} steps × --leaps {options.leaps} is over the limit of {most:,} leaps"
    if steps > MOST_STEPS:
        return (
            f"{chains:,} chains × --burn-in + --samples × --thin {thin} is over the limit of "
            f"{MOST_STEPS:,} steps"
        )
    if options.burn_in + options.samples / chains * thin > MOST_STEPS_IN_A_CHAIN:
        return (
            f"with --thin {thin}, each chain would take over {MOST_STEPS_IN_A_CHAIN:,} steps, "
            "which is the limit; use more --chains or fewer --samples"
        )
    return None
