"""Samples that are ready to be drawn, as often and in as many formats as wanted."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from .diagnostics.figures import Diagnostics, diagnose
from .diagnostics.table import Samples
from .errors import CheckError, UsageError, errors_named, listing
from .options import kinds as options
from .options.keywords import FileName
from .options.settings import Delivery, Settings
from .options.tables import FORMATS, REPORT_FORMATS, SAMPLE_FORMATS, SAMPLERS
from .output import formats as encode
from .output.files import Drafts, Identity, Written, drafting, format_of, require_replaceable
from .sampling.trace import Run
from .scene.compose import render


class Film:
    """What `animate` returns. Frames are drawn as they are saved, and none is kept."""

    def __init__(
        self, panels: Sequence[Sequence[Run]], settings: Settings, inputs: set[Identity]
    ) -> None:
        self.settings = settings
        self._panels = panels
        self._inputs = inputs

    @property
    def seed(self) -> int:
        return self.settings.seed or 0

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about how the pictures were read."""
        return tuple(dict.fromkeys(note for run in self._panels[0] for note in run.notes))

    @property
    def panels(self) -> "list[Film]":
        """A film for each sampler. `trace` and `diagnostics` are those of the first."""
        return [self] if len(self._panels) == 1 else list(self._rivals)

    @cached_property
    def _rivals(self) -> "list[Film]":
        """Kept, so that each one's diagnostics are worked out once."""
        return [Film([runs], self.settings, self._inputs) for runs in self._panels]

    @cached_property
    def trace(self) -> Samples:
        """The kept samples: arrays `chain`, `draw`, `x`, `y`, `r`, `g` and `b`."""
        return Samples.of(self._panels[0])

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnose(self._panels[0], self.seed)

    def check(self) -> None:
        """Raise CheckError if any sampler plainly missed the target."""
        for figures in (panel.diagnostics for panel in self.panels):
            if figures.problem:
                advice = self._advice(figures.sampler)
                raise CheckError(
                    f"{figures.sampler} missed the target: {figures.problem}; {advice}"
                )

    def save(
        self,
        path: FileName,
        *,
        format: str | None = None,
        max_bytes: int | str | None = None,
        overwrite: bool | None = None,
    ) -> Written:
        """Write the film in the format that the extension names, or in `format` if it has none."""
        format = options.parse(Delivery, {"format": format}).get("format")
        limit = options.parse(Settings, {"max_bytes": max_bytes}).get("max_bytes")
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

    def draft(self, drafts: Drafts, name: str, format: str, limit: int | None = None) -> Written:
        self.settings.require_writable(format)
        path, limit, concessions = drafts.new(name), limit or self.settings.max_bytes, ""
        with errors_named(name):
            if limit:
                from .output.budget import write_within

                concessions = write_within(
                    limit, path, format, self.settings, partial(render, self._panels)
                )
            else:
                encode.write(render(self._panels, self.settings), path, format)
        return Written(name, path.stat().st_size, concessions)

    def draft_samples(self, drafts: Drafts, name: str) -> Written:
        format, path = format_of(name, SAMPLE_FORMATS), drafts.new(name)
        with errors_named(name):
            self.trace.write(path, format)
        return Written(name, path.stat().st_size)

    def draft_report(self, drafts: Drafts, name: str) -> Written:
        from .diagnostics.report import write_report

        format, path = format_of(name, REPORT_FORMATS), drafts.new(name)
        with errors_named(name):
            write_report([run for runs in self._panels for run in runs], self.seed, path, format)
        return Written(name, path.stat().st_size)

    @contextmanager
    def _drafting(self, path: FileName, overwrite: bool | None) -> Iterator[tuple[Drafts, str]]:
        (name,) = options.parse(Delivery, {"output": [path]})["output"]
        given = options.parse(Settings, {"overwrite": overwrite})
        allowed = given.get("overwrite", self.settings.overwrite)
        require_replaceable(name, self._inputs, allowed)
        with drafting(allowed) as drafts:
            yield drafts, name

    def _advice(self, sampler: str) -> str:
        usable = SAMPLERS[sampler].uses if sampler in SAMPLERS else ()
        changed = [
            options.flag(name)
            for name in usable
            if getattr(self.settings, name) != getattr(Settings, name)
        ]
        return f"try without {listing(changed, 'and')}" if changed else "try --sampler rejection"

    def _repr_html_(self) -> str:
        """Play in a notebook."""
        from base64 import b64encode

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "film.gif")
            self.save(path)
            data = b64encode(path.read_bytes()).decode()
        return f'<img alt="film" src="data:image/gif;base64,{data}">'

    def __repr__(self) -> str:
        samplers = ", ".join(runs[0].sampler for runs in self._panels)
        return f"<Film: {samplers}, {self.settings.samples:,} samples, seed {self.seed}>"
