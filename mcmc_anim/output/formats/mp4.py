"""H.264 in MP4, as browsers and slide programs play it."""

import math
from pathlib import Path

from ...scene.timing.timeline import Timeline
from ..ffmpeg import encode, frame_rate
from . import Encoding

# What Microsoft documents for the decoder that PowerPoint uses: H.264 up to level 5.1.
LEAST_SIDE = 48
MOST_WIDTH = 4096
MOST_HEIGHT = 2304
MOST_BLOCKS_A_SECOND = 983_040

QUANTIZER = 23  # x264's scale of quality, on which more is coarser
QUANTIZER_PER_LOSS = 6
QUANTIZER_FOR_MOTION = 9  # a swarm costs many bytes, and hides its faults
# Marks appear and stay, so a search for motion finds little: the careful one takes twice as long,
# and saves a fifth of the bytes.
QUICK = "-preset ultrafast -x264-params cabac=1:8x8dct=1"
CAREFUL = "-preset veryfast -bf 0 -x264-params scenecut=0"
THREADS = 2  # with which x264 keeps up with the drawing


def warning(timeline: Timeline) -> str:
    width, height = timeline.layout.width, timeline.layout.height
    most_rate = MOST_BLOCKS_A_SECOND // (math.ceil(width / 16) * math.ceil(height / 16))
    if not (LEAST_SIDE <= width <= MOST_WIDTH and LEAST_SIDE <= height <= MOST_HEIGHT):
        return f"PowerPoint plays only {LEAST_SIDE}x{LEAST_SIDE} to {MOST_WIDTH}x{MOST_HEIGHT}"
    if frame_rate(timeline) > most_rate:
        return f"PowerPoint plays this size only up to {most_rate} frames a second"
    return ""


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    effort = CAREFUL if encoding.loss else QUICK  # a film has a loss only if its bytes are limited
    quantizer = QUANTIZER + QUANTIZER_PER_LOSS * encoding.loss
    if timeline.scene.colors.moving:
        quantizer += QUANTIZER_FOR_MOTION
    quality = f"{effort} -qp {quantizer:.0f}"
    if timeline.endings and not timeline.timing.poster:  # or the hold keeps traces of the dots
        quality += f" -force_key_frames {(timeline.timing.frames - 1) / timeline.timing.fps:.3f}"
    encode(timeline, path, f"-c:v libx264 {quality} -movflags +faststart -f mp4", THREADS)
