"""Animated, lossless WebP."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, WebPImagePlugin

from ...common.arrays import Ints
from ...options.tables import SIGNATURE
from ...scene.timing.timeline import Timeline
from ..palette import Palette
from ..patches import compressed, patches
from . import LEAST_DELAY, MILLISECONDS, Encoding

ANIMATED, HAS_XMP, HAS_ALPHA = 0x02, 0x04, 0x10
XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    f'<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="{SIGNATURE}"/>'
    "</rdf:RDF></x:xmpmeta>"
)


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    palette = Palette(timeline, encoding.loss)
    levels = palette.straight()
    colors = levels.view(np.uint32).ravel()

    def compress(entries: Ints) -> bytes:
        """The VP8L chunk of a still WebP."""
        image = Image.frombytes("RGBA", entries.shape[::-1], colors.take(entries).tobytes())
        still = io.BytesIO()
        image.save(still, WebPImagePlugin.WebPImageFile.format, lossless=True, method=1, quality=0)
        return still.getvalue()[12:]

    with path.open("wb") as file:
        file.write(b"RIFF\0\0\0\0WEBP")
        flags = bytes([ANIMATED | HAS_XMP | HAS_ALPHA, 0, 0, 0])
        file.write(
            _chunk(b"VP8X", flags + _triples(timeline.layout.width - 1, timeline.layout.height - 1))
        )
        background = levels[palette.background, [2, 1, 0, 3]].tobytes()
        plays = 0 if timeline.timing.loop else 1  # 0 is for ever
        file.write(_chunk(b"ANIM", background + plays.to_bytes(2, "little")))
        stream = patches(timeline, palette, MILLISECONDS, LEAST_DELAY)
        threads = 2 if encoding.threads else 0
        for patch, data in compressed(stream, compress, threads):
            height, width = patch.entries.shape
            header = _triples(patch.left // 2, patch.top // 2, width - 1, height - 1, patch.ticks)
            file.write(_chunk(b"ANMF", header + bytes([patch.cleared]) + data))
        file.write(_chunk(b"XMP ", XMP.encode()))
        size = file.tell() - 8
        file.seek(4)
        file.write(size.to_bytes(4, "little"))


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + len(content).to_bytes(4, "little") + content + bytes(len(content) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
