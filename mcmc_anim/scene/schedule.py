"""The pace of a film: slow enough at first to follow single moves, then ever faster."""

import math

import numpy as np

from ..common.arrays import Floats

FIRST_PACE = 3  # samples in a frame; with eight chains, a move takes nearly three frames


def clock(samples: int, frames: int, rush: float = 2.6) -> Floats:
    """How many samples are due by each frame. Every sampler keeps this pace, so races are fair."""
    time = np.arange(1, frames + 1) / frames
    steady = min(samples / 4, FIRST_PACE * frames)
    # More samples need a later rush, or the logo would be there before the film is half over.
    rush += max(0, math.log10(samples / 10_000))
    due: Floats = 1 + steady * time + (samples - 1 - steady) * time**rush
    due[-1] = samples
    return np.maximum.accumulate(due.clip(max=samples))


def ease(time: Floats | float) -> Floats:
    """From 0 to 1, starting and ending at rest."""
    time = np.clip(time, 0, 1)
    eased: Floats = time * time * (3 - 2 * time)
    return eased
