"""ProRes 4444 in QuickTime, with straight alpha, for video editors."""

from contextlib import closing
from pathlib import Path

import imageio_ffmpeg

from ...errors import AnimationError
from ...options.tables import SIGNATURE
from ...scene.timing.timeline import Timeline
from ..ffmpeg import frame_rate
from ..footage import at_rate
from . import Encoding

QUANTISER = 2  # ProRes's scale of quality, on which more is coarser
QUANTISER_PER_LOSS = 9
# Left alone, FFmpeg would convert by BT.601, and editors would show other colours.
TO_BT709 = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
)


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    rate = frame_rate(timeline)
    quantiser = round(QUANTISER + QUANTISER_PER_LOSS * encoding.loss)
    options = (
        f"-vf {TO_BT709} -profile:v 4444 -vendor apl0 -qscale:v {quantiser} "
        f"-threads {0 if encoding.threads else 1} -fflags +bitexact -movflags +write_colr -f mov"
    )
    writer = imageio_ffmpeg.write_frames(
        f"file:{path}",
        (timeline.layout.width, timeline.layout.height),
        pix_fmt_in="rgba",
        pix_fmt_out="yuva444p10le",
        codec="prores_ks",
        quality=None,
        macro_block_size=1,
        ffmpeg_log_level="quiet",
        input_params=["-r", str(rate)],  # its own `fps` would round 23.976
        output_params=[*options.split(), "-metadata", f"comment={SIGNATURE}"],
    )
    try:
        with closing(writer):
            next(writer)
            for frame, repeats in at_rate(timeline, rate):
                for _ in range(repeats):
                    writer.send(frame)
        # The writer does not tell how FFmpeg ended, so the file must.
        written, _ = imageio_ffmpeg.count_frames_and_secs(f"file:{path}")
    except OSError, RuntimeError:
        written = 0
    if written != timeline.timing.ticks(rate):
        raise AnimationError("FFmpeg failed to write every frame; is the disk full?")
