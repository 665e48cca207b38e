"""The size and colour of each sample's dot, and the colours of everything else."""

import math

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points, at, dilate, erode
from ..common.colors import VANISHING, Colors, pack, unpack, visibility
from ..sampling.run import Run
from ..target.artwork import Artwork
from .layout import Layout, View
from .playback import Playback
from .shapes import Dots

OVERLAP = 2.3  # dots over a typical point of ink: they leave exp(−2.3), a tenth, uncovered
MOST_GROWTH = 3
RIM_SHARE = 0.68  # of its size, that a dot on the very edge of a shape keeps

HUES = pack(
    [
        *((232, 65, 66), (30, 125, 230), (245, 160, 20), (20, 165, 120)),
        *((150, 85, 220), (235, 90, 165), (15, 175, 205), (135, 175, 35)),
    ]
)


def make_dots(run: Run, played: Playback, layout: Layout, view: View) -> Dots:
    photo = photo_edge(run, layout, view) is not None
    radii = dot_radii(run, played.points, layout, view, layout.tonal, photo)
    return Dots.of(view(played.points), radii, dot_colors(run, played, layout))


def photo_edge(run: Run, layout: Layout, view: View) -> Ints | None:
    """The corners of a picture that is painted as a photo: inked all over, and much of it rough."""
    inside = run.target.pmf > 0
    if (
        layout.tonal
        and inside.mean() > 0.85
        and (inside & (_roughness(run.artwork) > 2)).mean() > 0.4
    ):
        corners: Ints = np.rint(view(run.target.corners)).astype(int)
        return corners
    return None


def _roughness(artwork: Artwork) -> Ints:
    roughness: Ints = dilate(artwork.gray) - erode(artwork.gray)
    return roughness


def dot_colors(run: Run, played: Playback, layout: Layout) -> Colors:
    color = layout.look.color
    if isinstance(color, tuple):
        return np.full(len(played.points), pack(color))
    if color == "chains":
        return HUES.take(played.chain, mode="wrap")
    return showing(played.colors, run.artwork, layout)


def showing(colors: Colors, artwork: Artwork, layout: Layout) -> Colors:
    """Give ink that a new background would swallow the colour of the paper that it replaced."""
    if layout.paper == artwork.paper:
        return colors
    rgb = unpack(colors)[..., :3]
    now, before = visibility(rgb, layout.paper), visibility(rgb, artwork.paper)
    return np.where((now < VANISHING) & (before > 2 * VANISHING), pack(artwork.paper), colors)


def dot_radii(
    run: Run, points: Points, layout: Layout, view: View, tonal: bool, photo: bool = False
) -> Floats:
    """Size dots so that they just cover the ink, and keep its edges sharp.

    Dots that are not `tonal` show lightness only by their number, and must all stay alike.
    """
    target, look = run.target, layout.look
    if look.dot_size:
        return np.full(len(points), look.dot_size / 2, np.float32)
    plateau, typical = plateaus(run)
    base = view.scale * math.sqrt(OVERLAP / (math.pi * len(points) * typical))
    base = min(base, max(layout.width, layout.height) / 50)
    radii = np.full(len(points), base, np.float32)
    if tonal:
        # A pale dot in a sparse place would count its lightness twice.
        probability = at(plateau, points)
        sparseness = typical / np.where(probability > 0, probability, typical)
        radii *= np.sqrt(sparseness).clip(0.7, MOST_GROWTH)
    rim, inside = RIM_SHARE * np.sqrt(radii * base), target.pmf > 0
    if photo:  # only highlights that few samples will reach need sparing
        inside = dilate(plateau > typical / 12, 2)
    if photo or layout.solid:
        radii = np.minimum(
            radii * underpainting(len(points)), max(layout.width, layout.height) / 12
        )
    else:
        inside &= _roughness(run.artwork) < 64  # where two inks meet is an edge too
    # A photo is cut off at its border, so dots need not shrink there.
    inside = np.pad(inside, 1, constant_values=photo)
    room = view.scale * at(_room(inside, math.ceil(radii.max() / view.scale)), points + 1)
    fitted: Floats = np.minimum(radii, room + rim).clip(min=0.55)
    return fitted


def underpainting(count: int) -> Floats:
    """Factors on the size of successive marks, for pictures whose tones a gap would spoil.

    As a painter does, start broad and put the detail on top.
    """
    return 0.62 * np.linspace(0.01, 1.01, count, dtype=np.float32) ** -0.72


def plateaus(run: Run) -> tuple[Floats, float]:
    """The pmf with its anti-aliased edges raised to the ink beside them, and its typical value."""
    plateau = dilate(run.target.pmf.astype(np.float32))
    seen = np.sort(at(plateau, run.trace.points[:: 1 + len(run.trace.points) // 2000]))
    return plateau, float(seen[len(seen) // 2] or plateau.max())


def _room(inside: Bools, most: int) -> Floats:
    """How many cells lie between each cell and the outside, up to `most`."""
    room = np.zeros(inside.shape, np.uint8)
    for _ in range(min(most, 48)):
        room += inside
        inside = erode(inside)
    return room.astype(np.float32)


def head_colors(inks: Colors, layout: Layout) -> Colors:
    """Each sample's own chain colour, or one accent for all that stands out from ink and paper."""
    return inks if layout.look.color == "chains" else _accent(inks, layout)[None]


def _accent(inks: Colors, layout: Layout) -> Colors:
    rgb = unpack(inks[:: 1 + len(inks) // 200])[:, :3]
    choices = unpack(HUES[:3])[:, :3]
    scores = [
        min(visibility(choice, layout.paper), 100) * visibility(rgb, choice).clip(max=100).mean()
        for choice in choices
    ]
    # The first hue, unless it is clearly worse than the best.
    return np.asarray(
        HUES[next(i for i, score in enumerate(scores) if score >= 0.85 * max(scores))]
    )
