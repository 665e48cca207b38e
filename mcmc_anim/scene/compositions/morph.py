"""One swarm rests on each logo, dissolves, and flows into the next; in a loop, into the first."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...sampling.run import Morph
from ..marks.exact import paper_parts
from ..scene import ColorUse, Frame, Placement, Scene
from ..shapes import Dots, Fade, Flight, Particles
from ..space.layout import Layout
from ..styles.swarm import Swarm

REST = 0.3  # of each logo's time
TURN = 2  # the pose at which a dissolving logo becomes the next
# When the swarm passes each pose of a flight: out through one logo's, in through the next one's.
TIMES = (0.12, 0.2, 0.3, 0.68, 0.78, 0.86)
FILLING = 0.2  # of a flight, at each end, in which the other samples go or come
CROSSING = (0.4, 0.46, 0.52, 0.58)  # times at which particles are between two logos' colours


def draw(morph: Morph, layout: Layout) -> Scene:
    runs = morph.runs
    # A run keeps its plotted states, which are large, so each swarm is made from a passing copy.
    swarms = [Swarm.of(replace(run), layout) for run in runs]
    ways = [_left_to_right(swarm.poses[TURN:]) for swarm in swarms]
    flights = [Flight(TIMES, [*out[::-1], *back]) for out, back in pairwise([*ways, ways[0]])]
    # It starts and ends in the middle of a rest, so the hold is on a logo and a loop has no seam.
    moves = len(runs) if layout.loop else len(runs) - 1
    times = (np.arange(1, layout.frames + 1) / layout.frames * moves + REST / 2) % len(runs)

    def play() -> Iterator[Frame]:
        resting = None
        for time in times.tolist():
            index = int(time)
            flown = (time % 1 - REST) / (1 - REST)
            if flown > 0:
                nearer = swarms[(index + 1) % len(runs) if flown > 0.5 else index]
                filling = nearer.filling(1 - min(flown, 1 - flown) / FILLING)
                particles = Particles(flights[index], flown)
                clearing: list[Fade] = [] if resting is None else [Fade()]
                yield Frame(clearing, [particles, *filling])
            elif resting != index:
                yield Frame([Fade(), *paper_parts(runs[index], layout), swarms[index].picture])
            else:
                yield Frame()
            resting = None if flown > 0 else index

    # The palette needs the colours that particles pass through, too.
    passing = [each.at(time).colors for each in flights for time in CROSSING]
    inks = np.concatenate([*(swarm.colors[:20_000] for swarm in swarms), *passing])
    last = runs[moves % len(runs)]
    counts = np.full(layout.frames, len(last.plotted.points))
    placement = Placement.of(last, last.plotted.points, counts, layout)
    return Scene(play, ColorUse(inks, shades=3, moving=True), [placement])


def _left_to_right(poses: list[Dots]) -> list[Dots]:
    """Number particles in columns, so that pairing equal numbers makes an even flow."""
    x, y = poses[0].centres.T
    order = np.lexsort((y, x.argsort().argsort() // math.isqrt(2 * len(x))))
    return [pose.select(order) for pose in poses]
