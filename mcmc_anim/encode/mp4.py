"""H.264 in MP4, as browsers and slide programs play it."""

from pathlib import Path

from ..animation import Animation
from .ffmpeg import encode


def write(animation: Animation, path: Path, loss: int) -> None:
    quality = f"-preset veryfast -crf {18 + 6 * loss}"
    encode(animation, path, f"-c:v libx264 {quality} -pix_fmt yuv420p -movflags +faststart -f mp4")
