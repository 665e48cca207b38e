"""Samples that are ready to be drawn, as often and in as many formats as wanted."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from .common.labels import counted_divergences
from .diagnostics.check import Verdict
from .diagnostics.measures import Diagnostics, diagnose, divergences, judge
from .diagnostics.table import Samples
from .errors import CheckError, UsageError, errors_named
from .options.keywords import FileName
from .options.kinds import parse
from .options.settings import Panel, Settings
from .options.stages import BatchOptions, LookOptions, SavingOptions, TimingOptions
from .options.tables import FORMATS, REPORT_FORMATS, SAMPLE_FORMATS
from .output import formats
from .output.budget import write_within
from .output.files import Drafts, Identity, Written, drafting, format_of, require_replaceable
from .sampling.run import Race, Runs
from .scene.compose import make_timeline, make_vector_timeline
from .scene.timing.timeline import Timeline


class Film:
    """What `animate` returns. Frames are drawn as they are saved, and none is kept."""

    def __init__(
        self, runs: Runs, settings: Settings, inputs: set[Identity], notes: tuple[str, ...]
    ) -> None:
        self.settings = settings
        self._runs, self._inputs, self._notes = runs, inputs, notes
        parts = runs.parts if isinstance(runs, Race) else []
        self._panels = [Film(part, settings, inputs, notes) for part in parts]

    @property
    def seed(self) -> int:
        return self.settings.seed or 0

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about how a picture was read, checked or ended."""
        notes = [*self._notes]
        for film in self.panels:
            if count := divergences(film._runs.runs):
                whose = f" in {film._panel.label}" if self._panels else ""
                notes.append(f"{counted_divergences(count)}{whose}")
        notes += [f"{each} missed the target, so it ends on its samples" for each in self._missed]
        if self.settings.check and any(film._verdict.too_few for film in self.panels):
            notes.append("too few effective samples for the check to tell")
        return tuple(notes)

    @property
    def panels(self) -> "list[Film]":
        """A film for each sampler. `trace` and `diagnostics` are those of the first."""
        return [*self._panels] or [self]

    @cached_property
    def trace(self) -> Samples:
        """The kept samples: arrays `chain`, `draw`, `x`, `y`, `r`, `g` and `b`."""
        return Samples.of(self.panels[0]._runs.runs)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnose(self.panels[0]._runs.runs, self.seed, self.panels[0]._verdict)

    def check(self) -> None:
        """Raise CheckError if any sampler missed the target. Note if it is too soon to tell."""
        for film in self.panels:
            if problem := film._verdict.problem:
                advice = self.settings.advice(film._panel.sampler)
                known = film._runs.runs[0].target.known
                outcome = "missed the target" if known else "failed the check"
                raise CheckError(f"{film._panel.label} {outcome}: {problem}; {advice}")

    def save(
        self,
        path: FileName,
        *,
        format: str | None = None,
        max_bytes: int | str | None = None,
        overwrite: bool | None = None,
    ) -> Written:
        """Write the film in the format that the extension names, or in `format` if it has none."""
        format = parse(BatchOptions, {"format": format}).get("format")
        limit = parse(SavingOptions, {"max_bytes": max_bytes}).get("max_bytes")
        with self._drafting(path, overwrite) as (drafts, name):
            if not format or Path(name).suffix:
                format, asked = format_of(name, FORMATS), format
                if asked not in (None, format):
                    raise UsageError(f"format={asked!r} contradicts the extension of {name}")
            return self.draft(drafts, name, format, limit)

    def save_samples(self, path: FileName, *, overwrite: bool | None = None) -> Written:
        """Write `trace` as .csv or .npz."""
        with self._drafting(path, overwrite) as (drafts, name):
            return self.draft_samples(drafts, name)

    def save_report(self, path: FileName, *, overwrite: bool | None = None) -> Written:
        """Write a page of diagnostics as .png, .svg or .pdf."""
        with self._drafting(path, overwrite) as (drafts, name):
            return self.draft_report(drafts, name)

    # The `draft` methods let several files be published together.

    def draft(
        self, drafts: Drafts, name: str, format: str, limit: int | None = None, threads: bool = True
    ) -> Written:
        settings = self.settings.for_format(format)
        look, timing = settings.only(LookOptions), settings.only(TimingOptions)
        path, limit, concessions = drafts.new(name), limit or settings.max_bytes, ""
        redraw = partial(self._timeline, format)
        timeline = redraw(look, timing)
        with errors_named(name):
            if limit:
                concessions = write_within(limit, timeline, redraw, path, format, threads)
            else:
                formats.write(timeline, path, format, formats.Encoding(threads=threads))
        return Written(name, path.stat().st_size, concessions, formats.warning(timeline, format))

    def draft_samples(self, drafts: Drafts, name: str) -> Written:
        format, path = format_of(name, SAMPLE_FORMATS), drafts.new(name)
        with errors_named(name):
            self.trace.write(path, format)
        return Written(name, path.stat().st_size)

    def draft_report(self, drafts: Drafts, name: str) -> Written:
        from .diagnostics.report import write_report

        format, path = format_of(name, REPORT_FORMATS), drafts.new(name)
        with errors_named(name):
            write_report(self._runs.runs, self.seed, path, format)
        return Written(name, path.stat().st_size)

    def _timeline(
        self, format: str, look: LookOptions, timing: TimingOptions, particles: float = 1
    ) -> Timeline:
        if FORMATS[format].vector:
            samples = self.settings.vector_samples
            return make_vector_timeline(self._runs, look, timing, self._missed, particles, samples)
        return make_timeline(self._runs, look, timing, self._missed, particles)

    @cached_property
    def _verdict(self) -> Verdict:
        return judge(self._runs.runs)

    @property
    def _panel(self) -> Panel:
        """The first sampler. Its channels and pictures all share it."""
        return self._runs.runs[0].panel

    @property
    def _missed(self) -> list[str]:
        """The panels that asked for the logo ending, and did not earn it."""
        judged = self.panels if self.settings.ending == "logo" else []
        return [each._panel.label for each in judged if each._verdict.problem]

    @contextmanager
    def _drafting(self, path: FileName, overwrite: bool | None) -> Iterator[tuple[Drafts, str]]:
        (name,) = parse(BatchOptions, {"output": [path]})["output"]
        if name.endswith(("/", os.sep)) or Path(name).is_dir():
            raise UsageError(f"{name}: is a folder; give the name of a file")
        given = parse(SavingOptions, {"overwrite": overwrite})
        allowed = given.get("overwrite", self.settings.overwrite)
        require_replaceable(name, self._inputs, allowed)
        with drafting(allowed) as drafts:
            yield drafts, name

    def _repr_html_(self) -> str:
        """Play in a notebook."""
        from base64 import b64encode

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "film.gif")
            self.save(path)
            data = b64encode(path.read_bytes()).decode()
        return f'<img alt="film" src="data:image/gif;base64,{data}">'

    def __repr__(self) -> str:
        samplers = ", ".join(film._panel.label for film in self.panels)
        return f"<Film: {samplers}, {self.settings.samples:,} samples, seed {self.seed}>"
