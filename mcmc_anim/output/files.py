"""Files appear together and whole or not at all, and never in place of someone's own."""

import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..errors import AnimationError, UsageError, errors_named, listing, suggestion
from ..options.tables import STANDARD_STREAM
from .signature import is_ours, sign

type Identity = tuple[int, int]
STANDARD_OUTPUT = (STANDARD_STREAM, "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
CHUNK = 1 << 20  # bytes


class Written(NamedTuple):
    path: str
    bytes: int
    concessions: str = ""  # what --max-bytes gave up
    warning: str = ""  # where the file will not play

    @classmethod
    def together(cls, pattern: str, files: list[Written]) -> Written:
        concessions = dict.fromkeys(each.concessions for each in files if each.concessions)
        warnings = dict.fromkeys(each.warning for each in files if each.warning)
        size = sum(each.bytes for each in files)
        return cls(pattern, size, "; ".join(concessions), "; ".join(warnings))


def format_of(name: str, known: Collection[str], for_stream: str | None = None) -> str:
    """The format that the extension names. A pipe or a device needs none."""
    extension = Path(name).suffix.lower()
    endings = [f".{each}" for each in known]
    if not extension and is_stream(name):
        return for_stream or next(iter(known))
    if extension not in endings:
        fault = (
            f"cannot write {extension} files" if extension else "no extension (a folder ends in /)"
        )
        raise UsageError(f"{name}: {fault}; use {listing(endings)}{suggestion(extension, endings)}")
    return extension[1:]


def identities(names: Iterable[str], standard_stream: int = 0) -> set[Identity]:
    """Tell files apart however they are spelled or linked."""
    found = set()
    for name in names:
        with suppress(OSError):
            status = os.fstat(standard_stream) if name == STANDARD_STREAM else Path(name).stat()
            if stat.S_ISREG(status.st_mode):
                found.add((status.st_dev, status.st_ino))
    return found


def is_stream(name: str) -> bool:
    """A pipe, a device or an open descriptor is written to; renaming over it would destroy it."""
    if name == STANDARD_STREAM or re.fullmatch(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+", name):
        return True
    with suppress(OSError):
        return stat.S_IFMT(Path(name).stat().st_mode) not in (stat.S_IFREG, stat.S_IFDIR)
    return False


def require_replaceable(name: str, inputs: set[Identity], overwrite: bool) -> None:
    if name in STANDARD_OUTPUT:
        if not sys.stdout:
            raise AnimationError("standard output is closed")
        if sys.stdout.isatty():
            raise UsageError(f"{name} would write to the terminal; redirect it or name a file")
    path = Path(name)
    with errors_named(name):
        if identities([name], standard_stream=1) & inputs:
            raise UsageError("the output would replace an input; choose another name")
        if is_stream(name) or not path.exists():
            return
        if path.is_dir():
            raise UsageError("this is a folder; choose another name")
        if overwrite:
            return
        advice = "choose another name, or give --overwrite"
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise UsageError(f"this file is read-only; {advice}")
        if path.stat().st_size and not is_ours(path):
            raise UsageError(f"mcmc-anim did not make this file, or it was edited since; {advice}")


class Drafts:
    """Files in the making, each beside its destination. See `drafting`."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.paths: dict[str, Path] = {}
        self.stale: list[Path] = []  # our own files, which go once the drafts are in place

    def new(self, name: str) -> Path:
        with errors_named(name):
            path = draft_path(name, self.tag)
            with suppress(FileExistsError):  # touching the draft will say "Not a directory"
                path.parent.mkdir(parents=True, exist_ok=True)
            self.paths[name] = path
            path.touch(0o600 if is_stream(name) else 0o666, exist_ok=False)
        return path


@contextmanager
def drafting(overwrite: bool, tag: str | None = None) -> Iterator[Drafts]:
    """Put every draft in its place if the block succeeds, and none of them if anything fails."""
    drafts = Drafts(tag or new_tag())
    try:
        yield drafts
        for name, path in drafts.paths.items():
            require_replaceable(name, set(), overwrite)  # someone may have saved there meanwhile
            sign(path)
        with ExitStack() as undo:
            # Streams go last, since what they were sent cannot be taken back.
            names = sorted(drafts.paths, key=is_stream)
            for name in names:
                with errors_named("standard output" if name in STANDARD_OUTPUT else name):
                    if is_stream(name):
                        _send(drafts.paths[name], name)
                    else:
                        _move(drafts.paths[name], name, undo if len(names) > 1 else None)
            undo.pop_all()
        for path in drafts.paths.values():
            _remove(path.with_suffix(".old"))
        for path in drafts.stale:
            _remove(path)
    finally:
        for path in drafts.paths.values():
            _remove(path)


def new_tag() -> str:
    return os.urandom(6).hex()


def draft_path(name: str, tag: str) -> Path:
    """Hidden, and short whatever the destination's name."""
    folder = Path(tempfile.gettempdir()) if is_stream(name) else Path(os.path.realpath(name)).parent
    return folder / f".mcmc-anim-{tag}-{crc32(os.fsencode(name)):08x}.part"


def _move(draft: Path, name: str, undo: ExitStack | None) -> None:
    destination = Path(os.path.realpath(name))  # a link keeps pointing at its file
    with suppress(OSError):
        shutil.copymode(destination, draft)
    if undo and destination.exists():
        undo.callback(_restore, draft.with_suffix(".old"), destination)
        destination.replace(draft.with_suffix(".old"))
    elif undo:
        undo.callback(_remove, destination)
    draft.replace(destination)


def _restore(old: Path, destination: Path) -> None:
    with suppress(OSError):  # it was never moved away
        old.replace(destination)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _send(draft: Path, name: str) -> None:
    with (
        draft.open("rb") as source,
        nullcontext(sys.stdout.buffer)
        if name in STANDARD_OUTPUT
        else Path(name).open("ab") as sink,
    ):
        while rest := memoryview(source.read(CHUNK)):
            while rest:  # under PYTHONUNBUFFERED, a write may take only a part
                rest = rest[sink.write(rest) :]
        sink.flush()


def readable_size(count: int) -> str:
    if count >= 999_500:
        return f"{count / 1e6:.1f} MB"
    return f"{count / 1e3:.0f} kB" if count >= 1000 else f"{count} bytes"
