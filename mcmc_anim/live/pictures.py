"""The pictures that the page may use: those of the command line, and its latest uploads."""

import re
import secrets
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO, NamedTuple

from ..errors import AnimationError, errors_named

MOST_UPLOADS = 32
MOST_BYTES = 500_000_000  # of one upload, and of all that are kept
LONGEST_NAME = 200  # bytes
KEY_BYTES = 8


class Picture(NamedTuple):
    """One file, or all those of a morph."""

    paths: tuple[str, ...] = ()  # where the server reads them
    names: tuple[str, ...] = ()  # what the command calls them
    bytes: int = 0

    @property
    def name(self) -> str:
        return ", ".join(Path(each).name for each in self.names)


class Pictures:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._given: dict[str, Picture] = {}
        self._uploads: dict[str, Picture] = {}  # the last used comes last
        self._lock = threading.Lock()

    def refer_to(self, paths: Sequence[str]) -> str:
        key = secrets.token_hex(KEY_BYTES)
        self._given[key] = Picture(tuple(paths), tuple(paths))
        return key

    def receive(self, name: str, stream: IO[bytes]) -> tuple[str, Picture]:
        """Write an upload in a folder of its own. Then `keep` or `discard` it."""
        key = secrets.token_hex(KEY_BYTES)
        path = self._folder / key / _plain_name(name)
        try:
            with errors_named(path.name):
                path.parent.mkdir()
                with path.open("xb") as file:
                    shutil.copyfileobj(stream, file)
        except BaseException:
            self.discard(key)
            raise
        return key, Picture((str(path),), (path.name,), path.stat().st_size)

    def keep(self, key: str, picture: Picture) -> None:
        with self._lock:
            self._uploads[key] = picture
            while len(self._uploads) > 1 and self._too_many():
                self.discard(next(iter(self._uploads)))

    def discard(self, key: str) -> None:
        self._uploads.pop(key, None)
        shutil.rmtree(self._folder / key, ignore_errors=True)

    def find(self, key: str) -> Picture:
        with self._lock:
            if key in self._uploads:
                self._uploads[key] = self._uploads.pop(key)
            if picture := self._given.get(key) or self._uploads.get(key):
                return picture
        raise AnimationError("this picture is no longer here; choose it again")

    def _too_many(self) -> bool:
        size = sum(each.bytes for each in self._uploads.values())
        return len(self._uploads) > MOST_UPLOADS or size > MOST_BYTES


def _plain_name(name: str) -> str:
    """A file's own name, with no folder or drive."""
    last = re.split(r"[/\\]", name)[-1]
    last = "".join(c if c.isprintable() else "_" for c in last)
    last = Path(last).name.encode()[-LONGEST_NAME:].decode(errors="ignore")
    return last if last.strip(". ") else "picture"
