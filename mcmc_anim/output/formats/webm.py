"""VP9 in WebM, which unlike MP4 can be transparent."""

from pathlib import Path

from ...scene.timing.timeline import Timeline
from ..ffmpeg import encode
from . import Encoding


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    quality = f"-deadline realtime -cpu-used 7 -crf {round(29 + 10 * encoding.loss)} -b:v 0"
    encode(timeline, path, f"-c:v libvpx-vp9 {quality} -f webm")
