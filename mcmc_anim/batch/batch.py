"""Many pictures, on any Executor."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Unpack

from ..errors import AnimationError, UsageError
from ..options import kinds
from ..options.keywords import BatchKeywords, FileName
from ..options.refusals import WITHOUT_PICTURE
from ..options.settings import Settings
from ..options.stages import BatchOptions
from ..options.tables import STANDARD_STREAM
from ..output.files import draft_path
from .inputs import find_inputs
from .job import Job, Result, run_job
from .plan import is_done, make_jobs


def animate_many(
    images: FileName | Iterable[FileName],
    output: FileName | Sequence[FileName] | None = None,
    *,
    executor: Executor | None = None,
    **options: Unpack[BatchKeywords],
) -> list[Result]:
    """Animate files and folders to a folder or a pattern such as "out/{stem}.gif".

    Returns one Result for each picture, in order; a picture that fails has its `error` set.
    The work runs on `executor`, or in `jobs` new processes, or else in this one.
    """
    images = [images] if isinstance(images, str | os.PathLike) else list(images)
    if not images and not options.keys() & WITHOUT_PICTURE:
        return []
    try:
        names = kinds.paths(images)
    except ValueError:
        raise UsageError("animate_many takes the names of files and folders") from None
    if executor and options.get("jobs"):
        raise UsageError("give executor or jobs, not both")
    batch = Batch(names, {**options, "output": output})
    results = dict(batch.run(batch.options.jobs, executor))
    return [results[index] for index in range(len(results))]


class Batch:
    """A plan that has passed every check that needs no picture to be read."""

    def __init__(self, names: Sequence[str], given: Mapping[str, object]) -> None:
        about_files = {each.name for each in fields(BatchOptions)} & given.keys()
        self.options = BatchOptions(
            **kinds.parse(BatchOptions, {name: given[name] for name in about_files})
        )
        inputs = find_inputs(names)
        rest = {name: value for name, value in given.items() if name not in about_files}
        self.settings = Settings.choose(rest, len(inputs))
        self.jobs = make_jobs(inputs, self.settings, self.options)

    def run(
        self, workers: int | None, executor: Executor | None = None, figures: bool = True
    ) -> Generator[tuple[int, Result]]:
        """Yield each job's number and result as it ends. With no workers, work in this process."""
        todo = {}
        for index, job in enumerate(self.jobs):
            if self.options.skip_existing and is_done(job, self.settings):
                yield index, Result(job.name, skipped=True)
            else:
                todo[index] = job._replace(figures=figures)
        if executor:
            # Its workers may have another working directory.
            font = self.settings.font and _absolute(self.settings.font)
            draws = tuple(
                _absolute(each) if isinstance(each, str) else each for each in self.settings.draws
            )
            anchored = {index: _anchored(job) for index, job in todo.items()}
            yield from _on_executor(
                anchored, replace(self.settings, font=font, draws=draws), executor
            )
        elif workers and len(todo) > 1:
            from .workers import Workers

            with Workers(min(workers, len(todo))) as pool:
                yield from _on_executor(todo, self.settings, pool)
        else:
            for index, job in todo.items():
                yield index, run_job(job, self.settings, threads=True)


def _on_executor(
    jobs: Mapping[int, Job], settings: Settings, executor: Executor
) -> Iterator[tuple[int, Result]]:
    """Each worker keeps to one core, since the other cores have workers too."""
    futures = {}
    try:
        for index, job in jobs.items():
            try:
                futures[executor.submit(run_job, job, settings, False)] = index
            except RuntimeError as error:  # the executor is broken or shut down
                yield index, _lost(job, settings, error)
        for future in as_completed(futures):
            index = futures.pop(future)
            try:
                result = future.result()
            except Exception as error:  # whatever became of the worker, it costs one picture
                result = _lost(jobs[index], settings, error)
            yield index, result
    finally:
        for future in futures:
            future.cancel()


def _lost(job: Job, settings: Settings, error: Exception) -> Result:
    for name in job.destinations(settings):
        with suppress(OSError):
            draft_path(name, job.tag).unlink()
    cause = " ".join(str(error).split()) or type(error).__name__
    return Result(job.name, error=AnimationError(f"{job.name}: the worker failed ({cause})"))


def _absolute(name: str) -> str:
    return name if name == STANDARD_STREAM else str(Path(name).absolute())


def _anchored(job: Job) -> Job:
    return job._replace(
        sources=tuple(map(_absolute, job.sources)),
        films=tuple(each._replace(name=_absolute(each.name)) for each in job.films),
        samples=tuple(map(_absolute, job.samples)),
        reports=tuple(map(_absolute, job.reports)),
    )
