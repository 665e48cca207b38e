"""Find the pictures that files and folders stand for."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from ..errors import AnimationError, UsageError
from ..options.tables import STANDARD_STREAM
from ..output.files import is_stream
from ..output.signature import is_ours

NOT_PICTURES = {"BUFR", "EPS", "FITS", "GRIB", "HDF5", "IPTC", "MPEG", "WMF"}  # that Pillow knows


class Found(NamedTuple):
    path: str
    subfolder: Path = Path()  # under the folder that it was found in
    readable: bool = True  # False for a subfolder that cannot be listed, which will fail alone


def find_inputs(names: Sequence[str]) -> list[Found]:
    inputs = []
    for name in names:
        if name == STANDARD_STREAM and len(names) > 1:
            raise UsageError("- (standard input) must be the only picture")
        if name == STANDARD_STREAM or not name or not os.path.isdir(name):  # noqa: PTH112, never raises
            inputs.append(Found(name))
        elif found := list(_pictures_in(Path(name))):
            inputs += found
        else:
            raise AnimationError(f"{name}: no pictures in this folder")
    return inputs


def _pictures_in(folder: Path) -> Iterator[Found]:
    """Every picture below a folder, but for hidden files and those that we made."""
    extensions = {".svg", ".svgz", ".heic", ".heif", ".pdf", ".ai"} | {
        extension
        for extension, format in Image.registered_extensions().items()
        if format in Image.OPEN and format not in NOT_PICTURES
    }

    root = folder.resolve()
    seen = {root}

    def scan(parent: Path) -> Iterator[Found]:
        below = parent.relative_to(folder)
        try:
            paths = sorted(path for path in parent.iterdir() if not path.name.startswith("."))
        except OSError:
            yield Found(str(parent), below, readable=False)
            return
        subfolders = [path for path in paths if os.path.isdir(path)]  # noqa: PTH112, never raises
        for path in (each for each in paths if each.suffix.lower() in extensions):
            # Opening a pipe would wait for ever.
            if path not in subfolders and not is_stream(str(path)) and not is_ours(path):
                yield Found(str(path), below)
        for path in subfolders:
            # Links are followed, but not to what is searched anyway, nor up and out of the folder.
            real = path.resolve()
            circular = real.is_relative_to(root) or root.is_relative_to(real)
            if real not in seen and not (path.is_symlink() and circular):
                seen.add(real)
                yield from scan(path)

    return scan(folder)
