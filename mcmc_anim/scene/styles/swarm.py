"""Every sample is a particle. They gather out of nothing, and condense into the logo."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Floats, Points, at, blur
from ...common.colors import Colors, pack, unpack
from ...errors import UsageError
from ...sampling.run import Run
from ...sampling.trace import Ensemble, Relaxation
from ..marks.dot_sizes import layered, make_dots, photo_edge
from ..scene import ColorUse, Frame, Placement, Scene
from ..shapes import Dots, Flight, Group, Mask, Particles, Shape, Uncovered
from ..space.detail import Detail
from ..space.layout import Layout
from ..timing.playback import Playback

STOPS = (0.2, 0.36, 0.58, 0.8)  # the recorded states to fly through, as shares of the run
TIMES = (-0.02, 0.22, 0.43, 0.58, 0.69)  # when each is reached, and then the landing
FILLING = 0.66  # when the rest of the samples begin to show around the particles
# At each pose, the particles' summed area as a share of the ink's. They swell as they close in.
COVERS = (0.28, 0.4, 0.5, 0.6, 0.72)
SIZES = (0.7, 1.0, 1.35)  # a mix gives the cloud depth; the squares' mean is about 1
LARGEST = 7  # units of radius
ROOM_REACH = 0.4  # the share of its radius by which a landed particle may cross an edge
# The discs that show them soon have a particle's size, and then add ink at an even pace.
DISC_TIMES = (0.14, 0.35, 0.6, 0.8, 0.92)
DISC_RADII = (0.6, 1.0, 1.4, 1.85, 2.4)  # where 1 gives them the ink's area between them
PALE_GROWTH = 0.12  # an exponent; at 0.5 they would suit the pale ink alone
SOFT_RIM = 0.5  # pixels that a disc loses to its anti-aliased edge
SCATTER = (0.08, 0.035, 0.012, 0.004)  # at each stop, for a run that recorded no gathering
SETTLING = 0.3  # of the film, for points that are evened out
FLYING = 1300  # particles; each one adds to every frame of the file
STAGGER = 12  # how far from 0 and 1 opacities start, so that particles appear at different times
ARRIVED = 0.55  # of the first leg, by when all have appeared


class Swarm(NamedTuple):
    poses: list[Dots]  # of the particles that fly, from a faint cloud to their places
    picture: Group  # of all the samples
    mask: Mask  # that uncovers it around those places
    colors: Colors
    covering: float  # about the radius at which the discs have the ink's area between them

    @classmethod
    def of(cls, run: Run, layout: Layout, places: Points | None = None) -> Self:
        """It lands on the samples, or on other `places`."""
        view = layout.view(run.input)
        landed = make_dots(run, Playback.of(run), layout, view)
        if places is not None:
            landed = landed._replace(centres=view(places))
        stops = [view(each) for each in _stops(run, math.ceil(FLYING * layout.particles))]
        count = len(stops[0])
        flying = landed.select(slice(count))
        pale_ink, typical_ink = run.plot.typical_heights([0.1, 0.5])
        covering = view.scale / math.sqrt(math.pi * typical_ink * count)
        *sizes, last_size = _radii(run, flying, covering, layout)
        flying = flying._replace(radii=last_size)

        # A cloud that the canvas cut off would be a rectangle, so it is squeezed to fit.
        spread = 2.6 * (stops[0] - flying.centres).std(axis=0) / np.sqrt(2) + 1e-9
        middle = np.array([layout.width, layout.height]) / 2
        poses = []
        for centres, stop, radii in zip(stops, STOPS, sizes, strict=True):
            colors = _colors_under(centres, landed, layout, 0.08 * (1 - stop) ** 3)
            reach = np.maximum(2.4 * np.sqrt(np.square(centres - middle).mean(axis=0)), middle)
            squeeze = np.where(spread * (1 - stop) ** 2 > middle / 8, middle / reach, 1)
            squeezed = middle + (centres - middle) * squeeze
            poses.append(flying._replace(centres=squeezed, radii=radii, colors=colors))
        # They appear one by one: most start so far below no opacity that they take a while to show.
        delay = ARRIVED * np.linspace(0, 1, count, dtype=np.float32) ** 0.3
        poses[0] = poses[0]._replace(opacities=-STAGGER * delay)
        poses[1] = poses[1]._replace(opacities=1 + STAGGER * (1 - delay))

        picture = Group(layered(landed, slice(None)), clip=photo_edge(run, layout, view))
        reach_all = view.scale * math.sqrt(8 / (math.pi * pale_ink * count)) + flying.radii.mean()
        # Pale ink has few particles, and would be left to fill in the last moment.
        paleness = (typical_ink / pale_ink) ** PALE_GROWTH
        mask = Mask([picture], flying.centres, min(reach_all, 16 * layout.unit))
        return cls([*poses, flying], picture, mask, landed.colors, covering * paleness)

    def filling(self, time: float) -> list[Shape]:
        """The other samples, as time goes from 0 to 1."""
        if time <= 0:
            return []
        reach = self.mask.radius
        radii = self.covering * np.array(DISC_RADII) + SOFT_RIM
        radii = radii.clip(max=reach)
        radius = np.interp(time, [0, *DISC_TIMES, 1], [0, *radii, reach])
        return [Uncovered(self.mask, float(radius / reach))]


def draw(run: Run, layout: Layout) -> Scene:
    record = run.plotted.record
    if isinstance(record, Relaxation):  # the points land where it started, and settle from there
        swarm = Swarm.of(run, layout, record.states[0])
        settling = _settling(run, record, layout)
        landing = 1 - SETTLING
        picture = swarm.picture._replace(shapes=[settling.poses[-1]])
    else:
        swarm = Swarm.of(run, layout)
        landing = 1
        picture = swarm.picture
    flight = Flight(TIMES, swarm.poses)

    def play() -> Iterator[Frame]:
        for time in (np.linspace(0, 1, layout.frames)[:-1] / landing).tolist():
            if time < 1:
                filling = swarm.filling((time - FILLING) / (1 - FILLING))
                yield Frame(passing=[Particles(flight, time), *filling])
            else:
                moving = Particles(settling, time * landing, on_grid=False)
                yield Frame(passing=[picture._replace(shapes=[moving])])
        yield Frame([picture])

    counts = np.full(layout.frames, len(run.plotted.points))
    placement = Placement.of(run, run.plotted.points, counts, layout)
    return Scene(play, ColorUse(swarm.colors, shades=3, moving=True), [placement])


def _radii(run: Run, flying: Dots, covering: float, layout: Layout) -> list[Floats]:
    """At each pose. They suit the ink's area, so a bold icon has as much body as thin letters."""
    if layout.look.dot_size:
        return [flying.radii] * len(COVERS)
    view = layout.view(run.input)
    usual = covering * math.sqrt(layout.particles)  # if fewer fly to save bytes, they do not grow
    sizes = min(usual, LARGEST * layout.unit) * np.resize(SIZES, len(flying.radii))
    radii = [sizes * math.sqrt(cover) for cover in COVERS]

    # As they land, those at an edge shrink to fit, so that the outline is sharp.
    cells = (flying.centres - view.shift) / view.scale
    room = Detail(run.input, view).room(cells, math.ceil(radii[-1].max()))
    radii[-1] = np.minimum(radii[-1], room + ROOM_REACH * radii[-1])
    least = max(1.08, 1.15 * layout.unit**0.6)  # a smaller one would twinkle
    return [each.clip(min=least).astype(np.float32) for each in radii]


def _settling(run: Run, record: Relaxation, layout: Layout) -> Flight:
    """All the points, through the recorded states to their places, at the end of the film."""
    view = layout.view(run.input)
    start = 1 - SETTLING
    dots = make_dots(run, Playback.of(run), layout, view)
    poses = [dots._replace(centres=view(state)) for state in record.states]
    return Flight([start + 0.04, start + 0.6 * SETTLING, 1], [*poses, dots])


def _stops(run: Run, count: int) -> list[Points]:
    """Where the first `count` particles are at each of STOPS."""
    match run.plotted.record:
        case Ensemble(states):
            return [states[round(stop * (len(states) - 1)), :count] for stop in STOPS]
        case Relaxation(states):  # it starts on the ink, so its gathering is only the film's
            start = states[0, :count]
            noise = np.random.default_rng(0).normal(0, run.plot.side, (len(STOPS), *start.shape))
            return [start + each * width for each, width in zip(noise, SCATTER, strict=True)]
    # Only a user's own sampler gets this far.
    raise UsageError("--style swarm needs an ensemble's states, and the sampler gave none")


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
