"""All the options of one film, flat, with the rules that reach across stages."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from ..errors import UsageError, listing
from .defaults import with_defaults
from .formula import NAMED
from .keywords import LookKeywords
from .kinds import Options, declared, flag, names_in, parse
from .panels import SWEEPABLE, Panel, Sweep, make_panels, sweep_in
from .refusals import refuse_unusable, require_enough_chains, require_one_target
from .sampler_choice import OwnKernel, SamplerChoice, name_of, row_of
from .stages import (
    LookOptions,
    SamplingOptions,
    SavingOptions,
    TargetOptions,
    TimingOptions,
)
from .style_list import sampler_for
from .tables import BANNER_BYTES, BANNER_STYLES, FOOTAGE, FORMATS, NUMBERED, STYLES, THEMES
from .work import limit_work

SEED_BYTES = 3  # few enough to be typed again
RESTYLABLE = frozenset(LookKeywords.__annotations__)
LISTABLE = frozenset({*SWEEPABLE, "style", "theme"})  # `choose` takes their lists apart
WEIGHTY = frozenset({"max_bytes", "size", "frames", "duration", "samples"})


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(SEED_BYTES))


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings(SavingOptions, TimingOptions, LookOptions, SamplingOptions, TargetOptions):
    """How one film is sampled and drawn. `choose` also fills in the defaults that follow."""

    given: frozenset[str] = frozenset()  # the options that the user set
    declined: frozenset[str] = frozenset()  # the switches that the user turned off
    pictures: int = 1  # how many were given
    sweep: Sweep | None = None
    themes: tuple[str, ...] = ()  # each gets a film; `theme` is the first
    style_list: tuple[str, ...] = ()  # if several play side by side; `style` is the first

    @classmethod
    def choose(cls, given: Mapping[str, object], pictures: int = 1) -> Self:
        sweep = sweep_in(given)
        themes = names_in(given.get("theme"), "theme", THEMES)
        styles = names_in(given.get("style"), "style", STYLES)
        # An option that was given a list holds its first value.
        firsts = dict(given)
        if themes:
            firsts["theme"] = themes[0]
        if styles:
            firsts["style"] = styles[0]
        if sweep:
            firsts[sweep.option] = sweep.values[0]
        if sweep and len(sweep.values) == 1:
            sweep = None
        values = parse(cls, firsts)
        asked = frozenset(name for name, value in values.items() if value is not False)
        declined = frozenset(values) - asked

        require_one_target(asked, pictures)
        if "kernel" in asked:
            for rival in ("sampler", "draws"):
                if rival in asked:
                    raise UsageError(f"give kernel= or {rival}=, not both")
            values["sampler"] = tuple(map(OwnKernel, values.pop("kernel")))
        values = with_defaults(cls, values, styles, pictures, swept=sweep is not None)
        values.setdefault("seed", fresh_seed())
        settings = cls(
            **values,
            given=asked,
            declined=declined,
            pictures=pictures,
            sweep=sweep,
            themes=themes,
            style_list=styles if len(styles) > 1 else (),
        )
        if len(themes) > 1:
            settings._require_pair()
        return settings

    def _require_pair(self) -> None:
        pair = f"--theme {','.join(self.themes)}"
        if isinstance(self.background, tuple):
            raise UsageError(f"on one --background, {pair} would write the same film twice")
        if self.color == "channels":
            raise UsageError(f"--color channels samples the inks of one page, so not of {pair}")
        for theme in self.themes:
            replace(self, theme=theme)  # which refuses a colour that would not show there

    def restyled(self, changes: Mapping[str, object]) -> Self:
        """With the look that these options would have given, and the same sampling."""
        parse(type(self), dict.fromkeys(changes))  # which knows a misspelt name
        for name in changes:
            if name not in RESTYLABLE:
                raise UsageError(f"{flag(name)} is no part of a film's look; give it to animate()")
        chosen = {name: getattr(self, name) for name in self.given | self.declined}
        chosen["theme"] = self.themes or None
        if self.style_list:
            chosen["style"] = self.style_list
        if changes.get("frames") or changes.get("duration"):  # either takes the other's place
            chosen |= {"frames": None, "duration": None}
        chosen |= changes
        samplers = self.sampler
        if self.style_list:  # keep only the runs that the new styles draw
            styles = names_in(chosen["style"], "style", STYLES) or (LookOptions.style,)
            drawn = [sampler_for(style, samplers) for style in styles]
            samplers = tuple(each for each in samplers if each in drawn)
        if not self.draws:  # or a style would choose its own sampler
            chosen["sampler"] = samplers
        fresh = self.choose(chosen, self.pictures)
        if self.text and fresh.font != self.font:
            raise UsageError("--font shapes the --text that was sampled; give it to animate()")
        look = {name: getattr(fresh, name) for name in RESTYLABLE}
        return replace(
            self,
            **look,
            max_bytes=fresh.max_bytes,  # which a preset may set
            given=(self.given - RESTYLABLE) | (fresh.given & RESTYLABLE),
            declined=fresh.declined,
            themes=fresh.themes,
            style_list=fresh.style_list,
            sampler=samplers,
        )

    def __post_init__(self) -> None:
        super().__post_init__()
        refuse_unusable(self)
        require_enough_chains(self)
        limit_work(self)

    @property
    def styles(self) -> tuple[str, ...]:
        """One style, or all those that play side by side."""
        return self.style_list or (self.style,)

    @property
    def shows_moves(self) -> bool:
        return any(STYLES[style].needs == "events" for style in self.styles)

    @property
    def look(self) -> LookOptions:
        """Panels are all alike, so of several styles it has the one that needs the most room."""
        roomiest = max(self.styles, key=lambda style: STYLES[style].squareness)
        return replace(self.only(LookOptions), style=roomiest)

    @property
    def files(self) -> list[str]:
        """The inputs that options name."""
        return [each for each in (self.font, *self.draws) if isinstance(each, str)]

    @property
    def stem(self) -> str:
        """Names the outputs of a film that has no picture."""
        if isinstance(self.formula, str) and self.formula in NAMED:
            return self.formula
        if self.any_formula is not None:
            return "formula"
        if self.text or self.weights is not None:
            return "text" if self.text else "weights"
        return self.draws[0] if isinstance(self.draws[0], str) else "draws"

    def only[Stage: Options](self, stage: type[Stage]) -> Stage:
        """The options that one stage gets."""
        return stage(**self.values_for(stage))

    def values_for(self, stage: type[Options]) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in declared(stage)}

    @property
    def panels(self) -> list[Panel]:
        names = ["draws"] if self.draws else [name_of(each) for each in self.sampler]
        shows_burn_in = bool(self.given & {"start", "burn_in"})
        return make_panels(self.only(SamplingOptions), names, self.sweep, shows_burn_in)

    def advice(self, sampler: SamplerChoice) -> str:
        """What to try when a sampler missed its target."""
        if self.draws:
            return "the page that --report writes shows the chains"
        culprits = [flag(name) for name in row_of(sampler).uses if name in self.given]
        if isinstance(sampler, OwnKernel):
            return "check the kernel's verdict, its Hastings term and its step size"
        return f"try without {listing(culprits, 'and')}" if culprits else "try another sampler"

    @property
    def _is_a_usual_banner(self) -> bool:
        """Whether its weight is the preset's doing. Whoever asks for more may have more bytes."""
        if self.preset != "banner" or self.style_list or len(self.panels) > 1:
            return False
        return self.style in BANNER_STYLES and not self.given & WEIGHTY

    def for_format(self, format: str) -> Self:
        """A preset's transparency gives way in a format that has none. The user's is an error."""
        if format == NUMBERED:
            if "max_bytes" in self.given:
                raise UsageError("--max-bytes limits one file, and numbered frames are many")
            format = FOOTAGE
        if FORMATS[format].footage and "max_bytes" not in self.given:
            return replace(self, max_bytes=None)  # a preset's limit is for what gets uploaded
        of_pixels = [style for style in self.styles if not STYLES[style].vector_samples]
        if FORMATS[format].vector and (self.color == "channels" or of_pixels):
            what = "--color channels" if self.color == "channels" else f"--style {of_pixels[0]}"
            able = listing([name for name, row in FORMATS.items() if not row.vector])
            raise UsageError(
                f"{what} is made of pixels, which {format} would only stack; use {able}"
            )
        if format in BANNER_BYTES and self._is_a_usual_banner:
            return replace(self, max_bytes=BANNER_BYTES[format])
        if not self.transparent or FORMATS[format].transparency:
            return self
        if "background" not in self.given:
            return replace(self, background=None)
        able = listing([name for name, row in FORMATS.items() if row.transparency])
        raise UsageError(f"{format} has no transparency; for --background transparent use {able}")
