"""GIF89a."""

import struct
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from ...common.arrays import Ints
from ...common.colors import pack
from ...scene.timeline import Animation
from ..palette import UNCHANGED, Palette
from ..patches import Patch, compressed, is_worker_process, patches
from ..signature import SIGNATURE

KEEP, CLEAR_AFTER = 1, 2  # what becomes of a frame when the next is due


def write(animation: Animation, path: Path, loss: int) -> None:
    palette = Palette(animation, loss)
    levels = palette.straight()
    table = np.zeros((256, 3), np.uint8)
    table[_code(np.arange(len(levels), dtype=np.uint8))] = levels[:, :3]
    # Delays are hundredths of a second, and players slow down those under 2.
    stream = patches(animation, palette, rate=100, least=2)
    if not animation.background:
        # A pixel is clear or solid. Edges keep the ink's own colour, so they have no halo.
        solid = np.where(
            levels[:, 3] >= 110, palette.entries(pack(levels[:, :3])), UNCHANGED
        ).astype(np.uint8)
        stream = (patch._replace(entries=solid.take(patch.entries)) for patch in stream)
    stream = (patch._replace(entries=_code(patch.entries)) for patch in stream)
    disposal = KEEP if animation.background else CLEAR_AFTER

    with path.open("wb", buffering=1 << 18) as file, _compressor(path.parent) as compress:
        size = animation.width, animation.height
        screen = struct.pack("<HHBBB", *size, 0xF7, _code(palette.background), 0)
        file.write(b"GIF89a" + screen + table.tobytes())
        if animation.loop:
            file.write(b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0")
        file.write(b"!\xfe" + bytes([len(SIGNATURE)]) + SIGNATURE.encode() + b"\0")
        for patch, data in compressed(stream, compress):
            file.write(_frame_header(patch, disposal) + data)
        file.write(b";")


def _code(entry: Ints | int) -> Ints:
    """UNCHANGED goes last, apart from the rest. Pillow's hash table then has fewer collisions."""
    code: Ints = np.subtract(entry, 1, dtype=np.uint8)
    return code


def _frame_header(patch: Patch, disposal: int) -> bytes:
    height, width = patch.entries.shape
    control = struct.pack("<BHBx", disposal << 2 | 1, patch.ticks, _code(UNCHANGED))
    return (
        b"!\xf9\x04" + control + b"," + struct.pack("<HHHHx", patch.left, patch.top, width, height)
    )


@contextmanager
def _compressor(folder: Path) -> Iterator[Callable[[Ints], bytes]]:
    if is_worker_process():
        yield _lzw
    else:
        with tempfile.TemporaryFile(dir=folder) as scratch:
            yield partial(_lzw_beside_threads, scratch)


def _lzw(entries: Ints) -> bytes:
    """A GIF's image data: the bits in an entry, the compressed blocks, and an empty block."""
    return b"\x08" + Image.fromarray(entries).tobytes("gif", "L") + b"\0"


def _lzw_beside_threads(scratch: IO[bytes], entries: Ints) -> bytes:
    """The same, cut from a still GIF: Pillow frees other threads only when it writes a file."""
    image = Image.fromarray(entries)
    image.putpalette(bytes(6))
    scratch.seek(0)
    image.save(scratch, GifImagePlugin.GifImageFile.format, optimize=False, interlace=False)
    length = scratch.tell()
    scratch.seek(0)
    still = scratch.read(length)
    screen, table, descriptor = 13, 3 * (2 << (still[10] & 7)), 10
    return still[screen + table + descriptor : -1]
