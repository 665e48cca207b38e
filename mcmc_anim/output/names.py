"""Names that stand for several files: numbered frames, and a light and a dark film."""

import re
from pathlib import Path

from ..errors import UsageError
from ..options.stages import TimingOptions
from ..options.tables import NUMBERED
from .files import is_stream

COUNTER = re.compile(r"%(\d|0\d+)?d(?![a-z])")  # as in %04d, but not in 100%done or my%20d
USABLE_COUNTER = re.compile(r"%(0[1-9])?d")
THEME = "{theme}"


def is_numbered(name: str) -> bool:
    """Whether a name, as the user wrote it, asks for a PNG of each frame."""
    path = Path(name)
    if COUNTER.search(str(path.parent)) and not path.parent.is_dir():
        raise UsageError(f"{name}: a frame's number goes in the file's name, not the folder's")
    counters = [each[0] for each in COUNTER.finditer(path.name)]
    if not counters:
        return False
    if path.suffix.lower() != ".png":
        raise UsageError(f"{name}: only .png frames can be numbered, as in frames/%04d.png")
    if len(counters) > 1 or not USABLE_COUNTER.fullmatch(counters[0]):
        raise UsageError(f"{name}: number the frames with one %d, or one of %01d to %09d")
    return True


def require_unnumbered(name: str) -> None:
    if COUNTER.search(Path(name).name):
        raise UsageError(f"{name}: only a film's frames can be numbered")


def frame_name(pattern: str, number: int) -> str:
    *_, counter = COUNTER.finditer(pattern)  # a picture's own name may look like one too
    return pattern[: counter.start()] + counter[0] % number + pattern[counter.end() :]


def files_of(name: str, format: str, timing: TimingOptions) -> list[str]:
    """Every file that a film is written to."""
    if format != NUMBERED:
        return [name]
    return [frame_name(name, 1 + index) for index in range(timing.ticks(timing.fps))]


def with_theme(name: str, themes: tuple[str, ...]) -> str:
    """The name, with a place for the theme if there is more than one."""
    if THEME in name and not themes:
        raise UsageError(f"{name}: {THEME} needs --theme")
    if THEME in name or len(themes) < 2:
        return name
    if is_stream(name):
        raise UsageError(f"--theme {','.join(themes)} writes two files, and {name} can take one")
    suffix = Path(name).suffix
    return f"{name.removesuffix(suffix)}-{THEME}{suffix}"
