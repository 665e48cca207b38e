"""Decide which files each picture makes, and refuse a bad plan before any work starts."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from ..options.settings import Settings
from ..options.stages import BatchOptions
from ..options.tables import (
    FORMATS,
    NUMBERED,
    PRESETS,
    REPORT_FORMATS,
    SAMPLE_FORMATS,
    STANDARD_STREAM,
)
from ..output.files import (
    STANDARD_OUTPUT,
    format_of,
    identities,
    is_stream,
    new_tag,
    require_replaceable,
)
from ..output.names import THEME, is_numbered, require_unnumbered, with_theme
from .inputs import Found
from .job import Job, Output

NAME = "{stem}-{sampler}"


def make_jobs(inputs: Sequence[Found], settings: Settings, options: BatchOptions) -> list[Job]:
    usual = usual_format(settings)
    patterns = [_film_pattern(each, options.format or usual) for each in options.output or ["./"]]
    if options.format and all(format != options.format for _, format in patterns):
        raise UsageError(
            f"--format {options.format} contradicts the extension of {options.output[0]}"
        )
    patterns = [
        (each.with_theme(settings.themes), NUMBERED if is_numbered(each.text) else format)
        for each, format in patterns
    ]
    for _, format in patterns:
        settings.for_format(format)
    samples = _side_pattern(options.save_samples, ".csv", SAMPLE_FORMATS)
    reports = _side_pattern(options.report, "-report.png", REPORT_FORMATS)
    samplers = [panel.label for panel in settings.panels]
    if len(samplers) > 1 and not all("{sampler}" in each.text for each in samples):
        raise UsageError("with several samplers, --save-samples needs {sampler} in its name")

    jobs = []
    together = _all_samplers(settings)
    for group in [inputs] if settings.morph or not inputs else [[each] for each in inputs]:
        first = group[0] if group else Found(settings.stem)
        job = Job(
            first.path,
            tuple(each.path for each in group),
            tuple(
                Output(pattern.fill(first, together, theme), format, theme)
                for pattern, format in patterns
                for theme in settings.themes or [None]
            ),
            tuple(pattern.fill(first, sampler) for pattern in samples for sampler in samplers),
            tuple(pattern.fill(first, together) for pattern in reports),
            new_tag(),
        )
        jobs.append(job if first.readable else job._replace(films=(), samples=(), reports=()))
    _refuse_clashes(jobs, settings, options)
    return jobs


def usual_format(settings: Settings) -> str:
    """The one that a film has if neither its name nor --format says."""
    return PRESETS[settings.preset].format if settings.preset else "gif"


def usual_name(stem: str, settings: Settings) -> str:
    """Of a film in a folder, without its extension."""
    return NAME.format(stem=stem, sampler=_all_samplers(settings))


def _all_samplers(settings: Settings) -> str:
    return "-".join(panel.label for panel in settings.panels)


def is_done(job: Job, settings: Settings) -> bool:
    """Whether every output is there, is not empty, and is no older than the pictures."""
    with suppress(OSError):
        changed = max(
            (Path(name).stat().st_mtime_ns for name in (*job.sources, *settings.files)), default=0
        )
        names = job.destinations(settings)
        outputs = [Path(name).stat() for name in names]
        fresh = all(each.st_size and each.st_mtime_ns >= changed for each in outputs)
        return bool(outputs) and fresh and not any(map(is_stream, names))
    return False


class _Pattern(NamedTuple):
    text: str
    folder: str | None = None  # where the input's subfolders are mirrored

    def with_theme(self, themes: tuple[str, ...]) -> _Pattern:
        if self.folder and THEME in self.folder:
            return self._replace(folder=with_theme(self.folder, themes))
        return self._replace(text=with_theme(self.text, themes))

    def fill(self, source: Found, sampler: str, theme: str | None = None) -> str:
        stem = "stdin" if source.path == STANDARD_STREAM else Path(source.path).stem
        values = {"{stem}": stem, "{sampler}": sampler, THEME: theme or ""}

        def filled(text: str) -> str:
            return re.sub(r"\{(stem|sampler|theme)\}", lambda match: values[match[0]], text)

        if self.folder is None:
            return filled(self.text)
        return str(Path(filled(self.folder), source.subfolder, filled(self.text)))


def _pattern(name: str, default: str) -> _Pattern:
    if unknown := re.search(r"\{(?!stem\}|sampler\}|theme\})\w*\}", Path(name).name):
        known = "{stem}, {sampler} and {theme}"
        raise UsageError(f"{name}: a pattern can hold {known}, not {unknown[0]}")
    is_folder = name.endswith(("/", os.sep)) or os.path.isdir(name)  # noqa: PTH112, never raises
    if is_folder and name != STANDARD_STREAM:
        return _Pattern(default, folder=name)
    return _Pattern(name)


def _film_pattern(name: str, format: str) -> tuple[_Pattern, str]:
    pattern = _pattern(name, f"{NAME}.{format}")
    return pattern, format_of(pattern.text, FORMATS, format)


def _side_pattern(name: str | None, ending: str, formats: Sequence[str]) -> list[_Pattern]:
    if not name:
        return []
    if THEME in name:
        raise UsageError(f"{name}: only a film's name can hold {THEME}")
    pattern = _pattern(name, NAME + ending)
    require_unnumbered(pattern.text)
    format_of(pattern.text, formats)
    return [pattern]


def _refuse_clashes(jobs: Sequence[Job], settings: Settings, options: BatchOptions) -> None:
    inputs = identities([*(name for job in jobs for name in job.sources), *settings.files])
    owners: dict[str, Job] = {}
    for job in jobs:
        untouched = options.skip_existing and is_done(job, settings)
        for name in (each for each in job.destinations(settings) if each != os.devnull):
            real = STANDARD_STREAM if name in STANDARD_OUTPUT else os.path.realpath(name)
            real = real.casefold() if sys.platform in ("darwin", "win32") else real
            if owners.get(real) is job:
                raise UsageError(f"{name} is named as an output twice")
            if real in owners:
                raise UsageError(
                    f"{owners[real].name} and {job.name} would both write {name}; "
                    "use a folder/ or {stem} in the output, and pictures with different names"
                )
            owners[real] = job
            require_replaceable(name, inputs, settings.overwrite or untouched)
