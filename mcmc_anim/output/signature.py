"""Tell a file that we wrote, and that nobody has edited since, from everything else.

Editors copy metadata, so a name in it proves nothing. Each file therefore carries the checksum of
its own bytes: at the end of its SIGNATURE, or, in a CSV, in the last digits of one number.
"""

import mmap
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from ..diagnostics import table
from ..options.tables import SIGNATURE

NAME = SIGNATURE.partition(" #")[0].encode()
DIGITS = 8  # of the checksum
PNG_CRC = 4  # bytes


def sign(path: Path) -> None:
    """Put the checksum in the room that the file's writer left for it, if it left any."""
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        if (place := _place(data)) is None:
            return
        data[place] = _checksum(data, place)
        if data[:4] == b"\x89PNG":  # the text chunk that ends here has a checksum of its own
            chunk = data[data.rfind(b"tEXt", 0, place.start) : place.stop]
            data[place.stop : place.stop + PNG_CRC] = crc32(chunk).to_bytes(PNG_CRC)


def is_ours(path: Path) -> bool:
    with (
        suppress(OSError, ValueError),  # it cannot be read, or it is empty
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        if (place := _place(data)) is None:
            return False
        # The SVG files of version 0.2 were signed byte for byte, like any other.
        return data[place] in (_checksum(data, place), b"%08x" % _crc_of_bytes(data, place))
    return False


def _is_csv(data: mmap.mmap) -> bool:
    return data[: len(table.HEADER)] == table.HEADER


def _place(data: mmap.mmap) -> slice | None:
    """Where the checksum's digits are."""
    if _is_csv(data):
        number = table.CHECKSUM.search(data)
        return slice(*number.span(1)) if number else None
    if (start := data.find(NAME)) < 0:
        return None
    end = start + len(SIGNATURE)
    return slice(end - DIGITS, end)


def _checksum(data: mmap.mmap, place: slice) -> bytes:
    if _is_csv(data):
        return b"%0*d" % (table.CHECKSUM_DIGITS, _crc_of_text(data, place))
    if data[:1] == b"<":  # SVG
        return b"%08x" % _crc_of_text(data, place)
    return b"%08x" % _crc_of_bytes(data, place)


def _crc_of_bytes(data: mmap.mmap, place: slice) -> int:
    """Of all but the bytes that signing changes."""
    with memoryview(data) as view:
        return crc32(view[place.stop + PNG_CRC :], crc32(view[: place.start]))


def _crc_of_text(data: mmap.mmap, place: slice) -> int:
    """Also without the white space that ends lines and the file, which Git and its hooks change."""
    crc = crc32(b"\n".join(line.rstrip() for line in data[: place.start].split(b"\n")))
    data.seek(place.stop)
    for line in iter(data.readline, b""):
        if words := line.rstrip():
            crc = crc32(words + b"\n", crc)
    return crc
