"""Files appear whole or not at all, and never in place of an input or of someone's artwork."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from .catalog import SIGNATURE, STANDARD_STREAM
from .errors import UsageError, blaming, listing, suggestion
from .picture import is_still

Identity = tuple[int, int]


class Written(NamedTuple):
    path: str
    bytes: int
    concessions: str = ""  # what --max-bytes gave up


def format_of(name: str, known: Collection[str]) -> str:
    extension = Path(name).suffix.lower()
    endings = [f".{each}" for each in known]
    if extension not in endings:
        fault = (
            f"cannot write {extension} files" if extension else "no extension (a folder ends in /)"
        )
        raise UsageError(f"{name}: {fault}; use {listing(endings)}{suggestion(extension, endings)}")
    return extension[1:]


def identities(names: Iterable[str]) -> set[Identity]:
    """Tell files apart however they are spelled or linked."""
    found = set()
    for name in names:
        with suppress(OSError):
            status = os.fstat(0) if name == STANDARD_STREAM else Path(name).stat()
            found.add((status.st_dev, status.st_ino))
    return found


def is_ours(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        head = file.read(2048)
        file.seek(max(0, path.stat().st_size - 4096))
        return SIGNATURE.encode() in head + file.read()
    return False


def require_replaceable(name: str, inputs: set[Identity]) -> None:
    if name == STANDARD_STREAM:
        if sys.stdout.isatty():
            raise UsageError("-o - would write a film to the terminal; redirect it or name a file")
        return
    path = Path(name)
    with blaming(name):
        if identities([name]) & inputs:
            raise UsageError("the output would replace an input; choose another name")
        if path.is_dir():
            raise UsageError("this is a folder; choose another name")
        if path.is_file() and not is_ours(path) and is_still(path):
            raise UsageError(
                "the output would replace a picture that mcmc-anim did not make; "
                "choose another name, or delete it first"
            )


class Drafts:
    """Files in the making, each beside its destination. See `drafting`."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.paths: dict[str, Path] = {}

    def new(self, name: str) -> Path:
        with blaming(name):
            path = draft_path(name, self.tag)
            with suppress(FileExistsError):  # touching the draft will say "Not a directory"
                path.parent.mkdir(parents=True, exist_ok=True)
            self.paths[name] = path
            path.touch(exist_ok=False)
        return path


@contextmanager
def drafting(tag: str | None = None) -> Iterator[Drafts]:
    """Put every draft in its place if the block succeeds, and none of them if it does not."""
    drafts = Drafts(tag or new_tag())
    try:
        yield drafts
        for name, path in drafts.paths.items():
            with blaming(name if name != STANDARD_STREAM else "standard output"):
                _publish(path, name)
    finally:
        for path in drafts.paths.values():
            with suppress(OSError):
                path.unlink()


def new_tag() -> str:
    return os.urandom(6).hex()


def draft_path(name: str, tag: str) -> Path:
    """Hidden, and short whatever the destination's name."""
    folder = (
        Path(tempfile.gettempdir()) if _is_stream(name) else Path(os.path.realpath(name)).parent
    )
    return folder / f".mcmc-anim-{tag}-{crc32(os.fsencode(name)):08x}.part"


def _is_stream(name: str) -> bool:
    """A pipe or a device is written to; renaming a file over it would destroy it."""
    with suppress(OSError):
        return name == STANDARD_STREAM or not stat.S_ISREG(Path(name).stat().st_mode)
    return False


def _publish(draft: Path, name: str) -> None:
    if _is_stream(name):
        to_stdout = name == STANDARD_STREAM
        with (
            draft.open("rb") as source,
            nullcontext(sys.stdout.buffer) if to_stdout else Path(name).open("wb") as sink,
        ):
            shutil.copyfileobj(source, sink)
            sink.flush()
        return
    destination = Path(os.path.realpath(name))  # a link keeps pointing at its file
    with suppress(OSError):
        shutil.copymode(destination, draft)
    draft.replace(destination)


def readable_size(count: int) -> str:
    if count >= 999_500:
        return f"{count / 1e6:.1f} MB"
    return f"{count / 1e3:.0f} kB" if count >= 1000 else f"{count} bytes"
