"""One palette, chosen before the first frame. It is what makes the films quick and small."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from ..common.arrays import Floats, Ints, batches
from ..common.colors import Colors, mix, pack, unpack
from ..scene.timing.timeline import Timeline

UNCHANGED, BACKGROUND = 0, 1  # the first two entries; the first is clear
SIZE = 255  # so that one more than an entry fits in a byte
TOLERANCES = (5, 14, 28, 48)  # for each loss, the distance at which two inks count as one
# Lightness, two axes of hue, and alpha. Hue counts for much, or gray edges would turn green.
# Alpha counts for more, or a blend of two inks would turn translucent.
AXES = np.array([(1, 2, 0.5, 0), (3, -3, 0, 0), (1.5, 1.5, -3, 0), (0, 0, 0, 6)], np.float32) * 2
AXIS_SCALE = 7  # what one level of gray measures along those axes
SHADED_INKS = 22  # that have room kept for their shades
MOST_RESERVED = 3 * SIZE // 5  # entries, for those shades
INK_SAMPLE = 20_000  # about so many of a film's colours are looked at
COMMONEST = 200  # colours that are always candidates for an ink
RARER = 2000  # about so many of the others are too
SEARCH_BATCH = 2000  # colours whose nearest entries are sought at once
KEY_BITS = 22
PHOTO_COLORS = 3000
LEAST_ALPHA = 70  # that counts as solid. The smallest dot covers more than this of some pixel.


class Palette:
    """A few inks in several shades over the background, then more inks at full strength."""

    def __init__(self, timeline: Timeline, loss: float) -> None:
        self.fine = loss < 1  # whether its inks are close enough to be mixed with no visible grain
        use = timeline.scene.colors
        shades = _shade_count(timeline, loss)
        marks = np.array(list(dict.fromkeys(map(int, use.marks))), np.uint32)
        # Shades get the entries that the inks leave, and some even in a photo that leaves none.
        reserved = min((shades - 1) * SHADED_INKS, MOST_RESERVED)
        most = min(round(SIZE / 2**loss), SIZE - 2 - len(marks) - reserved)
        tolerance = float(np.interp(loss, range(4), TOLERANCES))
        inks = np.append(
            marks, choose_inks(use.inks[:: 1 + len(use.inks) // INK_SAMPLE], tolerance, most)
        )
        shaded = inks[: max(SIZE - 2 - len(inks), reserved) // max(shades - 1, 1), None]
        shares = np.arange(1, shades, dtype=np.uint32) * 256 // shades
        ramps = mix(timeline.layout.background, shaded, shares).ravel()
        fixed = np.array([0, timeline.layout.background], np.uint32)
        self.colors = np.concatenate([fixed, inks[: SIZE - 2 - len(ramps)], ramps])

        # A clear background is the clear entry. An opaque film uses that only for "unchanged".
        self.background = UNCHANGED if timeline.layout.transparent else BACKGROUND
        self._known = np.zeros(1 << KEY_BITS, np.uint8)  # for each key: its entry + 1, once met
        exact = np.arange(len(self.colors) - 1, self.background - 1, -1)  # the first entry wins
        self._known[_key(self.colors[exact])] = exact + 1
        self._nearest = nearest_among(self.colors[self.background :])

    def entries(self, colors: Colors) -> Ints:
        """The nearest entry to each colour. Colours with the same key share the search."""
        keys = _key(colors)
        known = self._known.take(keys)
        if known.all():
            return known - 1
        unknown = np.flatnonzero(known == 0)
        new, first = np.unique(keys.take(unknown), return_index=True)
        self._known[new] = self.background + self._nearest(colors.take(unknown[first])) + 1
        return self._known.take(keys) - 1

    def shown_alphas(self, colors: Colors) -> Ints:
        return colors >> 24

    def straight(self) -> Ints:
        """(entries, 4) levels, with alpha no longer multiplied in."""
        levels = unpack(self.colors).astype(float)
        levels[:, :3] *= 255 / levels[:, 3:].clip(min=1)
        levels[UNCHANGED, :3] = levels[BACKGROUND, :3]  # for viewers that show it all the same
        return levels.round().clip(max=255).astype(np.uint8)


class SolidPalette(Palette):
    """For a format whose pixels are clear or solid. Edges keep the ink's colour, with no halo."""

    def __init__(self, timeline: Timeline, loss: float) -> None:
        super().__init__(timeline, loss)
        solid = self.colors >> 24 == 255
        nearest = nearest_among(self.colors[solid])
        self._solid = np.flatnonzero(solid).astype(np.uint8)[nearest(pack(self.straight()[:, :3]))]

    def entries(self, colors: Colors) -> Ints:
        solid = self._solid.take(super().entries(colors))
        return np.where(self.shown_alphas(colors), solid, UNCHANGED)

    def shown_alphas(self, colors: Colors) -> Ints:
        return colors >> 24 >= LEAST_ALPHA


def nearest_among(choices: Colors) -> Callable[[Colors], Ints]:
    """A search for the index of the choice that is nearest to each colour."""
    vectors = _as_vectors(choices)
    squares = (vectors**2).sum(axis=1)
    doubled = 2 * vectors.T

    def nearest(colors: Colors) -> Ints:
        found = np.empty(len(colors), np.intp)
        for batch in batches(len(colors), SEARCH_BATCH):
            # |choice − colour|², less |colour|², which is the same for every choice.
            found[batch] = (squares - _as_vectors(colors[batch]) @ doubled).argmin(axis=1)
        return found

    return nearest


def _shade_count(timeline: Timeline, loss: float) -> int:
    """Each step of loss takes a quarter of the shades. Only the last may leave edges hard."""
    shades = max(timeline.scene.colors.shades, 4 if timeline.layout.transparent else 0)
    return max(round(shades - loss * shades / 4), 2 if loss < 3 else 1)


def _key(colors: Colors) -> Ints:
    """The top six bits of red, green and blue, and the top four of alpha."""
    red = colors >> 2 & 63
    green = colors >> 10 & 63
    blue = colors >> 18 & 63
    alpha = colors >> 28
    keys: Ints = red << 16 | green << 10 | blue << 4 | alpha
    return keys


def _as_vectors(colors: Colors) -> Floats:
    return np.asarray(unpack(colors) @ AXES.T, float)


def choose_inks(inks: Colors, tolerance: float, most: int) -> Colors:
    """Choose inks greedily, the commonest first, until every ink has a chosen one close by."""
    distinct, counts = np.unique(inks, return_counts=True)
    keep = np.argsort(-counts, kind="stable")
    keep = np.append(keep[:COMMONEST], keep[COMMONEST :: 1 + len(keep) // RARER])
    axes = np.ascontiguousarray(_as_vectors(distinct[keep]).T / AXIS_SCALE, np.float32)
    weights = np.sqrt(counts[keep])
    gaps = np.full(len(keep), 1e6, np.float32)
    chosen: list[np.intp] = []
    while len(chosen) < most and gaps.max() > tolerance**2:
        best = np.where(gaps > tolerance**2, gaps * weights, 0).argmax()
        chosen.append(best)
        gap = np.square(axes - axes[:, best, None]).sum(axis=0)
        np.minimum(gaps, gap, out=gaps)
    is_photo = len(distinct) >= PHOTO_COLORS and distinct.min() >> 24 == 255
    if len(chosen) < most or not is_photo:
        palette: Colors = distinct[keep[chosen]]
        return palette
    # No choice is close to all of a photo's colours, and the means of clusters are closer.
    photo = Image.fromarray(unpack(inks)[None, :, :3].copy())
    means = photo.quantize(most, Image.Quantize.MAXCOVERAGE, kmeans=len(inks) // 20).getpalette()
    return pack(np.reshape(means or [], (-1, 3))[:most])
