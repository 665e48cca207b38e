"""One picture, from its file to all its outputs. This is what a batch worker runs."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from ..api import make_film
from ..diagnostics.measures import Diagnostics
from ..errors import AnimationError, CheckError
from ..options.settings import Settings
from ..output.files import Written, drafting
from ..output.names import files_of


class Output(NamedTuple):
    """One film of a job."""

    name: str
    format: str
    theme: str | None = None


class Job(NamedTuple):
    name: str
    sources: tuple[str, ...]
    films: tuple[Output, ...]  # the films of a pair follow each other
    samples: tuple[str, ...]  # a path for each sampler, or none
    reports: tuple[str, ...]
    tag: str  # names its drafts, so that a dead worker's can be found
    figures: bool = True  # whether anyone reads the diagnostics, which take longer than the check

    def destinations(self, settings: Settings) -> list[str]:
        films = [
            file for name, format, _ in self.films for file in files_of(name, format, settings)
        ]
        return [*films, *self.samples, *self.reports]


@dataclass(frozen=True)
class Result:
    """What became of one picture."""

    input: str
    outputs: tuple[Written, ...] = ()
    diagnostics: tuple[Diagnostics, ...] = ()  # one for each sampler
    seconds: float = 0
    skipped: bool = False
    error: AnimationError | None = None
    warning: str | None = None  # that the samples missed the target, where `check` was off
    notes: tuple[str, ...] = ()  # on how the picture was read, such as a font that stood in


def run_job(job: Job, settings: Settings, threads: bool) -> Result:
    started = time.perf_counter()
    missed = None
    try:
        film = make_film(job.sources, settings)
        try:
            film.check()
        except CheckError as error:
            missed = CheckError(f"{job.name}: {error}")
        failed = missed if settings.check else None
        # A failed check still gets its samples and report, which show what went wrong.
        with drafting(settings.overwrite, job.tag) as drafts:
            films = () if failed else job.films
            outputs = [
                film.in_theme(theme).draft(drafts, name, format, threads=threads)
                for name, format, theme in films
            ]
            for panel, name in zip(film.panels, job.samples, strict=False):
                outputs.append(panel.draft_samples(drafts, name))
            outputs += [film.draft_report(drafts, name) for name in job.reports]
    except AnimationError as error:
        # A fresh error, since the original's traceback would keep the pictures in memory.
        return Result(job.name, error=type(error)(str(error)))
    except MemoryError:
        return Result(job.name, error=AnimationError(f"{job.name}: out of memory"))
    except Exception as error:  # a user's sampler may raise anything, and it costs one picture
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return Result(job.name, error=AnimationError(f"{job.name}: {cause}"))
    return Result(
        job.name,
        tuple(outputs),
        tuple(panel.diagnostics for panel in film.panels) if job.figures else (),
        time.perf_counter() - started,
        error=failed,
        warning=str(missed) if missed and not failed else None,
        notes=film.notes,
    )
