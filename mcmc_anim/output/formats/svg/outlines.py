"""Flat artwork as filled outlines, which stay sharp at any size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats, Ints, Points, at, dilate, erode
from ....common.colors import Colors, unpack
from ....common.pieces import label

MOST_INKS = 16
MOST_POINTS = 6000
MOST_EDGE_PIXELS = 200_000
MOST_SPECKS = 8  # more mean that a line thinner than a pixel has broken up
SAME_INK = 4  # levels within which two colours are one ink
OTHER_INK = 40  # levels from which they are plainly two
OVERLAP = 3  # pixels by which an ink runs on under later ones, so that no seam shows
SPECK = 10  # points, below which a ring is a speck
LEAST_RING = 6  # points
LEAST_AREA = 6  # pixels of flat colour that make an ink
STRAY_SHADES = 40  # pixels that may differ a little from any ink
STRAY_SHADE_SHARE = 1 / 8  # and this share of its area more
DARK_WEIGHT = 0.2  # of the second theme in a mixture, which its recolouring bends
FAINT = 16  # of 255: an ink's share of a pixel that is worth running on from
MOST_INLAND_MIXTURES = 200  # pixels that are no ink, and lie far from any
FAULT_BLOCK = 16  # pixels along a square in which unexplained ones are counted
MOST_FAULTS_IN_A_BLOCK = 11
FEW_FAULTS = 8  # unexplained pixels that any picture may have
FAULT_SHARE = 1 / 50  # and this share of its mixed pixels more
SHORT_SIDE = 2.5  # pixels, up to which a side may be a cut corner
WIDEST_CUT = 2.2  # pixels between the long sides of such a corner
LEAST_TURN, MOST_TURN = 0.7, 2.6  # radians at such a corner
CORNER_PULL = 0.03  # the weight of a traced corner, beside 1 for its two sides


class Layer(NamedTuple):
    rings: list[Points]  # closed polygons in the picture's pixels, filled by the even-odd rule
    colors: tuple[int, ...]  # premultiplied, for each theme


def outlines(pictures: Sequence[Colors], tolerance: float) -> list[Layer] | None:
    """Layers to paint in order, within `tolerance` pixels; None if the picture is not flat inks.

    The pictures are one artwork in each theme's colours, and have the same opacities.
    """
    from contourpy import contour_generator

    grids = np.pad(pictures, ((0, 0), (2, 2), (2, 2)))
    if (found := _inks(grids)) is None or (shares := _shares(grids, *found)) is None:
        return None
    layers = []
    points = 0
    inks = found[0]
    above = np.zeros_like(shares[0])  # the share of the opaque inks that are painted later
    for ink, own in zip(inks[:0:-1], shares[:0:-1], strict=True):
        cover, hidden = _extended(own, above)
        lines = contour_generator(z=cover, line_type="Separate").lines(127.5)
        if sum(len(line) < SPECK for line in lines) > MOST_SPECKS:
            return None
        rings = [np.asarray(line) + 0.5 for line in lines if len(line) >= LEAST_RING]
        if rings:
            rings = _simplified(rings, hidden, tolerance)
            layers.append(Layer([ring - 2 for ring in rings], tuple(ink.tolist())))
        if (points := points + sum(map(len, rings))) > MOST_POINTS:
            return None
        if ink[0] >> 24 == 255:
            above += own
    return layers[::-1] or None


def _levels(colors: Colors) -> Floats:
    """Turn (n, themes) colours into (n, 4 × themes) levels."""
    return unpack(np.ascontiguousarray(colors)).reshape(-1, 4 * colors.shape[1]).astype(np.float32)


def _inks(grids: Colors) -> tuple[Colors, Ints] | None:
    """The colours of flat areas in painting order from clear, and each pixel's ink or else -1."""
    across = grids[..., 1:] != grids[..., :-1]
    down = grids[:, 1:] != grids[:, :-1]
    changes = across.any(axis=0)
    steps = down.any(axis=0)
    rough = np.pad(changes[1:-1, 1:] | changes[1:-1, :-1] | steps[1:, 1:-1] | steps[:-1, 1:-1], 1)
    if rough.sum() > MOST_EDGE_PIXELS:
        return None
    starts = np.flatnonzero(np.pad(changes, ((0, 0), (1, 0)), constant_values=True))
    runs = grids.reshape(len(grids), -1)[:, starts].T
    keys = runs[:, 0].astype(np.uint64) << 32 | runs[:, -1]
    _, first, index = np.unique(keys, return_index=True, return_inverse=True)
    area = np.bincount(index, np.add.reduceat(~rough.ravel(), starts, dtype=np.int32))
    levels = _levels(runs[first])
    ink = np.full(len(first), -1, np.int8)
    chosen = [0]
    ink[levels.max(axis=1) <= SAME_INK] = 0
    while (left := np.where(ink < 0, area, 0)).max() >= LEAST_AREA:
        difference = np.abs(levels - levels[left.argmax()]).max(axis=1)
        alike = (difference <= SAME_INK) & (ink < 0)
        # The shades of a gradient have areas of much the same size.
        shades = area[alike & (difference > 1)].sum()
        if len(chosen) > MOST_INKS or shades > STRAY_SHADES + STRAY_SHADE_SHARE * left.max():
            return None
        ink[alike] = len(chosen)
        chosen.append(int(left.argmax()))
    order = np.argsort(levels[chosen, 3] == 255, kind="stable")  # translucent inks go below
    ink = np.append(order.argsort(), -1).astype(np.int8)[ink]
    owner = np.repeat(ink[index], np.diff(starts, append=rough.size)).reshape(rough.shape)
    # Anti-aliasing can hit another ink's colour by chance, so one pixel alone proves nothing.
    owner[1:-1][(owner[1:-1] != owner[2:]) & (owner[1:-1] != owner[:-2])] = -1
    owner[:, 1:-1][(owner[:, 1:-1] != owner[:, 2:]) & (owner[:, 1:-1] != owner[:, :-2])] = -1
    return (runs[first[chosen]][order], owner) if len(chosen) > 1 else None


def _shares(grids: Colors, inks: Colors, owner: Ints) -> Ints | None:
    """Each ink's share of each pixel, out of 255; None unless all mixtures lie along edges."""
    if np.count_nonzero(erode(owner < 0, 2)) > MOST_INLAND_MIXTURES:  # as in a steep gradient
        return None
    mixed = np.flatnonzero(owner < 0)
    owned = owner == np.arange(len(inks), dtype=np.int8)[:, None, None]
    shares = np.where(owned, np.uint8(255), np.uint8(0))
    weights = np.repeat(np.array([1, DARK_WEIGHT], np.float32)[: len(grids)], 4)
    pixels = _levels(grids.reshape(len(grids), -1)[:, mixed].T) * weights
    pure = _levels(inks) * weights
    nearby = np.array([dilate(each, 2).take(mixed) > 0 for each in shares])
    far = np.where(nearby, np.float32(0), np.float32(OTHER_INK))  # the cost of an absent ink
    best, error, part = np.full((3, len(mixed)), np.inf, np.float32)
    pair = np.zeros((2, len(mixed)), np.intp)
    for a, b in zip(*np.triu_indices(len(inks), 1), strict=True):
        open_ = np.flatnonzero(far[a] + far[b] < best)
        offset = pixels[open_] - pure[a]
        step = pure[b] - pure[a]
        share = (offset @ step / (step @ step)).clip(0, 1)
        miss = np.linalg.norm(offset - share[:, None] * step, axis=1)
        cost = miss + far[a, open_] + far[b, open_]
        better = cost < best[open_]
        won = open_[better]
        best[won] = cost[better]
        error[won] = miss[better]
        part[won] = share[better]
        pair[:, won] = [[a], [b]]
    flat = shares.reshape(len(inks), -1)
    second = np.rint(255 * part).astype(np.uint8)
    flat[pair[0], mixed] = 255 - second
    flat[pair[1], mixed] = second
    # An outline would lose ink that is nowhere near half a pixel's worth, as in a soft shadow.
    around = mixed + (np.arange(-1, 2)[:, None] * owner.shape[1] + np.arange(-1, 2)).reshape(9, 1)
    faults = error > OTHER_INK
    for ink, share in zip(pair, (1 - part, part), strict=True):
        lost = shares.take(ink * owner.size + around, mode="clip").max(axis=0) < 128
        faults |= lost & (share * np.linalg.norm(pure[pair[0]] - pure[pair[1]], axis=1) > OTHER_INK)
    # Where three inks meet, a few pixels are no mixture of two.
    rows, columns = np.divmod(mixed[faults], owner.shape[1])
    blocks = rows // FAULT_BLOCK * owner.shape[1] + columns // FAULT_BLOCK
    crowded = np.bincount(blocks, minlength=1).max() > MOST_FAULTS_IN_A_BLOCK
    return None if crowded or faults.sum() > FEW_FAULTS + FAULT_SHARE * len(mixed) else shares


def _extended(own: Ints, above: Ints) -> tuple[Ints, Bools]:
    """An ink's cover when it runs on under the inks above, and where those hide its outline."""
    if not above.any():
        return own, above > 0
    covered = above > 127
    exposed = dilate(own + above < 128)
    pieces = label(covered)
    enclosed = np.bincount(pieces[covered & exposed], minlength=pieces.max() + 1) == 0
    near = dilate(own > 127, OVERLAP) & ~exposed
    under = near | (own > FAINT) | covered & enclosed.take(pieces)
    return np.where(under, own + above, own), erode(covered)


def _simplified(rings: list[Points], hidden: Bools, tolerance: float) -> list[Points]:
    """Douglas-Peucker on all rings at once. Each comes with its first point repeated last."""
    # The point farthest from any other is a corner, if there are corners, and so a good start.
    turns = [np.square(ring - ring[0]).sum(axis=1).argmax() for ring in rings]
    rings = [np.vstack([ring[i:-1], ring[: i + 1]]) for ring, i in zip(rings, turns, strict=True)]
    points = np.concatenate(rings)
    ends = np.cumsum([len(ring) for ring in rings])
    z = points @ [1, 1j]
    allowed = np.where(at(hidden, points), 1, tolerance)
    keep = np.zeros(len(z), bool)
    keep[ends - 1] = keep[ends[:-1]] = keep[0] = True
    while keep.sum() <= 2 * MOST_POINTS:
        kept = np.flatnonzero(keep)
        side = keep.cumsum() - 1
        chord = np.diff(z[kept], append=0)[side]
        offset = z - z[kept][side]
        along = ((offset * chord.conj()).real / (np.abs(chord) ** 2 + 1e-12)).clip(0, 1)
        excess = np.abs(offset - along * chord) / allowed
        worst = np.flatnonzero((excess > 1) & (excess == np.maximum.reduceat(excess, kept)[side]))
        if not len(worst):
            break
        keep[worst[np.unique(side[worst], return_index=True)[1]]] = True
    parts = zip(np.split(z, ends[:-1]), np.split(keep, ends[:-1]), strict=True)
    return [_sharpened(ring, np.flatnonzero(keep)) for ring, keep in parts]


def _sharpened(ring: Floats, kept: Ints) -> Points:
    """Fit a line to each side of a ring of complex points, and put corners where these meet."""
    if len(kept) < 5:  # too small or thin for its sides to be fitted
        return np.column_stack([ring.real, ring.imag])[:-1]
    chord = np.diff(ring[kept])
    # Pixels cut a corner off, which leaves a short side or two between long ones.
    cut = np.zeros(len(chord), bool)
    long = np.flatnonzero(abs(chord) > SHORT_SIDE)
    if len(long) > 2:
        following = np.searchsorted(long, np.arange(len(chord)))
        before = long[following - 1]
        after = long[following % len(long)]
        gap = abs(ring[kept[after]] - ring[kept[before + 1]])
        turn = abs(np.angle(chord[after] / chord[before]))
        is_corner = (gap < WIDEST_CUT) & (turn > LEAST_TURN) & (turn < MOST_TURN)
        cut = (abs(chord) <= SHORT_SIDE) & is_corner
    start = kept[:-1][~cut]
    end = kept[1:][~cut]
    trim = np.where(end - start > 4, 1, 0)  # the ends of a side are rounded too
    low = start + trim
    high = end - trim + 1
    sums, squares = (np.append(0, np.cumsum(ring**power)) for power in (1, 2))
    center = (sums[high] - sums[low]) / (high - low)
    normal = 1j * np.exp(0.5j * np.angle((squares[high] - squares[low]) / (high - low) - center**2))
    corner = (ring[start] + ring[np.roll(end, 1)]) / 2
    # Least squares, with a slight pull to the traced corner for sides that are nearly parallel.
    normals = np.stack([normal, np.roll(normal, 1)])
    gaps = ((np.stack([center, np.roll(center, 1)]) - corner) * normals.conj()).real
    pull = (gaps * normals).sum(axis=0)
    skew = (normals**2).sum(axis=0) / 2
    weight = 1 + CORNER_PULL
    corner += (weight * pull - skew * pull.conj()) / (weight**2 - abs(skew) ** 2)
    return np.column_stack([corner.real, corner.imag])
