"""All the options of one film, flat, with the rules that reach across stages."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

from ..errors import UsageError, listing
from .formula import NAMED, dimensions
from .kinds import Options, declared, flag, parse
from .stages import (
    MOST_THINNING,
    LookOptions,
    SamplerChoice,
    SamplingOptions,
    SavingOptions,
    TargetOptions,
    TimingOptions,
)
from .tables import DRAWS, FORMATS, OWN_SAMPLER, PRESETS, SAMPLERS, STYLES, Sampler

MOST_STEPS, MOST_STEPS_IN_A_CHAIN = 2_000_000_000, 20_000_000
MOST_PAINTED = 1_000_000_000  # pixels, summed over all dots and over the frames that redraw them
BEFORE_AN_ENDING = 4000  # samples that a vector film shows, if the artwork then replaces them
OTHER_TARGETS = {"text", "formula", "weights"}
ONLY_FOR_PICTURES = (
    ("trim", False, "--no-trim"),
    ("color", "channels", "--color channels"),
    ("ending", "logo", "--ending logo"),
)
SWEEPABLE, MOST_VALUES = ("step_size", "jump_rate", "components", "temperature", "tau"), 12
MOST_MORPHED = 20
MORPH_FRAMES = 60  # for each picture

Stage = TypeVar("Stage", bound=Options)


class Panel(NamedTuple):
    """One sampler with its own options. Several play side by side."""

    label: str  # for file names and figures
    title: str  # for a film
    sampler: SamplerChoice
    options: SamplingOptions


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings(SavingOptions, TimingOptions, LookOptions, SamplingOptions, TargetOptions):
    """How one film is sampled and drawn. `choose` also fills in the defaults that follow."""

    given: frozenset[str] = frozenset()  # the options that the user set
    sweep: tuple[str, tuple[float, ...]] | None = None  # an option, with a value for each panel

    @classmethod
    def choose(cls, given: Mapping[str, object], pictures: int = 1) -> Self:
        sweep = _sweep(given)
        values = parse(cls, {**given, **({sweep[0]: sweep[1][0]} if sweep else {})})
        asked = frozenset(name for name, value in values.items() if value is not False)

        def default_to(defaults: Mapping[str, object]) -> dict[str, Any]:
            return parse(cls, defaults) | values

        _require_one_target(asked, pictures)
        pictured = bool(pictures) or "text" in asked
        if "preset" in asked:
            values = default_to(_preset_defaults(values, pictured))
        if not pictured:
            _refuse_picture_options(values)
        if "morph" in asked:
            if not 2 <= pictures <= MOST_MORPHED:
                raise UsageError(f"--morph needs from 2 to {MOST_MORPHED} pictures")
            values = default_to({"style": "swarm", "frames": MORPH_FRAMES * pictures})
            if values.get("loop", True):  # it rests on every logo, and must flow into its start
                values = default_to({"hold": 0, "poster": values.get("ending") == "logo"})
        if "formula" in asked and dimensions(values["formula"]) == 1:
            if len(values.get("range", ())) == 2:
                raise UsageError("--range gives a range for y, and the formula has no y")
            few = {"components": 6} if "dmol" in values.get("sampler", ()) else {}
            values = default_to({"style": "explain", **few})
        if len(values.get("sampler", ())) == 1:
            values = default_to(_row(values["sampler"][0]).defaults)
        values = default_to(STYLES[values.get("style", cls.style)].defaults)
        if asked & {"temperature", "tau"}:
            values["raw"] = True
        values.setdefault("seed", int.from_bytes(os.urandom(3)))
        return cls(**values, given=asked, sweep=sweep)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.font and not (self.text or self.caption):
            raise UsageError("--font needs --text or --caption")
        if self.range and not self.formula:
            raise UsageError("--range needs --formula")
        if self.columns and not self.draws:
            raise UsageError("--columns needs --draws")
        self._refuse_unusable()
        self._limit_work()

    @property
    def files(self) -> list[str]:
        """The inputs that options name."""
        return [each for each in (self.font, *self.draws) if isinstance(each, str)]

    @property
    def stem(self) -> str:
        """Names the outputs of a film that has no picture."""
        if self.formula:
            return (
                self.formula
                if isinstance(self.formula, str) and self.formula in NAMED
                else "formula"
            )
        if self.text or self.weights is not None:
            return "text" if self.text else "weights"
        return self.draws[0] if isinstance(self.draws[0], str) else "draws"

    def only(self, stage: type[Stage]) -> Stage:
        """The options that one stage gets."""
        return stage(**{each.name: getattr(self, each.name) for each in declared(stage)})

    @property
    def panels(self) -> list[Panel]:
        options, names = self.only(SamplingOptions), [_name(each) for each in self.sampler]
        names = ["draws"] if self.draws else names
        panels = []
        for index, (name, choice) in enumerate(zip(names, self.sampler, strict=True)):
            number = f"-{names[: index + 1].count(name)}" * (names.count(name) > 1)
            label, own = name + number, replace(options, sampler=(choice,))
            if self.sweep and len(self.sweep[1]) > 1 and self.sweep[0] in _row(choice).uses:
                option, words = self.sweep[0], self.sweep[0].replace("_", " ")
                for value in self.sweep[1]:
                    changed: dict[str, Any] = {option: value}
                    title = f"{label}, {words} {value:.12g}"
                    panels.append(
                        Panel(f"{label}-{value:.12g}", title, choice, replace(own, **changed))
                    )
            else:
                panels.append(Panel(label, label, choice, own))
        return panels

    def advice(self, sampler: SamplerChoice) -> str:
        """What to try when a sampler missed its target."""
        if self.draws:
            return "see them with --report"
        culprits = [flag(name) for name in _row(sampler).uses if name in self.given]
        return f"try without {listing(culprits, 'and')}" if culprits else "try another sampler"

    def for_format(self, format: str) -> Self:
        """A preset's transparency gives way in a format that has none. The user's is an error."""
        if FORMATS[format].vector and (
            self.color == "channels" or not STYLES[self.style].vector_samples
        ):
            what = "--color channels" if self.color == "channels" else f"--style {self.style}"
            able = listing([name for name, row in FORMATS.items() if not row.vector])
            raise UsageError(
                f"{what} is made of pixels, which {format} would only stack; use {able}"
            )
        if not self.transparent or FORMATS[format].transparency:
            return self
        if "background" not in self.given:
            return replace(self, background=None)
        able = listing([name for name, row in FORMATS.items() if row.transparency])
        raise UsageError(f"{format} has no transparency; for --background transparent use {able}")

    @property
    def vector_samples(self) -> int:
        """How many samples a vector film shows. Each adds to its size and to a player's work."""
        if "samples" in self.given or not all(_row(each).automatic_count for each in self.sampler):
            return self.samples
        most = BEFORE_AN_ENDING if self.ending == "logo" else self.samples
        return min(most, STYLES[self.style].vector_samples)

    @property
    def most_samples(self) -> int:
        """Up to which the number of samples may be chosen to suit the picture."""
        fixed = {"samples", "dot_size", "formula", "weights"} & self.given or self.ending == "logo"
        if fixed or len(self.panels) > 1 or not _row(self.sampler[0]).automatic_count:
            return self.samples
        # Few chains, or much thinning, would make more samples slow.
        quick = min(
            1000 * (self.chains or (1 if self.textbook else 1000)), 5_000_000 // (self.thin or 1)
        )
        return max(self.samples, min(quick, STYLES[self.style].most_samples))

    def _refuse_unusable(self) -> None:
        style, samplers = STYLES[self.style], [_row(choice) for choice in self.sampler]
        chosen = f"--sampler {','.join(map(_name, self.sampler))}"
        sampling = {each.name for each in declared(SamplingOptions)} - {"seed"}
        if self.draws:
            samplers, chosen = [DRAWS], "--draws"
            if self.color == "channels":
                raise UsageError(
                    "--color channels samples each channel, and --draws samples nothing"
                )
            if unused := sorted(self.given & sampling):
                raise UsageError(
                    f"{flag(unused[0])} does not work with --draws, which samples nothing"
                )
        others = [each for each in declared(self) if each.name not in ("weights", "draws")]
        changed = {each.name for each in others if getattr(self, each.name) != each.default}
        for name in [*sorted(self.given), *sorted(changed)]:
            able = [key for key, row in SAMPLERS.items() if name in row.uses]
            if able and not any(name in row.uses for row in samplers):
                raise UsageError(f"{flag(name)} works with {listing(able)}, not with {chosen}")
            able = [key for key, row in STYLES.items() if name in row.uses]
            if able and name not in style.uses:
                raise UsageError(
                    f"{flag(name)} works with {listing(able)}, not with --style {self.style}"
                )
        if style.needs and not all(style.needs in row.records for row in samplers):
            able = [key for key, row in SAMPLERS.items() if style.needs in row.records]
            what = "--morph" if self.morph else f"--style {self.style}"
            raise UsageError(f"{what} works with {listing(able)}, not with {chosen}")
        if isinstance(self.color, str) and self.color not in style.colors:
            raise UsageError(f"--color {self.color} does not work with --style {self.style}")
        if self.color == "chains" and not any("walk" in row.records for row in samplers):
            raise UsageError(f"--color chains needs walking chains, and {chosen} has none")

    def _limit_work(self) -> None:
        for choice in self.sampler:
            if self.samples > (most := _row(choice).most_samples):
                raise UsageError(f"--samples is over {_name(choice)}'s limit of {most:,}")
        redrawn = self.frames if STYLES[self.style].needs == "ensemble" else 1
        if self.dot_size and self.samples * self.dot_size**2 * redrawn > MOST_PAINTED:
            raise UsageError(
                f"--samples × --dot-size²{' × --frames' * (redrawn > 1)} is over the limit of "
                f"{MOST_PAINTED:,} pixels"
            )
        if not any("chains" in _row(choice).uses for choice in self.sampler):
            return
        chains = self.chain_count
        if chains * self.burn_in + self.samples * (self.thin or MOST_THINNING) > MOST_STEPS:
            raise UsageError(
                f"{chains:,} chains × --burn-in + --samples × --thin is over the limit of "
                f"{MOST_STEPS:,} steps"
            )
        if self.burn_in + self.samples / chains * (self.thin or 1) > MOST_STEPS_IN_A_CHAIN:
            raise UsageError(
                f"each chain would take over {MOST_STEPS_IN_A_CHAIN:,} steps, which is the limit; "
                "use more --chains"
            )


def _preset_defaults(values: Mapping[str, Any], pictured: bool) -> dict[str, object]:
    """The preset's defaults, less those that would not work with what the user asked for."""
    channels, morph = values.get("color") == "channels", values.get("morph", False)
    rows = [DRAWS] if "draws" in values else map(_row, values.get("sampler", ["mh"]))
    unsuited = {
        "background": channels,
        "ending": not pictured,
        "style": morph or channels,
        "textbook": morph or not any("textbook" in row.uses for row in rows),
    }
    defaults = PRESETS[values["preset"]].defaults
    return {name: value for name, value in defaults.items() if not unsuited.get(name)}


def _sweep(given: Mapping[str, object]) -> tuple[str, tuple[float, ...]] | None:
    """The one option that was given several values, if any."""
    sweeps = []
    for name in SWEEPABLE:
        value = given.get(name)
        items = value.split(",") if isinstance(value, str) and "," in value else value
        if isinstance(items, list | tuple):
            values = tuple(parse(SamplingOptions, {name: each}).get(name, "") for each in items)
            if "" in values or not 1 <= len(set(values)) == len(values) <= MOST_VALUES:
                raise UsageError(f"{flag(name)} takes from 1 to {MOST_VALUES} different values")
            sweeps.append((name, values))
    if len(sweeps) > 1:
        raise UsageError(f"{flag(sweeps[0][0])} and {flag(sweeps[1][0])} cannot both be lists")
    return sweeps[0] if sweeps else None


def _require_one_target(asked: frozenset[str], pictures: int) -> None:
    kinds = ["a picture"] * bool(pictures) + [flag(each) for each in sorted(asked & OTHER_TARGETS)]
    if len(kinds) > 1:
        raise UsageError(f"give {kinds[0]} or {kinds[1]}, not both")
    if not kinds and "draws" not in asked:
        raise UsageError("give a picture to animate, or --text, --formula or --draws")


def _refuse_picture_options(values: Mapping[str, Any]) -> None:
    used = [flag(name) for name in ("density", "gamma") if name in values]
    used += [words for name, value, words in ONLY_FOR_PICTURES if values.get(name) == value]
    if used:
        raise UsageError(f"{used[0]} needs a picture")


def _row(choice: SamplerChoice) -> Sampler:
    return SAMPLERS[choice] if isinstance(choice, str) else OWN_SAMPLER


def _name(choice: SamplerChoice) -> str:
    """A user's function goes by its name and bound values, less what a file name cannot hold."""
    if isinstance(choice, str):
        return choice
    if isinstance(choice, partial):
        values = [*choice.args, *choice.keywords.values()]
        shown = [str(each)[:20] for each in values if isinstance(each, int | float | str)]
        name = "-".join([_name(choice.func), *shown])
    else:
        name = getattr(choice, "__name__", type(choice).__name__)
    return re.sub(r"[^\w.-]", "", name) or "own"
