"""What the command says: progress, errors and the summary on standard error, JSON on output."""

import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import errors_named
from ..options.tables import FORMATS, STANDARD_STREAM

if TYPE_CHECKING:
    from ..batch.job import Job, Result
    from ..diagnostics.measures import Diagnostics

PATIENCE = 1.0  # seconds before a progress bar appears
REDRAW = 0.1  # seconds between its updates


class Bar:
    """One progress bar at a time, on a terminal, once the work has proved long."""

    def __init__(self) -> None:
        self._due = (
            time.monotonic() + PATIENCE if sys.stderr and sys.stderr.isatty() else float("inf")
        )
        self._open = ExitStack()
        self._task = ""
        self._bar: Any = None

    def show(self, task: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + REDRAW
        if task != self._task or done < self._bar.pos:
            self.close()
            bar: Any = click.progressbar(length=total, label=task, file=sys.stderr, show_eta=False)
            self._bar = self._open.enter_context(bar)
            self._task = task
        self._bar.update(done - self._bar.pos)

    def close(self) -> None:
        if self._task:
            self._open.close()
            click.echo("\x1b[A\x1b[2K", nl=False, err=True)  # take its line back
            self._task = ""


def complain(message: str) -> None:
    _say(f"mcmc-anim: {message}")


def summarise(results: Sequence[Result], run_seed: int | None) -> None:
    from ..output.files import readable_size

    made = [each for each in results if each.outputs and not each.error]
    seed = f", seed {run_seed}" if made else ""
    if len(results) > 1:
        for each in made:
            for note in _notes(each):
                _say(f"{each.input}: {note}")
        outputs = [output for each in made for output in each.outputs]
        counts = {
            "reduced to fit --max-bytes": sum(bool(output.concessions) for output in outputs),
            "skipped": sum(each.skipped for each in results),
            "failed": sum(bool(each.error) for each in results),
        }
        size = readable_size(sum(output.bytes for output in outputs))
        others = "".join(f", {count} {what}" for what, count in counts.items() if count)
        _say(f"Animated {len(made)} of {len(results)} pictures ({size}){others}{seed}")
    elif made:
        files = [
            f"{'standard output' if name == STANDARD_STREAM else name} ({readable_size(size)}"
            + (f", with {concessions} to fit)" if concessions else ")")
            for name, size, concessions, _ in made[0].outputs
        ]
        _say("; ".join([f"Wrote {', '.join(files)}{seed}", *_notes(made[0])]))
    elif results[0].skipped:
        _say(f"Skipped {results[0].input}: its outputs are up to date")


def print_json(result: Result) -> None:
    import json

    line: dict[str, object] = {"input": result.input}
    if result.error:
        line["error"] = str(result.error)
    elif result.skipped:
        line["skipped"] = True
    if result.outputs:  # after a failed check, the samples and the report
        line["outputs"] = [
            {"path": name, "bytes": size} | ({"concessions": concessions} if concessions else {})
            for name, size, concessions, _ in result.outputs
        ]
    if notes := _notes(result):
        line["notes"] = notes
    for figures in [each.figures() | _verdict(each) for each in result.diagnostics] or [{}]:
        if figures:
            figures["seconds"] = round(result.seconds, 3)
        with errors_named("standard output"):
            click.echo(json.dumps(line | figures))


def print_pictures(job: Job, text: str | None, aside: bool) -> None:
    """The HTML that shows each pair of films. `aside` keeps it off standard output."""
    from html import escape
    from os import fsencode
    from urllib.parse import quote

    shown = [
        each for each in job.films if each.format in FORMATS and not FORMATS[each.format].video
    ]
    words = "".join(c if c.isprintable() else " " for c in text or Path(job.name).stem)
    for pair in zip(shown[::2], shown[1::2], strict=True):
        urls = {each.theme: quote(fsencode(Path(each.name).as_posix())) for each in pair}
        lines = (
            "<picture>",
            f'  <source media="(prefers-color-scheme: dark)" srcset="{urls["dark"]}">',
            f'  <img alt="{escape(words)}" src="{urls["light"]}">',
            "</picture>",
        )
        with suppress(OSError):  # the films are written, whether anyone listens or not
            click.echo("\n".join(lines).encode("ascii", "xmlcharrefreplace").decode(), err=aside)


def _verdict(diagnostics: Diagnostics) -> dict[str, object]:
    return {"problem": diagnostics.problem} if diagnostics.problem else {}


def _notes(result: Result) -> list[str]:
    return [*result.notes, *dict.fromkeys(each.warning for each in result.outputs if each.warning)]


def _say(line: str) -> None:
    """Names stay text: a newline or an escape code in one is spelled out."""
    with suppress(OSError):  # that nobody is listening is no reason to stop
        click.echo("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line), err=True)
