"""One swarm rests on each logo, dissolves, and flows into the next; at last, into the first."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..sampling.run import Morph
from .dot_sizes import photo_edge
from .layout import Layout
from .scene import ColorUse, Frame, Progress, Scene
from .shapes import Dots, Fade, Flight, Group, Particles
from .styles.swarm import swarm_poses

REST = 0.36  # of each logo's time
TURN = 2  # the pose at which a dissolving logo becomes the next
# When the swarm passes each pose of a flight: out through one logo's, in through the next one's.
TIMES = (0, 0.11, 0.18, 0.28, 0.72, 0.83, 0.9, 1)


def draw(morph: Morph, layout: Layout) -> Scene:
    runs = morph.runs
    landed, poses = zip(*(swarm_poses(run, layout) for run in runs), strict=True)
    ways = [_left_to_right(each[TURN:]) for each in poses]
    flights = [Flight(TIMES, [*out[::-1], *back]) for out, back in pairwise([*ways, ways[0]])]
    edges = [photo_edge(run, layout, layout.view(run)) for run in runs]
    # The film ends in the first logo's rest, so the hold is on a logo and the loop has no seam.
    times = (np.arange(1, layout.frames + 1) / layout.frames * len(runs) + REST / 2) % len(runs)

    def play() -> Iterator[Frame]:
        resting = None
        for time in times.tolist():
            index, flown = int(time), (time % 1 - REST) / (1 - REST)
            if flown > 0:
                yield Frame([Fade()] * (resting is not None), [Particles(flights[index], flown)])
            else:
                yield Frame(
                    [Fade(), Group([landed[index]], clip=edges[index])] * (resting != index)
                )
            resting = None if flown > 0 else index

    # The palette needs the colours that particles pass through, too.
    passing = [each.at(time).colors[::20] for each in flights for time in (0.36, 0.44, 0.52, 0.6)]
    inks = np.concatenate([*(dots.colors for dots in landed), *passing])
    points = runs[0].trace.points
    progress = Progress(runs[0].target, points, np.full(layout.frames, len(points)))
    return Scene(play, ColorUse(inks, shades=2), [progress])


def _left_to_right(poses: list[Dots]) -> list[Dots]:
    """Number particles in columns, so that pairing equal numbers makes an even flow."""
    x, y = poses[0].centres.T
    order = np.lexsort((y, x.argsort().argsort() // math.isqrt(2 * len(x))))
    return [pose.select(order) for pose in poses]
