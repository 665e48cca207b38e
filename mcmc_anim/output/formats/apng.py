"""Animated PNG."""

import io
import struct
from itertools import count
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import ChunkStream, putchunk

from ...common.arrays import Ints
from ...options.tables import SIGNATURE
from ...scene.timing.timeline import Timeline
from ..palette import Palette
from ..patches import compressed, patches
from . import LEAST_DELAY, MILLISECONDS, Encoding

MAGIC = b"\x89PNG\r\n\x1a\n"
KEEP = 0  # what becomes of a frame when the next is due
REPLACE, LAY_OVER = 0, 1  # what a frame does to the pixels under it


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    palette = Palette(timeline, encoding.loss)
    levels = palette.straight()
    sequence = count()
    plays = 0 if timeline.timing.loop else 1  # 0 is for ever
    transparent = timeline.layout.transparent
    threads = 1 if encoding.threads else 0
    with path.open("wb") as file:
        file.write(MAGIC)
        putchunk(
            file,
            b"IHDR",
            struct.pack(">IIBBxxx", timeline.layout.width, timeline.layout.height, 8, 3),
        )
        putchunk(file, b"tEXt", b"Software\0" + SIGNATURE.encode())
        frame_count_at = file.tell()
        putchunk(file, b"acTL", bytes(8))
        putchunk(file, b"PLTE", levels[:, :3].tobytes())
        putchunk(file, b"tRNS", levels[:, 3].tobytes())
        # Pillow cannot lay translucent entries over others.
        stream = patches(timeline, palette, MILLISECONDS, LEAST_DELAY, replacing=transparent)
        for frames, (patch, data) in enumerate(compressed(stream, _deflate, threads), 1):
            box = *patch.entries.shape[::-1], patch.left, patch.top
            blend = REPLACE if transparent else LAY_OVER
            control = struct.pack(
                ">5IHHBB", next(sequence), *box, patch.ticks, MILLISECONDS, KEEP, blend
            )
            putchunk(file, b"fcTL", control)
            if frames == 1:
                putchunk(file, b"IDAT", data)
            else:
                putchunk(file, b"fdAT", struct.pack(">I", next(sequence)), data)
        putchunk(file, b"IEND")
        file.seek(frame_count_at)
        putchunk(file, b"acTL", struct.pack(">II", frames, plays))


def _deflate(entries: Ints) -> bytes:
    """The image data of a still PNG."""
    image = Image.fromarray(entries)
    still = io.BytesIO()
    image.putpalette(bytes(768))
    image.save(still, "PNG")
    still.seek(len(MAGIC))
    chunks = ChunkStream(still)
    data = []
    while (chunk := chunks.read())[0] != b"IEND":
        kind, _, length = chunk
        content = still.read(length + 4)[:length]  # less the checksum
        if kind == b"IDAT":
            data.append(content)
    return b"".join(data)
