"""One swarm rests on each logo, dissolves, and flows into the next; at last, into the first."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ..raster.stencils import Dots
from ..sampling.trace import Run
from .schedule import ease
from .stage import Scene, Stage
from .styles.swarm import Pose, flying_radii, glide, in_flight, journey
from .timeline import Frame

REST = 0.36  # of each logo's time
TURN = 2  # the pose at which a dissolving logo becomes the next
# When the swarm passes each pose of a flight: out through one logo's, in through the next one's.
TIMES = (0, 0.1, 0.22, 0.74, 0.88, 1)


def draw(runs: Sequence[Run], stage: Stage) -> Scene:
    journeys = [_sorted(*journey(run, stage)) for run in runs]
    count = stage.settings.frames

    pairs = pairwise([*journeys, journeys[0]])
    glides = [glide([*leaving[::-1], *arriving], TIMES) for (_, leaving), (_, arriving) in pairs]
    small = [flying_radii(dots, len(poses[0].centres), stage) for dots, poses in journeys]

    def flight(index: int, flown: float) -> Dots:
        nearer = (index + (flown >= 0.5)) % len(runs)
        grown = float(ease(1 - min(flown, 1 - flown) / 0.16))
        return in_flight(glides[index](flown), small[nearer], journeys[nearer][0], grown)

    def frames() -> Iterator[Frame]:
        canvas, resting = stage.canvas(), None
        # The film ends in the first logo's rest, so the hold is on a logo and the loop has no seam.
        for time in (np.arange(1, count + 1) / count * len(runs) + REST / 2) % len(runs):
            index, flown = int(time), (time % 1 - REST) / (1 - REST)
            if flown > 0 or resting != index:
                canvas.reset(stage.background)
                canvas.draw(flight(index, flown) if flown > 0 else journeys[index][0])
            resting = None if flown > 0 else index
            yield canvas.frame()

    # The palette needs the colours that particles pass through, too.
    passing = [
        flight(index, flown).colors[::20]
        for index in range(len(runs))
        for flown in (0.36, 0.44, 0.52, 0.6)
    ]
    inks = np.concatenate([*(landed.colors for landed, _ in journeys), *passing])
    return Scene(frames, runs, np.full(count, len(runs[0].trace.points)), inks, shades=2)


def _sorted(landed: Dots, poses: list[Pose]) -> tuple[Dots, list[Pose]]:
    """Number particles in columns, left to right, so that equal numbers make an even flow."""
    x, y = poses[TURN].centres.T
    column = x.argsort().argsort() // math.isqrt(2 * len(x))
    order = np.lexsort((y, column))
    everyone = np.append(order, np.arange(len(order), len(landed.radii)))
    dots = landed.take(everyone)
    return dots, [Pose(pose.centres[order], pose.colors[order]) for pose in poses[TURN:]]
