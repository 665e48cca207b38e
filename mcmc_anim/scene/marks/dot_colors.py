"""The colour of each sample. Whatever a sampler did, every sample can be seen."""

import numpy as np

from ...common.arrays import Bools, Points
from ...common.colors import Colors, from_image, pack, unpack
from ...targets.artwork import PALE, Artwork
from ..space.layout import Layout
from ..timing.playback import Playback

FAINTEST = 13  # levels: the least distance of any sample from the paper
PLAIN_STRENGTH = 150  # the least distance from the paper of dots that are all equally strong
ACCENT_STRENGTH = 90  # likewise, of heads and sparks
VIVID = pack([(255, 84, 54), (0, 150, 255), (255, 184, 0)])  # where the text's colour would hide
STANDS_OUT = 190  # levels from the ink and from the paper
NEARLY = 0.95
HUES = pack(
    [
        *((232, 65, 66), (30, 125, 230), (245, 160, 20), (20, 165, 120)),
        *((150, 85, 220), (235, 90, 165), (15, 175, 205), (135, 175, 35)),
    ]
)


def dot_colors(played: Playback, artwork: Artwork, layout: Layout) -> Colors:
    color = layout.look.color
    if isinstance(color, tuple):
        return np.full(len(played.points), layout.readable(pack(color)))
    if color == "chains":
        return HUES.take(played.chain, mode="wrap")
    sampled = played.colors
    if (version := layout.version_of(artwork)) is not artwork:
        artwork = version
        sampled = artwork.color_at(played.points)
    # Where a cut-out is sampled for being solid, the paper's or the page's colour is meant.
    fill = artwork.fill_at(played.points)
    solid = fill > artwork.fill / 2
    # A sample on bare paper has no colour of its own, and takes the picture's commonest.
    on_paper = (sampled == pack(artwork.paper)) & (fill == 0)
    own = np.where(on_paper, artwork.main_color, sampled)
    if not layout.tonal:
        strengths = np.sort(_distance(own[:: 1 + len(own) // 2000], artwork.paper))
        strength = max(strengths[len(strengths) * 9 // 10], PLAIN_STRENGTH)
        pale_part = solid & (_distance(own, artwork.paper) < PALE)
        own = np.where(pale_part, own, deepened(own, artwork.paper, strength))
    colors = layout.on_page(artwork).ink(own, played.points)
    # Other ink may have the page's colour, as dark eyes do. It still shows a little.
    nudged = np.where(colors == pack(layout.paper), layout.tint(8), colors)
    return np.where(solid, colors, deepened(nudged, layout.paper, FAINTEST))


def deepened(colors: Colors, paper: tuple[int, int, int], least: float) -> Colors:
    """Move colours straight away from the paper, until some channel is `least` levels from it."""
    distances = _distance(colors, paper)
    weak = np.flatnonzero(distances < least)
    deep = colors.copy()
    offsets = np.subtract(unpack(colors[weak])[:, :3], paper, dtype=np.float32)
    gain = least / distances[weak, None].clip(min=1)
    deep[weak] = pack(np.rint(paper + gain * offsets).clip(0, 255))
    return deep


def on_fringe(artwork: Artwork, points: Points) -> Bools:
    """Whether each point is more paper than ink, though it takes the colour of the ink nearby."""
    strength = _distance(artwork.color_at(points), artwork.paper)
    shown = _distance(artwork.at(from_image(artwork.image), points), artwork.paper)
    fringe: Bools = shown < strength // 2
    return fringe


def accent_colors(inks: Colors, layout: Layout) -> Colors:
    """For each sample, the colour of a head or a spark on it."""
    if isinstance(layout.look.accent, tuple):
        return np.full(len(inks), pack(layout.look.accent))
    return deepened(inks, layout.paper, ACCENT_STRENGTH)


def stands_out(layout: Layout) -> bool:
    """Whether heads may take a colour that the ink lacks: not if theirs was asked for."""
    return not isinstance(layout.look.accent, tuple) and layout.look.color != "chains"


def standout_colors(inks: Colors, layout: Layout) -> Colors:
    """Like `accent_colors`, for marks that must be seen over solid ink as well as on paper."""
    if not stands_out(layout):
        return accent_colors(inks, layout)
    choices = np.array([layout.text_color, *map(layout.readable, VIVID)], np.uint32)
    under = unpack(inks[:: 1 + len(inks) // 500])[:, :3].astype(float)
    apart = np.linalg.norm(unpack(choices)[:, None, :3] - under, axis=-1)
    from_paper = np.linalg.norm(np.subtract(unpack(choices)[:, :3], layout.paper), axis=-1)
    # Among those that stand out well enough, the first wins.
    scores = np.minimum(apart, from_paper[:, None]).clip(max=STANDS_OUT).mean(axis=1)
    return np.full(len(inks), choices[np.argmax(scores >= NEARLY * scores.max())])


def _distance(colors: Colors, paper: tuple[int, int, int]) -> Colors:
    red, green, blue = (np.abs(unpack(colors)[:, k] - np.int16(paper[k])) for k in range(3))
    distance: Colors = np.maximum(np.maximum(red, green), blue)
    return distance
