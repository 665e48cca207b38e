"""Arguments in, messages out. Only this, `console` and `short_help` print."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from .. import __version__
from ..common import progress
from ..errors import AnimationError, UsageError
from ..options.kinds import Choice, Option, captions, declared, flag, path, paths, sources, switch
from ..options.settings import Settings
from ..options.stages import GROUPS, OUTPUT, BatchOptions
from ..options.tables import STANDARD_STREAM
from . import console, short_help
from .process import keep_freed_memory, loading

if TYPE_CHECKING:
    from ..batch.job import Result

INTERRUPTED = 130
DRAWS_SUFFIXES = (".csv", ".tsv", ".txt", ".nc", ".npz", ".npy")
COMMON = ("output", "sampler", "style", "preset", "theme", "background", "size", "seed", "check")
EXAMPLES = (
    *short_help.EXAMPLES,
    "mcmc-anim logo.png --style explain --size 1920x1080 -o slide.mp4",
    "mcmc-anim logo.png --sampler rejection,gibbs,mh",
    "mcmc-anim --text Hello --color teal",
)


class GroupedOption(click.Option):
    group = OUTPUT


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # before Click makes it a blank line and an exit code of 1
            console.complain("interrupted")
            return INTERRUPTED

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        named = {each.name: each for each in options}
        groups = {"Common": [named.pop(name) for name in COMMON]}
        for group in (*GROUPS, "Other"):
            groups[group] = [
                one for one in named.values() if getattr(one, "group", "Other") == group
            ]
        for group, members in groups.items():
            with formatter.section(group):
                formatter.write_dl([row for each in members if (row := each.get_help_record(ctx))])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {example}\n" for example in EXAMPLES))


def _click_options() -> Iterator[click.Option]:
    """Click only collects the text. `Settings` checks it, as it does for Python callers."""
    for field in (*declared(BatchOptions), *declared(Settings)):
        option: Option = field.metadata["option"]
        if option.group not in GROUPS:
            continue
        name = flag(field.name)
        extra: dict[str, Any] = {"help": _help(option, name, field.default)}
        if option.kind is switch:
            extra["is_flag"] = True
            if option.negatable:
                name += f"/--no-{name[2:]}"
        else:
            extra["metavar"] = option.metavar
            extra["multiple"] = option.kind in (captions, paths, sources)
        if option.kind in (path, paths, sources):
            extra["type"] = click.Path(readable=False)
        if isinstance(option.kind, Choice):
            extra["shell_complete"] = lambda _context, _parameter, start, names=option.kind.names: [
                each for each in names if each.startswith(start)
            ]
        made = GroupedOption([*filter(None, [option.short]), name], **extra)
        made.group = option.group
        yield made


def _help(option: Option, name: str, default: object) -> str:
    """An option's help, with its default if it has one and does not tell it."""
    if option.kind is switch:
        default = name if default else None
    elif isinstance(default, tuple):
        default = default[0] if default else None
    if default is None or "Default:" in option.help:
        return option.help
    return f"{option.help} Default: {default}."


@click.command(
    "mcmc-anim",
    cls=Command,
    params=list(_click_options()),
    context_settings={"max_content_width": 100},
)
@click.argument("images", nargs=-1, metavar="[IMAGE]...", type=click.Path(readable=False))
@click.option(
    "--json", "as_json", cls=GroupedOption, is_flag=True, help="Print one JSON line per picture."
)
@click.option("-q", "--quiet", cls=GroupedOption, is_flag=True, help="Print errors only.")
@click.option(
    "--live",
    cls=GroupedOption,
    is_flag=True,
    help="Open a page on which to try options, and write nothing. Only this machine can reach it.",
)
@click.option(
    "--port",
    cls=GroupedOption,
    type=click.IntRange(1, 65535),
    metavar="N",
    help="The port for --live. Default: any free one.",
)
@click.version_option(__version__, message="mcmc-anim %(version)s")
@click.option(
    "-h",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=short_help.show,
    help="Show only the common options and exit.",
)
@click.pass_context
def command(
    context: click.Context,
    /,
    images: tuple[str, ...],
    as_json: bool,
    quiet: bool,
    live: bool,
    port: int | None,
    **values: Any,
) -> int:
    """Turn a logo into an animation of a sampler discovering it.

    IMAGE is a raster, SVG or PDF file, - for standard input, or several files and folders.
    """
    with loading():
        keep_freed_memory()
        from ..batch.batch import Batch
        from ..output.files import STANDARD_OUTPUT

    images = _expanded(images)
    if draws := _expanded(values["draws"]):
        # Of --draws output_*.csv, the option gets only the first file.
        more = tuple(name for name in images if _holds_draws(name, draws))
        images = tuple(name for name in images if name not in more)
        values["draws"] = draws + more
    source = context.get_parameter_source
    given = {
        name: value for name, value in values.items() if source(name) is not ParameterSource.DEFAULT
    }
    if images == (STANDARD_STREAM,) and (not sys.stdin or sys.stdin.isatty()):
        raise UsageError("- reads a picture from a pipe, and standard input is not one")
    if live:
        if as_json:
            raise UsageError("--json and --live both need standard output")
        from ..live.server import serve

        serve(images, given, port or 0, click.echo)
        return INTERRUPTED
    if port:
        raise UsageError("--port needs --live")
    batch = Batch(images, given)
    settings = batch.settings
    piped = any(
        name in STANDARD_OUTPUT for job in batch.jobs for name in job.destinations(settings)
    )
    if as_json and piped:
        raise UsageError("--json and an output both need standard output")
    if as_json and not sys.stdout:
        raise AnimationError("--json needs standard output, which is closed")

    alone = len(batch.jobs) == 1
    results: dict[int, Result] = {}
    bar = console.Bar()
    printed = 0
    running = batch.run(batch.options.jobs or os.process_cpu_count() or 1, figures=as_json)
    with closing(bar), closing(running), progress.listening(None if quiet else bar.show):
        for index, result in (
            running if alone else progress.track("pictures", running, len(batch.jobs))
        ):
            results[index] = result
            for message in (result.error, None if quiet else result.warning):
                if message:
                    bar.close()
                    console.complain(str(message))
            while as_json and printed in results:  # in the order of the inputs
                bar.close()
                console.print_json(results[printed])
                printed += 1
    if not quiet:
        console.summarise(list(results.values()), settings.seed)
        for index, job in enumerate(batch.jobs):
            if len(settings.themes) > 1 and not results[index].error:
                console.print_pictures(job, settings.text, aside=as_json or piped)
    return min((each.error.exit_code for each in results.values() if each.error), default=0)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    try:
        return int(
            command.main(arguments, "mcmc-anim", standalone_mode=False, windows_expand_args=False)
        )
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        console.complain(error.format_message())
        return error.exit_code
    except AnimationError as error:
        console.complain(str(error))
        return error.exit_code


def _expanded(names: tuple[str, ...]) -> tuple[str, ...]:
    """Windows' shells leave wildcards to us. Click would expand those of --text too."""
    if sys.platform != "win32":
        return names
    return tuple(
        found
        for name in names
        for found in sorted(glob(name.replace("[", "[[]"))) or [name]  # noqa: PTH207
    )


def _holds_draws(name: str, draws: Sequence[str]) -> bool:
    """Whether an argument is named like a table, or like a file of --draws, and is no picture."""
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if suffix in DRAWS_SUFFIXES:
        return True
    for other in draws:
        if suffix and suffix == Path(other.lower().removesuffix(".gz")).suffix:
            return True
        if re.sub(r"\d+", "0", name) == re.sub(r"\d+", "0", other):  # chain.1 and chain.2
            return True
    return False
