"""--max-bytes: give up the least visible quality first, until the film fits."""

from dataclasses import replace
from pathlib import Path

from ..errors import AnimationError, listing
from ..options.stages import LookOptions, TimingOptions
from ..options.tables import FORMATS
from ..sampling.run import Runs
from ..scene.compose import make_timeline
from . import formats
from .files import readable_size

# Each rung is smaller than the one before: the encoder's loss, the share of the frames that is
# kept, and the scale of the canvas.
LADDER = (
    *((0, 1, 1), (1, 1, 1), (2, 1, 1), (2, 0.7, 1), (2, 0.5, 1), (2, 0.5, 0.8), (3, 0.5, 0.8)),
    *(
        (3, 0.35, 0.8),
        (3, 0.35, 0.6),
        (3, 0.25, 0.6),
        (3, 0.25, 0.45),
        (3, 0.15, 0.35),
        (3, 0.1, 0.25),
    ),
)
LEAST_FRAMES = 8


def write_within(
    limit: int,
    runs: Runs,
    look: LookOptions,
    timing: TimingOptions,
    path: Path,
    format: str,
    threads: bool,
) -> str:
    """Write the best film of at most `limit` bytes, and return what it gave up."""
    best = make_timeline(runs, look, timing)
    side, full = max(best.layout.width, best.layout.height), timing.frames
    rungs = list(
        dict.fromkeys(
            (
                loss,
                max(round(full * share), min(full, LEAST_FRAMES))
                if not FORMATS[format].still
                else full,
                side if look.size else round(side * scale),  # a size that was asked for stays
            )
            for loss, share, scale in LADDER
        )
    )

    def attempt(rung: int) -> bool:
        loss, frames, longer = rungs[rung]
        # Fewer frames play more slowly, so that the film lasts as long.
        slower = replace(timing, frames=frames, fps=max(timing.fps * frames / full, 0.1))
        smaller = look if longer == side else replace(look, size=(max(16, min(longer, 4096)),))
        timeline = make_timeline(runs, smaller, slower) if rung else best
        formats.write(timeline, path, format, formats.Encoding(loss, threads))
        return path.stat().st_size <= limit

    if attempt(0):
        return ""
    too_big, fits, last = 0, len(rungs), 0
    while fits - too_big > 1:
        last = (too_big + fits) // 2
        too_big, fits = (too_big, last) if attempt(last) else (last, fits)
    if fits == len(rungs):
        advice = "a smaller --size" if look.size else "a larger --max-bytes"
        raise AnimationError(
            f"nothing fits in {readable_size(limit)}: the smallest film is "
            f"{readable_size(path.stat().st_size)}; try {advice}"
        )
    if last != fits:
        attempt(fits)
    _, frames, longer = rungs[fits]
    given_up = ["coarser colour"]
    given_up += [f"{frames} frames instead of {full}"] * (frames != full)
    given_up += [f"{longer} pixels instead of {side}"] * (longer != side)
    return listing(given_up, "and")
