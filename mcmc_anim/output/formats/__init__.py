"""One file for each format, named as in `options.tables.FORMATS`."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ...scene.timing.timeline import Timeline

MILLISECONDS = 1000  # ticks in a second, in APNG and WebP
LEAST_DELAY = 11  # of those; browsers slow down a frame of 10


class Encoding(NamedTuple):
    loss: float = 0  # from 0 to 3: how much detail of colour may be given up for size
    threads: bool = True  # whether to compress on other cores; a batch has its own use for them


def write(timeline: Timeline, path: Path, format: str, encoding: Encoding) -> None:
    import_module(f".{format}", __name__).write(timeline, path, encoding)


def warning(timeline: Timeline, format: str) -> str:
    """Where a film will not play, if its format knows of such a place."""
    judge = getattr(import_module(f".{format}", __name__), "warning", None)
    return judge(timeline) if judge else ""
