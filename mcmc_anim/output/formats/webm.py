"""VP9 in WebM, which unlike MP4 can be transparent."""

from pathlib import Path

from ...scene.timeline import Animation
from ..ffmpeg import encode


def write(animation: Animation, path: Path, loss: int) -> None:
    quality = f"-deadline realtime -cpu-used 7 -crf {29 + 10 * loss} -b:v 0"
    pixels = "yuv420p" if animation.background else "yuva420p"
    encode(animation, path, f"-c:v libvpx-vp9 {quality} -pix_fmt {pixels} -f webm")
