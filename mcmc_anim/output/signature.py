"""Tell a file that we wrote, and that nobody has edited since, from everything else.

Editors copy metadata, so a name in it proves nothing. Each picture and film therefore carries the
checksum of its own bytes. A table of samples has no metadata, and is known by its exact form.
"""

import mmap
import re
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from ..diagnostics.table import is_sample_table
from ..options.tables import SIGNATURE

NAME = SIGNATURE.partition(" #")[0].encode()
DIGITS, PNG_CRC = 8, 4  # bytes
# Version 0.1 had no checksum. Its GIF, APNG and WebP films are known by their exact layout.
UNCHECKED = re.compile(
    rb'\AGIF89a.{4}\xf7.{773,792}%b\0!\xf9|\A\x89PNG.{46}%b.{8}acTL|\ARIFF.*Tool="%b"/>'
    % (NAME, NAME, NAME),
    re.DOTALL,
)


def sign(path: Path) -> None:
    """Put the checksum in place of the zeros of the file's SIGNATURE, if it has one."""
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        if (start := data.find(SIGNATURE.encode())) < 0:
            return
        end = start + len(SIGNATURE)
        data[end - DIGITS : end] = _checksum(data, end)
        if data[:4] == b"\x89PNG":  # the text chunk that ends here has a checksum of its own
            chunk = data[data.rfind(b"tEXt", 0, start) : end]
            data[end : end + PNG_CRC] = crc32(chunk).to_bytes(PNG_CRC)


def is_ours(path: Path) -> bool:
    with (
        suppress(OSError, ValueError),  # it cannot be read, or it is empty
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        if (start := data.find(NAME)) < 0:
            return is_sample_table(path)
        end = start + len(SIGNATURE)
        return data[end - DIGITS : end] == _checksum(data, end) or bool(UNCHECKED.match(data))
    return False


def _checksum(data: mmap.mmap, end: int) -> bytes:
    """Of all but the bytes that signing changes."""
    with memoryview(data) as view:
        return b"%08x" % crc32(view[end + PNG_CRC :], crc32(view[: end - DIGITS]))
