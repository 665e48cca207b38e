"""Every sample is a particle, and all of them condense from noise into the logo."""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Points, at, blur
from ...common.colors import Colors, pack, unpack, visibility
from ...errors import UsageError
from ...sampling.run import Run
from ...sampling.trace import Ensemble
from ..dot_sizes import make_dots, photo_edge
from ..layout import Layout
from ..playback import Playback
from ..scene import ColorUse, Frame, Progress, Scene
from ..shapes import Dots, Flight, Group, Particles

STOPS = (0, 0.36, 0.58, 0.8)  # the recorded states to fly through, as shares of the run
TIMES = (0, 0.34, 0.58, 0.74, 0.84, 0.96)  # of those, of the landing, and of the full-sized dots
FLYING_RADIUS = 1.08  # just fills the four pixels around a corner
PALE = 120  # the `visibility` below which a particle needs to be larger to be seen


def draw(run: Run, layout: Layout) -> Scene:
    landed, poses = swarm_poses(run, layout)
    flight, edge = Flight(TIMES, poses), photo_edge(run, layout, layout.view(run))

    def play() -> Iterator[Frame]:
        for time in np.linspace(0, 1, layout.frames)[:-1].tolist():
            clip = edge if time > TIMES[-2] else None
            yield Frame(passing=[Group([Particles(flight, time)], clip=clip)])
        yield Frame([Group([landed], clip=edge)])

    progress = Progress(run.target, run.trace.points, np.full(layout.frames, len(landed.radii)))
    return Scene(play, ColorUse(landed.colors, shades=2), [progress])


def swarm_poses(run: Run, layout: Layout) -> tuple[Dots, list[Dots]]:
    """Return all the finished dots, and the poses that lead those which fly from noise to them."""
    if not isinstance(run.trace.record, Ensemble):  # only a user's own sampler gets this far
        raise UsageError("--style swarm needs an ensemble's states, and the sampler gave none")
    states, view = run.trace.record.states, layout.view(run)
    landed = make_dots(run, Playback.of(run), layout, view)
    final = landed.select(slice(states.shape[1]))

    # Particles fly small, unless a size was asked for.
    pale = visibility(unpack(final.colors)[:, :3], layout.paper) < PALE
    small = layout.look.dot_size or FLYING_RADIUS * layout.unit * (1 + 0.5 * pale)
    flying = final._replace(radii=np.minimum(final.radii, small, dtype=np.float32))

    noise, *stops = (view(states[round(stop * (len(states) - 1))]) for stop in STOPS)
    poses = [
        flying._replace(
            centres=each, colors=_colors_under(each, landed, layout, 0.08 * (1 - stop) ** 3)
        )
        for each, stop in zip(stops, STOPS[1:], strict=True)
    ]
    # The noise is stretched over the whole canvas, and has no colours of its own.
    noise = (
        (noise - noise.min(axis=0)) / (np.ptp(noise, axis=0) + 1e-9) * (layout.width, layout.height)
    )
    return landed, [poses[0]._replace(centres=noise), *poses, flying, final]


def _colors_under(centres: Points, landed: Dots, layout: Layout, width: float) -> Colors:
    """The colour of the logo, blurred by `width` of the canvas, under each point."""
    cell = max(2, width * max(layout.width, layout.height) / 1.5)
    shape = int(layout.height / cell) + 1, int(layout.width / cell) + 1
    x, y = (landed.centres[:20_000] / cell).astype(np.intp).T
    bins = np.ravel_multi_index((y, x), shape, "clip")
    *sums, weight = (
        at(blur(np.bincount(bins, level, shape[0] * shape[1]).reshape(shape), 1.5), centres / cell)
        for level in unpack(landed.colors[:20_000]).T
    )
    # Far from any ink, a particle wears the colour that it will land in.
    nearby = pack(np.rint(255 * np.column_stack(sums) / weight[:, None].clip(min=1e-9)))
    return np.where(weight > 1e-3, nearby, landed.colors[: len(centres)])
