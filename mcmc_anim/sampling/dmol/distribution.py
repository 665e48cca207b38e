"""The distribution: probabilities, their gradients, and sampling. docs/dmol.md has the formulas.

A pixel is five whole numbers: x, y, red, green and blue. Each component of the mixture is a
product of five discretized logistics.
"""

import math
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, batches

X, Y, RED, GREEN, BLUE = range(5)
TAIL = 25  # scales from the mean; beyond it `bins` stays at σ(−25), where float32 is still quick
GATE_SHARPNESS = 8  # inks meet at an edge, where the tails of two parts would overlap
TINY = 1e-12  # stands in for zero under a logarithm or a division
LEAST_UNIFORM = 1e-30  # which float32 still holds
MOST_BEHIND = 50  # nats behind the best score; a weight so small is as good as none
DRAWS_AT_ONCE = 16_384
WEIGHTS_AT_ONCE = 1_000_000  # of a soft choice, in which each draw weighs every component


class Mixture(NamedTuple):
    logits: Floats  # (components,)
    means: Floats  # (components, 5)
    log_scales: Floats  # (components, 5)
    coupling: Floats  # (components, 3): green on red, blue on red, blue on green

    def select(self, components: Ints) -> Mixture:
        return Mixture(*(each.take(components, axis=0) for each in self))


class Parts(NamedTuple):
    """A component that straddles inks has two parts, which draw its colours but no positions."""

    table: Mixture  # the components, and then the pairs of parts
    first: Ints  # (components,) the row of each one's first part, or 0 if it has none


def log_sum_exp(values: Floats) -> Floats:
    peak = values.max(axis=-1)
    total: Floats = peak + np.log(np.exp(values - peak[..., None]).sum(axis=-1))
    return total


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def _edges(value: Floats, mean: Floats, scale: Floats, top: Ints | int) -> tuple[Floats, Floats]:
    """A bin's edges, in scales from the mean. The bins at 0 and at `top` are open-ended."""
    lower = np.where(value > 0, value - 0.5, -np.inf)
    upper = np.where(value < top, value + 0.5, np.inf)
    return (lower - mean) / scale, (upper - mean) / scale


def log_bin_probability(value: Floats, mean: Floats, scale: Floats, top: Ints | int) -> Floats:
    """log(σ(b) − σ(a)) for the bin with edges a and b.

    The difference equals σ(b) σ(−a) (1 − exp(a − b)), which does not cancel in the tails.
    """
    a, b = _edges(value, mean, scale, top)
    log: Floats = np.log(-np.expm1(a - b)) - np.logaddexp(0, -b) - np.logaddexp(0, a)
    return log


def bins(value: Floats, mean: Floats, scale: Floats, top: int) -> tuple[Floats, Floats, Floats]:
    """The same probability P for training, with ∂log P / ∂mean and ∂log P / ∂log scale."""
    a, b = (edge.clip(-TAIL, TAIL) for edge in _edges(value, mean, scale, top))
    above_a = 1 / (1 + np.exp(a))
    below_b = 1 / (1 + np.exp(-b))
    inner = (value > 0) & (value < top)
    gap = -np.expm1(-1 / scale)  # 1 − exp(a − b); it is 1 for an open-ended bin
    by_mean = (below_b - above_a) / scale
    by_gap = np.where(inner, (1 - gap) / (gap * scale), 0)
    by_log_scale = a * (1 - above_a) - b * (1 - below_b) - by_gap
    return above_a * below_b * np.where(inner, gap, 1), by_mean, by_log_scale


def color_shift(coupling: Floats, rgb: Floats) -> Floats:
    """How far red moves green's mean, and red and green move blue's: (..., 3)."""
    green = coupling[..., 0] * rgb[..., 0]
    blue = coupling[..., 1] * rgb[..., 0] + coupling[..., 2] * rgb[..., 1]
    return np.stack([np.zeros_like(green), green, blue], axis=-1)


def gumbel(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    """−log(−log u), with u uniform."""
    noise: Floats = -np.log(-np.log(rng.random(shape, np.float32).clip(min=LEAST_UNIFORM)))
    return noise


def gumbel_max(logits: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Draw components exactly, as argmax(logits + Gumbel noise).

    The maximum within a group is itself Gumbel, around the group's log-sum-exp. So choosing a
    group and then a member needs noise for 2√K components, not for K.
    """
    size = math.isqrt(len(logits) - 1) + 1
    logits = logits.astype(np.float32)
    groups = np.pad(logits, (0, -len(logits) % size), constant_values=-np.inf).reshape(-1, size)
    group = (log_sum_exp(groups) + gumbel((count, len(groups)), rng)).argmax(axis=1)
    chosen: Ints = group * size + (groups[group] + gumbel((count, size), rng)).argmax(axis=1)
    return chosen


def gumbel_softmax(logits: Floats, noise: Floats, tau: float) -> Floats:
    """A soft choice of component, which tends to argmax(logits + noise) as τ falls to 0."""
    scores = logits.astype(np.float32) + noise
    behind = (scores.max(axis=-1, keepdims=True) - scores) / max(tau, TINY)
    return softmax(-behind.clip(max=MOST_BEHIND))


def draw_bins(mean: Floats, scale: Floats, top: Ints | int, rng: np.random.Generator) -> Floats:
    """Invert the logistic CDF, round to a bin, and let the edge bins take the tails."""
    return _quantile(np.asarray(rng.random(mean.shape)), mean, scale).clip(0, top)


def draw_bins_between(
    mean: Floats, scale: Floats, low: Floats, high: Floats, rng: np.random.Generator
) -> Floats:
    """Draw a level given that it is from `low` to `high`, as redrawing until it is would."""
    edges = _edges(low, mean, scale, 255)[0], _edges(high, mean, scale, 255)[1]
    first, last = (1 + np.tanh(np.array(edges) / 2)) / 2  # σ, with no overflow
    u = first + (last - first) * rng.random(mean.shape)
    return _quantile(u, mean, scale).clip(low.clip(min=0), high.clip(max=255))


def _quantile(u: Floats, mean: Floats, scale: Floats) -> Floats:
    u = u.clip(TINY, 1 - TINY)
    values: Floats = np.rint(mean + scale * np.log(u / (1 - u)))
    return values


def draw_colors(
    rows: Mixture, rng: np.random.Generator, bounds: tuple[Floats, Floats] | None = None
) -> Floats:
    """Draw a colour from each component, between the (components, 3) bounds if there are any."""
    rgb = np.zeros((len(rows.means), 3))
    for channel in range(3):  # in order: each depends on those before it
        mean = rows.means[:, RED + channel]
        if channel:
            mean = mean + color_shift(rows.coupling, rgb)[:, channel]
        scale = np.exp(rows.log_scales[:, RED + channel])
        if bounds:
            low, high = (each[:, channel] for each in bounds)
            rgb[:, channel] = draw_bins_between(mean, scale, low, high, rng)
        else:
            rgb[:, channel] = draw_bins(mean, scale, 255, rng)
    return rgb


def draw_pixels(
    model: Mixture,
    shape: tuple[int, ...],
    count: int,
    rng: np.random.Generator,
    temperature: float = 1,
    tau: float = 0,
    parts: Parts | None = None,
) -> tuple[Ints, Ints, Ints]:
    """Return (count, 2) positions, (count, 3) colours, and the component or part of each colour."""
    table = np.hstack([model.means, model.log_scales, model.coupling])
    pixels = np.empty((count, 5), np.int16)
    tops = last_cell(shape)
    sources = np.zeros(count, np.int32)
    log_temperature = math.log(max(temperature, TINY))
    for batch in batches(count, WEIGHTS_AT_ONCE // len(table) if tau else DRAWS_AT_ONCE):
        size = batch.stop - batch.start
        if tau:
            weights = gumbel_softmax(model.logits, gumbel((size, len(table)), rng), tau)
            rows = Mixture(np.zeros(size), *np.hsplit(weights @ table, [5, 10]))
        else:
            sources[batch] = gumbel_max(model.logits, size, rng)
            rows = model.select(sources[batch])
        scales = np.exp(rows.log_scales[:, :RED] + log_temperature)
        cells = draw_bins(rows.means[:, :RED], scales, tops, rng)
        if parts and not tau:
            sources[batch] = _choose_parts(parts, sources[batch], cells, tops, rng)
            rows = parts.table.select(sources[batch])
        tempered = rows._replace(log_scales=rows.log_scales + log_temperature)
        pixels[batch, :RED] = cells
        pixels[batch, RED:] = draw_colors(tempered, rng)
    return pixels[:, :RED], pixels[:, RED:], sources


def _choose_parts(
    parts: Parts, components: Ints, cells: Floats, tops: Ints, rng: np.random.Generator
) -> Ints:
    """For a draw from a split component, choose a part by how likely it makes that position."""
    chosen = components.copy()
    split = np.flatnonzero(parts.first[components])
    pairs = parts.first[components[split], None] + np.arange(2)
    rows = parts.table.select(pairs)
    means = rows.means[..., :RED]
    scales = np.exp(rows.log_scales[..., :RED])
    scores = rows.logits + log_bin_probability(cells[split, None], means, scales, tops).sum(axis=-1)
    second = (GATE_SHARPNESS * scores + gumbel(pairs.shape, rng)).argmax(axis=1)
    chosen[split] = pairs[:, 0] + second
    return chosen


def last_cell(shape: tuple[int, ...]) -> Ints:
    """The highest x and y on a grid of this shape."""
    return np.array([shape[1] - 1, shape[0] - 1])
