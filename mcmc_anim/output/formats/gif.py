"""GIF89a."""

import struct
import tempfile
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from ...common.arrays import Ints
from ...options.tables import SIGNATURE
from ...scene.timing.timeline import Timeline
from ..palette import UNCHANGED, Palette, SolidPalette
from ..patches import Patch, compressed, patches
from . import Encoding

KEEP, CLEAR_AFTER = 1, 2  # what becomes of a frame when the next is due


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    palette = (SolidPalette if timeline.layout.transparent else Palette)(timeline, encoding.loss)
    levels = palette.straight()
    table = np.zeros((256, 3), np.uint8)
    table[_code(np.arange(len(levels), dtype=np.uint8))] = levels[:, :3]
    # Delays are hundredths of a second, and players slow down those under 2.
    stream = patches(timeline, palette, rate=100, least=2)
    stream = (patch._replace(entries=_code(patch.entries)) for patch in stream)
    threads = 1 if encoding.threads else 0

    with (
        path.open("wb", buffering=1 << 18) as file,
        tempfile.TemporaryFile(dir=path.parent) as scratch,
    ):
        size = timeline.layout.width, timeline.layout.height
        screen = struct.pack("<HHBBB", *size, 0xF7, _code(palette.background), 0)
        file.write(b"GIF89a" + screen + table.tobytes())
        if timeline.timing.loop:
            file.write(b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")
        file.write(b"!\xfe" + bytes([len(SIGNATURE)]) + SIGNATURE.encode() + b"\0")
        for patch, data in compressed(stream, partial(_lzw, scratch), threads):
            file.write(_frame_header(patch) + data)
        file.write(b";")


def _code(entry: Ints | int) -> Ints:
    """UNCHANGED goes last, apart from the rest. Pillow's hash table then has fewer collisions."""
    code: Ints = np.subtract(entry, 1, dtype=np.uint8)
    return code


def _frame_header(patch: Patch) -> bytes:
    disposal = CLEAR_AFTER if patch.cleared else KEEP
    height, width = patch.entries.shape
    control = struct.pack("<BHBx", disposal << 2 | 1, patch.ticks, _code(UNCHANGED))
    return (
        b"!\xf9\x04" + control + b"," + struct.pack("<HHHHx", patch.left, patch.top, width, height)
    )


def _lzw(scratch: IO[bytes], entries: Ints) -> bytes:
    """The image data of a still GIF. Pillow lets other threads run only if it writes to a file."""
    image = Image.fromarray(entries)
    image.putpalette(bytes(6))
    scratch.seek(0)
    image.save(scratch, GifImagePlugin.GifImageFile.format, optimize=False, interlace=False)
    length = scratch.tell()
    scratch.seek(0)
    still = scratch.read(length)
    screen = 13
    table = 3 * (2 << (still[10] & 7))
    descriptor = 10
    return still[screen + table + descriptor : -1]
