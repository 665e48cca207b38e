"""Samples that are ready to be drawn, as often and in as many formats as wanted."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from .common.arrays import Ints
from .common.labels import counted_divergences
from .diagnostics.measures import Diagnostics, divergences
from .diagnostics.table import Samples
from .errors import CheckError, UsageError, errors_named
from .options.keywords import FileName, LookKeywords
from .options.kinds import parse
from .options.sample_count import shown_samples
from .options.settings import Settings
from .options.stages import BatchOptions, LookOptions, SavingOptions, TimingOptions
from .options.style_list import sampler_for
from .options.tables import FOOTAGE, FORMATS, NUMBERED, REPORT_FORMATS, SAMPLE_FORMATS
from .output import footage, formats
from .output.budget import write_within
from .output.files import (
    Drafts,
    Identity,
    Written,
    drafting,
    format_of,
    identities,
    require_replaceable,
)
from .output.names import THEME, files_of, is_numbered, require_unnumbered, with_theme
from .sampled import Sampled
from .sampling.run import Looks, Runs
from .scene.compose import for_either_page, make_timeline, make_vector_timeline
from .scene.timing.timeline import Timeline
from .targets.showing import Showing


class Film:
    """What `animate` returns. Frames are drawn as they are saved, and none is kept."""

    def __init__(
        self, sampled: Sampled, settings: Settings, inputs: set[Identity], notes: tuple[str, ...]
    ) -> None:
        self.settings = settings
        self._sampled = sampled
        self._inputs = inputs
        self._notes = notes

    @property
    def seed(self) -> int:
        return self._sampled.seed

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about how a picture was read, checked or ended."""
        notes = [*self._notes]
        panels = self._sampled.panels
        for each in panels:
            if count := divergences(each.runs.runs):
                whose = f" in {each.panel.label}" if len(panels) > 1 else ""
                notes.append(f"{counted_divergences(count)}{whose}")
        notes += [f"{each} missed the target, so it ends on its samples" for each in self._missed]
        if self.settings.check and any(each.verdict.too_few for each in panels):
            notes.append("too few effective samples for the check to tell")
        return tuple(notes)

    @property
    def panels(self) -> list[Film]:
        """A film for each sampler. `trace` and `diagnostics` are those of the first."""
        panels = self._sampled.panels
        if len(panels) == 1:
            return [self]
        return [Film(each, self.settings, self._inputs, self._notes) for each in panels]

    @property
    def trace(self) -> Samples:
        """The kept samples: arrays `chain`, `draw`, `x`, `y`, `r`, `g` and `b`."""
        return self._sampled.panels[0].table

    @property
    def diagnostics(self) -> Diagnostics:
        return self._sampled.panels[0].diagnostics

    def check(self) -> None:
        """Raise CheckError if any sampler missed the target. Note if it is too soon to tell."""
        for each in self._sampled.panels:
            if problem := each.verdict.problem:
                advice = self.settings.advice(each.panel.sampler)
                known = each.runs.runs[0].target.known
                outcome = "missed the target" if known else "failed the check"
                raise CheckError(f"{each.panel.label} {outcome}: {problem}; {advice}")

    def restyled(self, **options: Unpack[LookKeywords]) -> Film:
        """A film of the same samples with another look or timing. This one stays as it is.

        The keywords are added to those that made this film, and None takes one back.
        Raises UsageError for a look that these samples cannot have.
        """
        settings = self.settings.restyled(options)
        self._require_same_target(settings)
        sampled = self._sampled.only(settings.sampler)
        if settings.shows_moves:
            sampled = sampled.with_events()
        return Film(sampled, settings, self._inputs | identities(settings.files), self._notes)

    def save(
        self,
        path: FileName,
        *,
        format: str | None = None,
        max_bytes: int | str | None = None,
        overwrite: bool | None = None,
    ) -> Written:
        """Write the film in the format that the extension names, or in `format` if it has none.

        For a pair of themes or numbered frames, the result has their pattern and their total size.
        """
        asked = parse(BatchOptions, {"format": format}).get("format")
        limit = parse(SavingOptions, {"max_bytes": max_bytes}).get("max_bytes")
        name = _file_name(path)
        format = asked
        if not format or Path(name).suffix:
            format = format_of(name, FORMATS)
            if asked not in (None, format):
                raise UsageError(f"format={asked!r} contradicts the extension of {name}")
        if is_numbered(name):
            format = NUMBERED
            if limit:
                raise UsageError("max_bytes= limits one file, and numbered frames are many")
        themes = self.settings.themes
        pattern = with_theme(name, themes)
        names = {theme: pattern.replace(THEME, theme or "") for theme in themes or [None]}
        files = [file for each in names.values() for file in files_of(each, format, self.settings)]
        with self._drafting(files, overwrite) as drafts:
            written = [
                self.in_theme(theme).draft(drafts, each, format, limit)
                for theme, each in names.items()
            ]
        return written[0] if len(written) == 1 else Written.together(pattern, written)

    def frames(self) -> Iterator[tuple[Ints, float]]:
        """Yield each frame as a (height, width, 4) array of RGBA bytes, with its seconds.

        Alpha is straight, and the hold is one long frame. Of a pair of themes, it is the first.
        """
        return footage.timed(self.timeline(FOOTAGE))

    def timeline(self, format: str) -> Timeline:
        """The shapes that a format would be given to write."""
        return self._timeline(format, self.settings.look, self.settings.only(TimingOptions))

    def save_samples(self, path: FileName, *, overwrite: bool | None = None) -> Written:
        """Write `trace` as .csv or .npz."""
        name = _file_name(path)
        require_unnumbered(name)
        with self._drafting([name], overwrite) as drafts:
            return self.draft_samples(drafts, name)

    def save_report(self, path: FileName, *, overwrite: bool | None = None) -> Written:
        """Write a page of diagnostics as .png, .svg or .pdf."""
        name = _file_name(path)
        require_unnumbered(name)
        with self._drafting([name], overwrite) as drafts:
            return self.draft_report(drafts, name)

    def in_theme(self, theme: str | None) -> Film:
        """One film of a pair. Any other film is in its theme already."""
        if len(self.settings.themes) < 2:
            return self
        look: Any = {"theme": theme}
        return self.restyled(**look)

    # The `draft` methods let several files be published together.

    def draft(
        self, drafts: Drafts, name: str, format: str, limit: int | None = None, threads: bool = True
    ) -> Written:
        settings = self.settings.for_format(format)
        limit = limit or settings.max_bytes
        redraw = partial(self._timeline, FOOTAGE if format == NUMBERED else format)
        timeline = redraw(settings.look, settings.only(TimingOptions))
        if format == NUMBERED:
            from .output.numbered import draft_frames

            return draft_frames(timeline, drafts, name, self._inputs)
        path = drafts.new(name)
        concessions = ""
        with errors_named(name):
            if limit:
                concessions = write_within(limit, timeline, redraw, path, format, threads)
            else:
                formats.write(timeline, path, format, formats.Encoding(threads=threads))
        return Written(name, path.stat().st_size, concessions, formats.warning(timeline, format))

    def draft_samples(self, drafts: Drafts, name: str) -> Written:
        format = format_of(name, SAMPLE_FORMATS)
        path = drafts.new(name)
        with errors_named(name):
            self.trace.write(path, format)
        return Written(name, path.stat().st_size)

    def draft_report(self, drafts: Drafts, name: str) -> Written:
        from .diagnostics.report import write_report

        format = format_of(name, REPORT_FORMATS)
        path = drafts.new(name)
        with errors_named(name):
            write_report(self._runs.runs, self.seed, path, format)
        return Written(name, path.stat().st_size)

    def _timeline(
        self, format: str, look: LookOptions, timing: TimingOptions, particles: float = 1
    ) -> Timeline:
        either_page = for_either_page(look, timing, FORMATS[format])
        vector = FORMATS[format].vector
        runs = self._looks(vector) if self.settings.style_list else self._runs
        if vector:
            samples = max(
                shown_samples(self.settings, each, vector) for each in self.settings.styles
            )
            return make_vector_timeline(
                runs, look, timing, self._missed, particles, samples, FORMATS[format], either_page
            )
        return make_timeline(
            runs, look, timing, self._missed, particles, FORMATS[format], either_page
        )

    def _looks(self, vector: bool) -> Looks:
        """Each style with its run. A film from `panels` has only the styles of its own sampler."""
        settings = self.settings
        runs = {each.panel.sampler: each.runs for each in self._sampled.panels}
        parts = {}
        for style in settings.styles:
            if run := runs.get(sampler_for(style, settings.sampler)):
                parts[style] = run.subset(shown_samples(settings, style, vector))
        return Looks(list(parts.values()), list(parts))

    def _require_same_target(self, settings: Settings) -> None:
        """A few looks decide what is sampled."""
        before = Showing.of(self.settings)
        after = Showing.of(settings)
        if before.in_channels != after.in_channels:
            cause = "--color channels samples each channel apart"
        elif before.mixed_on != after.mixed_on:
            cause = "--color channels samples the inks that suit one page"
        elif settings.color != "logo" and any(run.artwork.fill for run in self._runs.runs):
            cause = "these samples cover pale parts that this --color would leave open"
        else:
            return
        raise UsageError(f"{cause}, so this look needs new samples; give it to animate()")

    @property
    def _runs(self) -> Runs:
        return self._sampled.runs

    @property
    def _missed(self) -> list[str]:
        """The panels that asked for the logo ending, and did not earn it."""
        if self.settings.ending != "logo":
            return []
        return [each.panel.label for each in self._sampled.panels if each.verdict.problem]

    @contextmanager
    def _drafting(self, names: list[str], overwrite: bool | None) -> Iterator[Drafts]:
        given = parse(SavingOptions, {"overwrite": overwrite})
        allowed = given.get("overwrite", self.settings.overwrite)
        for name in names:
            require_replaceable(name, self._inputs, allowed)
        with drafting(allowed) as drafts:
            yield drafts

    def _repr_html_(self) -> str:
        """Play in a notebook."""
        from base64 import b64encode

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "film.gif")
            self.in_theme(self.settings.theme).save(path)
            data = b64encode(path.read_bytes()).decode()
        return f'<img alt="film" src="data:image/gif;base64,{data}">'

    def __repr__(self) -> str:
        samplers = ", ".join(each.panel.label for each in self._sampled.panels)
        return f"<Film: {samplers}, {self.settings.samples:,} samples, seed {self.seed}>"


def _file_name(path: FileName) -> str:
    name: str = parse(BatchOptions, {"output": [path]})["output"][0]
    if name.endswith(("/", os.sep)) or Path(name).is_dir():
        raise UsageError(f"{name}: is a folder; give the name of a file")
    return name
