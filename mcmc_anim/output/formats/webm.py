"""VP9 in WebM, which unlike MP4 can be transparent."""

from pathlib import Path

from ...scene.timing.timeline import Timeline
from ..ffmpeg import encode
from . import Encoding

CRF = 29  # VP9's scale of quality, on which more is coarser
CRF_PER_LOSS = 10


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    crf = round(CRF + CRF_PER_LOSS * encoding.loss)
    quality = f"-deadline realtime -cpu-used 7 -crf {crf} -b:v 0"
    encode(timeline, path, f"-c:v libvpx-vp9 {quality} -f webm")
