"""Video, through the FFmpeg that comes with imageio."""

import math
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image

from ..common.colors import Colors, to_image, unpack
from ..errors import AnimationError
from ..options.tables import SIGNATURE
from ..raster.frames import pictures, tick_count
from ..scene.timeline import Timeline

LEAST_RATE = 20  # slower films repeat frames, so that the hold can still end on time


def encode(timeline: Timeline, path: Path, codec: str) -> None:
    """Pipe the frames to FFmpeg, which gets the options in `codec`."""
    rate = timeline.timing.fps * math.ceil(LEAST_RATE / timeline.timing.fps)
    width, height = timeline.layout.width, timeline.layout.height
    paper = unpack(timeline.layout.background).tobytes().hex()
    # Players want even sides, and BT.709 colour that says it is.
    filters = [
        "scale=out_color_matrix=bt709:flags=area",
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv",
        "tpad=stop=-1:stop_mode=clone",  # repeats the last frame: players lose a long timestamp
    ]
    if width % 2 or height % 2:
        filters.insert(0, f"pad={width + width % 2}:{height + height % 2}:color=0x{paper}")
    # The bytes depend on the number of threads, so it follows the film and not the machine.
    threads = 1 if width * height < 500_000 else 4
    options = (
        f"-v error -y -f rawvideo -pix_fmt rgba -s {width}x{height} -r {rate} -i - "
        f"-vf {','.join(filters)} -frames:v {tick_count(timeline, rate)} "
        f"-threads {threads} -fflags +bitexact {codec}"
    )
    signature = "-metadata", f"comment={SIGNATURE}"
    try:
        command = [get_ffmpeg_exe(), *options.split(), *signature, f"file:{path}"]
    except RuntimeError as error:
        raise AnimationError("FFmpeg is missing; reinstall imageio-ffmpeg") from error

    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, pipesize=1 << 18
            )
        except OSError as error:
            raise AnimationError(
                f"FFmpeg does not start ({command[0]}: {error.strerror})"
            ) from error
        try:
            complete = _feed(process, timeline, rate)
            status = process.wait()
        finally:
            process.kill()
            process.wait()
        # Some versions report a full disk and still exit with 0.
        log.seek(0)
        complaints = log.read().decode(errors="replace").strip().splitlines()
    if status or complaints or not complete:
        cause = complaints[0].rpartition("] ")[2] if complaints else f"exit status {status}"
        raise AnimationError(f"FFmpeg failed ({cause})")


def _straight(frame: Colors) -> bytes:
    """RGBA whose clear pixels have the colour of nearby ink, as video smears colour onto it."""
    image = to_image(frame)
    nearby = image.reduce(4).convert("RGBA").resize(image.size, Image.Resampling.NEAREST)
    nearby.putalpha(0)
    image = image.convert("RGBA")
    nearby.paste(image, mask=image.getchannel("A").point(lambda alpha: 255 * (alpha > 0)))
    return nearby.tobytes()


def _feed(process: "subprocess.Popen[bytes]", timeline: Timeline, rate: float) -> bool:
    """Return whether FFmpeg took every frame."""
    assert process.stdin
    left = tick_count(timeline, rate)
    with suppress(OSError), process.stdin as pipe:
        for picture, ticks in pictures(timeline, rate):
            data = _straight(picture) if timeline.layout.transparent else picture.data
            left -= ticks
            for _ in range(ticks if left else 1):
                pipe.write(data)
        pipe.flush()
        return True
    return False
