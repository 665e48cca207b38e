"""H.264 in MP4, as browsers and slide programs play it."""

from pathlib import Path

from ...scene.timeline import Timeline
from ..ffmpeg import encode
from . import Encoding


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    # Dots appear and stay, so searching hard for motion would find none.
    effort = (
        "-preset veryfast -bf 0 -x264-params me=dia:subme=1:scenecut=0:weightp=0:rc-lookahead=5"
    )
    quality = f"{effort} -crf {19 + 6 * encoding.loss + 7 * timeline.scene.colors.moving:.1f}"
    encode(timeline, path, f"-c:v libx264 {quality} -movflags +faststart -f mp4")
