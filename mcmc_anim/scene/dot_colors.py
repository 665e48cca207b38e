"""The colour of each sample. Whatever a sampler did, every sample can be seen."""

import numpy as np

from ..common.colors import VANISHING, Colors, pack, unpack, visibility
from ..target.artwork import Artwork
from .layout import Layout
from .playback import Playback

FAINTEST = 16  # the least `visibility` of any sample
PLAIN_STRENGTH = 150  # the least distance from the paper of dots that are all equally strong
HUES = pack(
    [
        *((232, 65, 66), (30, 125, 230), (245, 160, 20), (20, 165, 120)),
        *((150, 85, 220), (235, 90, 165), (15, 175, 205), (135, 175, 35)),
    ]
)


def dot_colors(played: Playback, artwork: Artwork, layout: Layout) -> Colors:
    color = layout.look.color
    if isinstance(color, tuple):
        return np.full(len(played.points), pack(color))
    if color == "chains":
        return HUES.take(played.chain, mode="wrap")
    # A sample on bare paper has no colour of its own, and takes the picture's commonest.
    own = np.where(played.colors == pack(artwork.paper), artwork.main_color, played.colors)
    colors, index = np.unique(own, return_inverse=True)
    if not layout.tonal:
        strongest = np.quantile(_distance(own[:: 1 + len(own) // 2000], artwork.paper), 0.9)
        colors = deepened(colors, artwork.paper, max(strongest, PLAIN_STRENGTH))
    colors = deepened(on_background(colors, artwork, layout), layout.paper, FAINTEST)
    return colors.take(index)


def on_background(colors: Colors, artwork: Artwork, layout: Layout) -> Colors:
    """Give ink that a new background would swallow the colour of the paper that it replaced."""
    if layout.paper == artwork.paper:
        return colors
    rgb = unpack(colors)[..., :3]
    now, before = visibility(rgb, layout.paper), visibility(rgb, artwork.paper)
    return np.where((now < VANISHING) & (before > 2 * VANISHING), pack(artwork.paper), colors)


def deepened(colors: Colors, paper: tuple[int, int, int], least: float) -> Colors:
    """Move colours straight away from the paper, until some channel is `least` levels from it."""
    offsets = np.subtract(unpack(colors)[..., :3], paper, dtype=np.float32)
    gain = (least / _distance(colors, paper).clip(min=1)).clip(min=1)
    return pack(np.rint(paper + gain[..., None] * offsets).clip(0, 255))


def head_colors(inks: Colors, layout: Layout) -> Colors:
    """Each sample's own chain colour, or one accent for all that stands out from ink and paper."""
    return inks if layout.look.color == "chains" else _accent(inks, layout)[None]


def _distance(colors: Colors, paper: tuple[int, int, int]) -> Colors:
    distance: Colors = np.abs(np.subtract(unpack(colors)[..., :3], paper, dtype=int)).max(axis=-1)
    return distance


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
