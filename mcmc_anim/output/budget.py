"""--max-bytes: give up the least visible quality first, and no more of it than must be."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ..errors import AnimationError, listing
from ..options.kinds import LEAST_SIDE
from ..options.stages import LEAST_FPS, LookOptions, TimingOptions
from ..options.tables import FORMATS
from ..scene.timing.timeline import Timeline
from . import formats
from .files import readable_size

LEAST_FRAMES = 8
MOST_TRIALS = 8
NEARLY_FULL = 0.95  # of the limit; a film that large ends the search
AIM = 0.98  # of the limit
LEAST_STEP = 0.15  # of the levels still open, which each trial rules out


class Quality(NamedTuple):
    """The encoder's loss, and the shares that are kept of the rest."""

    loss: float
    particles: float
    frames: float
    side: float

    @classmethod
    def at(cls, level: float) -> Self:
        """Every level from 0 to 1 is a little smaller than the one before."""
        levels = np.linspace(0, 1, len(LADDER))
        return cls(*(float(np.interp(level, levels, each)) for each in zip(*LADDER, strict=True)))


LADDER = (
    Quality(0, 1, 1, 1),
    Quality(1, 0.7, 0.95, 1),
    Quality(2, 0.35, 0.85, 1),
    Quality(2.2, 0.2, 0.6, 1),
    Quality(2.6, 0.12, 0.5, 0.75),
    Quality(3, 0.08, 0.3, 0.5),
    Quality(3, 0.05, 0.1, 0.25),
)

type Redraw = Callable[
    [LookOptions, TimingOptions, float], Timeline
]  # with a share of the particles


def write_within(
    limit: int, best: Timeline, redraw: Redraw, path: Path, format: str, threads: bool
) -> str:
    """Write the best film of at most `limit` bytes, and return what it gave up."""
    look = best.layout.look
    timing = best.timing
    side = max(best.layout.width, best.layout.height)

    def timeline_at(quality: Quality) -> Timeline:
        least = timing.frames if FORMATS[format].still else min(timing.frames, LEAST_FRAMES)
        frames = max(round(timing.frames * quality.frames), least)
        # Fewer frames play more slowly, so that the film lasts as long.
        slower = replace(
            timing, frames=frames, fps=max(timing.fps * frames / timing.frames, LEAST_FPS)
        )
        keeps_size = look.size or quality.side == 1  # a size that was asked for stays
        smaller = (
            look
            if keeps_size
            else replace(look, size=(max(LEAST_SIDE, round(side * quality.side)),))
        )
        return redraw(smaller, slower, quality.particles)

    def size_at(level: float) -> int:
        quality = Quality.at(level)
        encoding = formats.Encoding(quality.loss, threads)
        formats.write(timeline_at(quality) if level else best, path, format, encoding)
        return path.stat().st_size

    if (largest := size_at(0)) <= limit:
        return ""
    if (smallest := size_at(1)) > limit:
        advice = "a smaller --size" if look.size else "a larger limit"
        raise AnimationError(
            f"nothing fits in {readable_size(limit)}: the smallest film is "
            f"{smallest:,} bytes; try {advice}"
        )
    # Each trial is a guess between a level that is too large and one that fits.
    low = 0.0
    too_large = largest
    high = 1.0
    fitting = smallest
    written = high
    for _ in range(MOST_TRIALS):
        if fitting >= NEARLY_FULL * limit:
            break
        share = np.log(too_large / (AIM * limit)) / np.log(too_large / fitting)
        written = low + (high - low) * float(np.clip(share, LEAST_STEP, 1 - LEAST_STEP))
        if (size := size_at(written)) <= limit:
            high = written
            fitting = size
        else:
            low = written
            too_large = size
    if written != high:
        size_at(high)

    made = timeline_at(Quality.at(high))
    frames = made.timing.frames
    longer = max(made.layout.width, made.layout.height)
    given_up = ["coarser colour"]
    if best.scene.colors.moving or FORMATS[format].vector:
        given_up.append("fewer dots")
    if frames != timing.frames:
        given_up.append(f"{frames} frames instead of {timing.frames}")
    if longer != side:
        given_up.append(f"{longer} pixels instead of {side}")
    return listing(given_up, "and")
