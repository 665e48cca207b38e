"""The defaults that follow from other options: from the preset, the target, sampler and style."""

from collections.abc import Mapping
from typing import Any

from ..errors import UsageError
from .formula import has_mass_function, variables
from .kinds import Options, parse
from .refusals import refuse_picture_options
from .sampler_choice import row_of
from .stages import MOST_FRAMES, LookOptions, SamplingOptions, TimingOptions
from .style_list import usual_sampler
from .tables import CAPTIONED_MARGINS, DRAWS, PRESETS, STYLES
from .unused import LEAST_MORPHED, never_stop

MOST_MORPHED = 20
MORPH_FRAMES = 60  # for each picture
CURVE_COMPONENTS = 6  # of dmol's mixture in one dimension, few enough to be seen apart


def with_defaults(
    owner: type[Options],
    given: Mapping[str, Any],
    styles: tuple[str, ...],
    pictures: int,
    swept: bool,
) -> dict[str, Any]:
    """The given values win over any default, and an earlier default wins over a later one.

    `styles` are all that were given, and `swept` is whether an option has several values.
    """
    values = dict(given)

    def default_to(defaults: Mapping[str, object]) -> None:
        for name, value in parse(owner, defaults).items():
            values.setdefault(name, value)

    pictured = bool(pictures) or "text" in given
    if "preset" in given:
        default_to(_preset_defaults(given, styles, pictured))
    if not pictured:
        refuse_picture_options(values)

    if given.get("morph"):
        if not LEAST_MORPHED <= pictures <= MOST_MORPHED:
            raise UsageError(f"--morph needs from {LEAST_MORPHED} to {MOST_MORPHED} pictures")
        default_to({"style": "swarm", "frames": MORPH_FRAMES * pictures})
        if values.get("loop", True):  # it rests on every logo, and must flow into its start
            default_to({"hold": 0, "poster": values.get("ending") == "logo"})

    formula = given.get("formula", given.get("log_density"))
    if has_mass_function(formula):
        values["discrete"] = True
    if formula is not None and len(variables(formula, given.get("range"))) == 1:
        default_to({"style": "explain"})
        if "dmol" in values.get("sampler", ()):
            default_to({"components": CURVE_COMPONENTS})

    if len(styles) > 1 and "draws" not in given:
        default_to({"sampler": list(dict.fromkeys(map(usual_sampler, styles)))})
    if len(values.get("sampler", ())) == 1:
        default_to(row_of(values["sampler"][0]).defaults)
    if "preset" in given and pictured and not swept and _leaves_style_open(values, given):
        default_to({"style": PRESETS[given["preset"]].logo_style})
    if len(styles) < 2:  # several share one clock, so that none can set its own pace
        default_to(STYLES[values.get("style", LookOptions.style)].defaults)

    if "duration" in given:
        if "frames" in given:
            raise UsageError("give --duration or --frames, not both")
        values["frames"] = _frames_in(given["duration"], values.get("fps", TimingOptions.fps))
    if "temperature" in given or "tau" in given:
        values["raw"] = True
    return values


def _preset_defaults(
    given: Mapping[str, Any], styles: tuple[str, ...], pictured: bool
) -> dict[str, object]:
    """The preset's defaults, less those that would not work with what the user asked for."""
    channels = given.get("color") == "channels"
    morph = given.get("morph", False)
    samplers = given.get("sampler", SamplingOptions.sampler)
    rows = [DRAWS] if "draws" in given else map(row_of, samplers)
    endless = bool(styles) and never_stop(styles)
    unsuited = {
        "background": channels,
        "ending": endless or not pictured,
        "hold": endless,
        "poster": endless,
        "style": morph or channels,
        "textbook": morph or not any("textbook" in row.uses for row in rows),
    }
    defaults = dict(PRESETS[given["preset"]].defaults)
    if given.get("caption") and given["preset"] in CAPTIONED_MARGINS:
        defaults["margin"] = CAPTIONED_MARGINS[given["preset"]]
    return {name: value for name, value in defaults.items() if not unsuited.get(name)}


def _leaves_style_open(values: Mapping[str, Any], given: Mapping[str, Any]) -> bool:
    """Whether nothing asked for belongs to particular styles, or sets chains or runs apart."""
    asked = {name for name, value in given.items() if value is not False}
    particular = any(name in asked for row in STYLES.values() for name in row.uses)
    race = len(values.get("sampler", ())) > 1
    return not (particular or race or values.get("color") in ("chains", "channels"))


def _frames_in(duration: float, fps: float) -> int:
    frames = max(1, round(duration * fps))
    if frames > MOST_FRAMES:
        raise UsageError(f"--duration × --fps is {frames:,} frames; the limit is {MOST_FRAMES:,}")
    return frames
