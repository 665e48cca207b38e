"""Every sample is a particle, and all of them condense from noise into the logo."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Points, at, blur
from ...common.colors import Colors, mix, pack, unpack, visibility
from ...raster.stencils import Dots
from ...sampling.trace import Run
from ..ink import make_dots
from ..routes import hermite
from ..schedule import ease
from ..stage import Scene, Stage
from ..timeline import Frame

STOPS = (0, 0.36, 0.58, 0.8, 1)  # the recorded states to glide through, as shares of the run
TIMES = (0, 0.34, 0.58, 0.74, 0.85)  # when each is reached, as shares of the film
FLYING_RADIUS = 1.08  # just fills the four pixels around a corner
PALE = 120  # the `visibility` below which a particle needs to be larger to be seen


class Pose(NamedTuple):
    """The swarm at one recorded state."""

    centres: Points
    colors: Colors


def draw(run: Run, stage: Stage) -> Scene:
    landed, poses = journey(run, stage)
    count, pose_at = stage.settings.frames, glide(poses, TIMES)
    small = flying_radii(landed, len(poses[0].centres), stage)

    def frames() -> Iterator[Frame]:
        canvas = stage.canvas()
        for time in np.linspace(0, 1, count) if count > 1 else [1]:
            canvas.reset(stage.background)
            if time < 1:
                grown = float(ease((time - 0.81) / 0.15))
                canvas.draw(in_flight(pose_at(time), small, landed, grown))
            else:
                canvas.draw(landed)
            yield canvas.frame()

    return Scene(frames, [run], np.full(count, len(run.trace.points)), landed.colors, shades=2)


def journey(run: Run, stage: Stage) -> tuple[Dots, list[Pose]]:
    """Return the finished dots, and the poses that lead from noise to them."""
    states, view = run.trace.states, stage.view(run.target)
    assert states is not None
    landed, flying = make_dots(run, stage, view), slice(states.shape[1])
    noise, *stops = (view(states[round(stop * (len(states) - 1))]) for stop in STOPS[:-1])
    poses = [
        Pose(centres, _colors_under(centres, landed, stage, 0.08 * (1 - stop) ** 3))
        for centres, stop in zip(stops, STOPS[1:-1], strict=True)
    ]
    poses.insert(0, Pose(noise, poses[0].colors))  # noise has no colours of its own
    poses.append(Pose(landed.centres[flying], landed.colors[flying]))
    return landed, poses


def glide(poses: list[Pose], times: Sequence[float]) -> Callable[[float], Pose]:
    """Return the swarm at any time, on a smooth curve that passes through the poses at `times`."""
    stops = [poses[0].centres, *(pose.centres for pose in poses), poses[-1].centres]
    velocities = [_tangent(first, second) for first, second in pairwise(np.diff(stops, axis=0))]

    def pose_at(time: float) -> Pose:
        position = float(np.interp(time, times, range(len(poses))))
        index = min(int(position), len(poses) - 2)
        (start, end), t = poses[index : index + 2], position - index
        centres = hermite(start.centres, end.centres, velocities[index], velocities[index + 1], t)
        return Pose(centres, mix(start.colors, end.colors, np.array(256 * t, np.uint32)))

    return pose_at


def flying_radii(landed: Dots, count: int, stage: Stage) -> Floats:
    """The first `count` particles' sizes in flight: small, unless a size was asked for."""
    radii = landed.radii[:count]
    if stage.settings.dot_size:
        return radii
    pale = visibility(unpack(landed.colors[:count])[:, :3], stage.paper) < PALE
    small: Floats = np.minimum(radii, FLYING_RADIUS * stage.unit * (1 + 0.5 * pale))
    return small


def in_flight(pose: Pose, small: Floats, landed: Dots, grown: float) -> Dots:
    """Particles fly with `small` radii, and swell to their dots as they land.

    They fly from one pixel's corner to another's. So all look alike from frame to frame, which
    keeps them from twinkling and takes a third off a GIF.
    """
    corners = np.rint(pose.centres)
    centres = corners + grown * (pose.centres - corners)
    radii = small + grown * (landed.radii[: len(small)] - small)
    return Dots(centres, radii, pose.colors, landed.box if grown > 0.5 else None)


def _tangent(first: Points, second: Points) -> Points:
    """No longer than the shorter of the legs that meet, so that nothing overshoots."""
    lengths = np.hypot(*first.T)[:, None] + 1e-9, np.hypot(*second.T)[:, None] + 1e-9
    tangent: Points = np.minimum(*lengths) * (first / lengths[0] + second / lengths[1]) / 2
    return tangent


def _colors_under(centres: Points, landed: Dots, stage: Stage, width: float) -> Colors:
    """The colour of the logo, blurred by `width` of the canvas, under each point."""
    cell = max(2, width * max(stage.width, stage.height) / 1.5)
    shape = int(stage.height / cell) + 1, int(stage.width / cell) + 1
    x, y = (landed.centres[:20_000] / cell).astype(np.intp).T
    bins = np.ravel_multi_index((y, x), shape, "clip")
    *sums, weight = (
        at(blur(np.bincount(bins, level, shape[0] * shape[1]).reshape(shape), 1.5), centres / cell)
        for level in unpack(landed.colors[:20_000]).T
    )
    # Far from any ink, a particle wears the colour that it will land in.
    nearby = pack(np.rint(255 * np.column_stack(sums) / weight[:, None].clip(min=1e-9)))
    return np.where(weight > 1e-3, nearby, landed.colors[: len(centres)])
