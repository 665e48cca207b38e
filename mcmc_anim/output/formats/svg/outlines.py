"""Flat artwork as filled outlines, which stay sharp at any size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats, Ints, Points, at, dilate, erode
from ....common.colors import Colors, unpack
from ....common.pieces import label

MOST_INKS, MOST_POINTS, MOST_EDGE_PIXELS = 16, 6000, 200_000
MOST_SPECKS = 8  # more mean that a line thinner than a pixel has broken up
SAME_INK, OTHER_INK = 4, 40  # differences in levels
OVERLAP = 3  # pixels by which an ink runs on under later ones, so that no seam shows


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
    layers, points, inks = [], 0, found[0]
    above = np.zeros_like(shares[0])  # the share of the opaque inks that are painted later
    for ink, own in zip(inks[:0:-1], shares[:0:-1], strict=True):
        cover, hidden = _extended(own, above)
        lines = contour_generator(z=cover, line_type="Separate").lines(127.5)
        if sum(len(line) < 10 for line in lines) > MOST_SPECKS:
            return None
        rings = [np.asarray(line) + 0.5 for line in lines if len(line) > 5]
        if rings:
            rings = _simplified(rings, hidden, tolerance)
            layers.append(Layer([ring - 2 for ring in rings], tuple(ink.tolist())))
        if (points := points + sum(map(len, rings))) > MOST_POINTS:
            return None
        above += own * (ink[0] >> 24 == 255)
    return layers[::-1] or None


def _levels(colors: Colors) -> Floats:
    """Turn (n, themes) colours into (n, 4 × themes) levels."""
    return unpack(np.ascontiguousarray(colors)).reshape(-1, 4 * colors.shape[1]).astype(np.float32)


def _inks(grids: Colors) -> tuple[Colors, Ints] | None:
    """The colours of flat areas in painting order from clear, and each pixel's ink or else -1."""
    across, down = grids[..., 1:] != grids[..., :-1], grids[:, 1:] != grids[:, :-1]
    changes, steps = across.any(axis=0), down.any(axis=0)
    rough = np.pad(changes[1:-1, 1:] | changes[1:-1, :-1] | steps[1:, 1:-1] | steps[:-1, 1:-1], 1)
    if rough.sum() > MOST_EDGE_PIXELS:
        return None
    starts = np.flatnonzero(np.pad(changes, ((0, 0), (1, 0)), constant_values=True))
    runs = grids.reshape(len(grids), -1)[:, starts].T
    keys = runs[:, 0].astype(np.uint64) << 32 | runs[:, -1]
    _, first, index = np.unique(keys, return_index=True, return_inverse=True)
    area = np.bincount(index, np.add.reduceat(~rough.ravel(), starts, dtype=np.int32))
    levels, ink, chosen = _levels(runs[first]), np.full(len(first), -1, np.int8), [0]
    ink[levels.max(axis=1) <= SAME_INK] = 0
    while (left := area * (ink < 0)).max() >= 6:
        difference = np.abs(levels - levels[left.argmax()]).max(axis=1)
        alike = (difference <= SAME_INK) & (ink < 0)
        # The shades of a gradient have areas of much the same size.
        if len(chosen) > MOST_INKS or area[alike & (difference > 1)].sum() > 40 + left.max() / 8:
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
    mixed = np.flatnonzero(owner < 0)
    shares = (owner == np.arange(len(inks), dtype=np.int8)[:, None, None]) * np.uint8(255)
    # Recolouring bends the mixtures of the second theme, so it only tells like inks apart.
    weights = np.repeat(np.array([1, 0.2], np.float32)[: len(grids)], 4)
    pixels, pure = _levels(grids.reshape(len(grids), -1)[:, mixed].T), _levels(inks)
    pixels, pure = pixels * weights, pure * weights
    far = np.array([OTHER_INK * (dilate(each, 2).take(mixed) == 0) for each in shares], np.float32)
    best, error, part = np.full((3, len(mixed)), np.inf, np.float32)
    pair = np.zeros((2, len(mixed)), np.intp)
    for a, b in zip(*np.triu_indices(len(inks), 1), strict=True):
        open_ = np.flatnonzero(far[a] + far[b] < best)
        offset, step = pixels[open_] - pure[a], pure[b] - pure[a]
        share = (offset @ step / (step @ step)).clip(0, 1)
        miss = np.linalg.norm(offset - share[:, None] * step, axis=1)
        cost = miss + far[a, open_] + far[b, open_]
        won = open_[better := cost < best[open_]]
        best[won], error[won], part[won] = cost[better], miss[better], share[better]
        pair[:, won] = [[a], [b]]
    flat, second = shares.reshape(len(inks), -1), np.rint(255 * part).astype(np.uint8)
    flat[pair[0], mixed], flat[pair[1], mixed] = 255 - second, second
    # An outline would lose ink that is nowhere near half a pixel's worth, as in a soft shadow.
    around = mixed + (np.arange(-1, 2)[:, None] * owner.shape[1] + np.arange(-1, 2)).reshape(9, 1)
    faults = error > OTHER_INK
    for ink, share in zip(pair, (1 - part, part), strict=True):
        lost = shares.take(ink * owner.size + around, mode="clip").max(axis=0) < 128
        faults |= lost & (share * np.linalg.norm(pure[pair[0]] - pure[pair[1]], axis=1) > 40)
    # Where three inks meet, a few pixels are no mixture of two.
    rows, columns = np.divmod(mixed[faults], owner.shape[1])
    crowded = np.bincount(rows // 16 * owner.shape[1] + columns // 16, minlength=1).max() > 11
    return None if crowded or faults.sum() > 8 + len(mixed) / 50 else shares


def _extended(own: Ints, above: Ints) -> tuple[Ints, Bools]:
    """An ink's cover when it runs on under the inks above, and where those hide its outline."""
    if not above.any():
        return own, above > 0
    covered, exposed = above > 127, dilate(own + above < 128)
    pieces = label(covered)
    enclosed = np.bincount(pieces[covered & exposed], minlength=pieces.max() + 1) == 0
    near = dilate(own > 127, OVERLAP) & ~exposed
    under = near | (own > 16) | covered & enclosed.take(pieces)
    return own + above * under, erode(covered)


def _simplified(rings: list[Points], hidden: Bools, tolerance: float) -> list[Points]:
    """Douglas-Peucker on all rings at once. Each comes with its first point repeated last."""
    # The point farthest from any other is a corner, if there are corners, and so a good start.
    turns = [np.square(ring - ring[0]).sum(axis=1).argmax() for ring in rings]
    rings = [np.vstack([ring[i:-1], ring[: i + 1]]) for ring, i in zip(rings, turns, strict=True)]
    points, ends = np.concatenate(rings), np.cumsum([len(ring) for ring in rings])
    z, allowed = points @ [1, 1j], np.where(at(hidden, points), 1, tolerance)
    keep = np.zeros(len(z), bool)
    keep[ends - 1] = keep[ends[:-1]] = keep[0] = True
    while keep.sum() <= 2 * MOST_POINTS:
        kept, side = np.flatnonzero(keep), keep.cumsum() - 1
        chord, offset = np.diff(z[kept], append=0)[side], z - z[kept][side]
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
    cut, long = np.zeros(len(chord), bool), np.flatnonzero(abs(chord) > 2.5)
    if len(long) > 2:
        following = np.searchsorted(long, np.arange(len(chord)))
        before, after = long[following - 1], long[following % len(long)]
        gap = abs(ring[kept[after]] - ring[kept[before + 1]])
        turn = abs(np.angle(chord[after] / chord[before]))
        cut = (abs(chord) <= 2.5) & (gap < 2.2) & (turn > 0.7) & (turn < 2.6)
    start, end = kept[:-1][~cut], kept[1:][~cut]
    trim = (end - start > 4).astype(np.intp)  # the ends of a side are rounded too
    low, high = start + trim, end - trim + 1
    sums, squares = (np.append(0, np.cumsum(ring**power)) for power in (1, 2))
    center = (sums[high] - sums[low]) / (high - low)
    normal = 1j * np.exp(0.5j * np.angle((squares[high] - squares[low]) / (high - low) - center**2))
    corner = (ring[start] + ring[np.roll(end, 1)]) / 2
    # Least squares, with a slight pull to the traced corner for sides that are nearly parallel.
    normals = np.stack([normal, np.roll(normal, 1)])
    gaps = ((np.stack([center, np.roll(center, 1)]) - corner) * normals.conj()).real
    pull, skew = (gaps * normals).sum(axis=0), (normals**2).sum(axis=0) / 2
    corner += (1.03 * pull - skew * pull.conj()) / (1.03**2 - abs(skew) ** 2)
    return np.column_stack([corner.real, corner.imag])
