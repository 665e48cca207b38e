"""Video, through the FFmpeg that comes with imageio."""

import math
import subprocess
import sys
import tempfile
from collections import deque
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

from ..errors import AnimationError
from ..options.tables import SIGNATURE
from ..raster.frames import pictures
from ..scene.timing.timeline import Timeline
from .yuv import Planes

LEAST_RATE = 20  # slower films repeat frames, so that the hold can still end on time
LEAST_EXACT_RATE = 10  # from which a film needs no repeats if its hold is a whole number of frames
PIPE_BYTES = 1 << 20
BYTES_WAITING = 20_000_000  # of frames that are drawn ahead of FFmpeg
LARGE_FRAME = 500_000  # pixels, from which FFmpeg gains by threads


def frame_rate(timeline: Timeline) -> float:
    fps = timeline.timing.fps
    held = timeline.timing.hold * fps
    if fps >= LEAST_EXACT_RATE and math.isclose(held, round(held)):
        return fps
    return fps * math.ceil(LEAST_RATE / fps)


def encode(timeline: Timeline, path: Path, codec: str, most_threads: int = 4) -> None:
    """Pipe the frames to FFmpeg, which gets the options in `codec`."""
    layout = timeline.layout
    rate = frame_rate(timeline)
    inks = timeline.scene.colors.inks
    color = np.sort(inks)[len(inks) // 2] if layout.transparent else layout.background
    planes = Planes(layout.width, layout.height, color, layout.transparent)
    filters = (
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv,"
        "tpad=stop=-1:stop_mode=clone"  # repeats the last frame: players lose a long timestamp
    )
    # The bytes depend on the number of threads, so it follows the film and not the machine.
    threads = 1 if layout.width * layout.height < LARGE_FRAME else most_threads
    options = (
        f"-v error -y -f rawvideo -pix_fmt {'yuva420p' if layout.transparent else 'yuv420p'} "
        f"-s {planes.width}x{planes.height} -r {rate} -i - -vf {filters} "
        f"-frames:v {timeline.timing.ticks(rate)} -threads {threads} -fflags +bitexact {codec}"
    )
    signature = "-metadata", f"comment={SIGNATURE}"
    try:
        command = [get_ffmpeg_exe(), *options.split(), *signature, f"file:{path}"]
    except RuntimeError as error:
        raise AnimationError("FFmpeg is missing; reinstall imageio-ffmpeg") from error

    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        except OSError as error:
            raise AnimationError(
                f"FFmpeg does not start ({command[0]}: {error.strerror})"
            ) from error
        writer = ThreadPoolExecutor(1)
        try:
            complete = _feed(process, writer, timeline, planes)
            status = process.wait()
        finally:
            process.kill()
            process.wait()
            writer.shutdown(cancel_futures=True)
            with suppress(OSError):  # it may hold bytes that can no longer be sent
                assert process.stdin
                process.stdin.close()
        # Some versions report a full disk and still exit with 0.
        log.seek(0)
        complaints = log.read().decode(errors="replace").strip().splitlines()
    if status or complaints or not complete:
        cause = complaints[0].rpartition("] ")[2] if complaints else f"exit status {status}"
        raise AnimationError(f"FFmpeg failed ({cause})")


def _widen(pipe: IO[bytes]) -> None:
    """A wide pipe takes a frame in few writes. Past the user's quota, a narrow one does."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def _feed(
    process: subprocess.Popen[bytes], writer: Executor, timeline: Timeline, planes: Planes
) -> bool:
    """Draw frames while `writer` sends earlier ones. Return whether FFmpeg took them all."""
    pipe = process.stdin
    assert pipe
    _widen(pipe)
    rate = frame_rate(timeline)
    left = timeline.timing.ticks(rate)
    waiting: deque[Future[None]] = deque()
    frame = planes.data.tobytes()
    for pixels, changed, ticks in pictures(timeline, rate):
        if len(changed):
            planes.update(pixels, changed)
            frame = planes.data.tobytes()
        left -= ticks
        waiting.append(writer.submit(pipe.writelines, [frame] * (ticks if left else 1)))
        if len(waiting) > 1 + BYTES_WAITING // len(frame) and waiting.popleft().exception():
            return False
    waiting.append(writer.submit(pipe.close))
    return not any(each.exception() for each in waiting)
