"""The pace of a film: how many samples are due by each frame."""

import math

import numpy as np

from ...common.arrays import Floats

FIRST_PACE = 2.5  # samples in a frame; with eight chains, a move takes about three frames
AT_A_THIRD = 1100  # samples, by which a logo can be made out
LEAST_POWER = 2.2  # of time, by which the number of samples grows
RUSH_START = 0.08  # the share of the film that keeps the first pace
RUSH_ONSET = 0.27  # the share over which the growth then sets in
SHRINKING = 16  # the rise in pace over which a head shrinks to nothing
# An exponent on an even clock's time. The walkers come in its first fifth and leave in its last,
# and on thin lettering they are a tenth of the ink.
QUICKENING = 1.08
BY_COUNT = 0.03  # the share of its time that goes by the number of samples


def clock(samples: int, frames: int) -> Floats:
    """Slow enough at first to follow single moves, and then ever faster, for every sampler."""
    time = np.arange(1, frames + 1) / frames
    steady = min(samples / 4, FIRST_PACE * frames)
    power = max(LEAST_POWER, math.log(samples / AT_A_THIRD, 3))
    rush = time**power * ease((time - RUSH_START) / RUSH_ONSET)
    due: Floats = 1 + steady * time + (samples - 1 - steady) * rush
    due[-1] = samples
    return np.maximum.accumulate(due.clip(max=samples))


def even_clock(ink: Floats, frames: int) -> Floats:
    """A clock by which the ink grows evenly, given how much there is after each sample."""
    time = np.arange(1, frames + 1) / frames
    wanted = time**QUICKENING
    counts = np.arange(1, len(ink) + 1)
    # Samples that add no ink still take some time, so that the clock never stands or leaps.
    progress = (1 - BY_COUNT) * ink + BY_COUNT * counts / len(ink)
    due: Floats = np.interp(wanted, progress, counts)
    due[-1] = len(ink)
    return due


def pace(times: Floats, lanes: int) -> Floats:
    """Each lane's moves in a frame, at the fastest that a `clock` has run so far."""
    moves: Floats = np.maximum.accumulate(np.diff(times, prepend=0)) / lanes
    return moves


def head_sizes(pace: Floats) -> Floats:
    """From 1 to 0: heads and tails shrink away as the samples outrun the eye."""
    return ease(1.25 - pace / SHRINKING)


def ease(time: Floats | float) -> Floats:
    """From 0 to 1, starting and ending at rest."""
    time = np.clip(time, 0, 1)
    eased: Floats = time * time * (3 - 2 * time)
    return eased
