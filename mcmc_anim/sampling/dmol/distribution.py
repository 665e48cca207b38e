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


class Mixture(NamedTuple):
    logits: Floats  # (components,)
    means: Floats  # (components, 5)
    log_scales: Floats  # (components, 5)
    coupling: Floats  # (components, 3): green on red, blue on red, blue on green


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
    lower, upper = (
        np.where(value > 0, value - 0.5, -np.inf),
        np.where(value < top, value + 0.5, np.inf),
    )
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
    above_a, below_b = 1 / (1 + np.exp(a)), 1 / (1 + np.exp(-b))
    inner = (value > 0) & (value < top)
    gap = -np.expm1(-1 / scale)  # 1 − exp(a − b); it is 1 for an open-ended bin
    by_mean = (below_b - above_a) / scale
    by_log_scale = a * (1 - above_a) - b * (1 - below_b) - inner * ((1 - gap) / (gap * scale))
    return above_a * below_b * np.where(inner, gap, 1), by_mean, by_log_scale


def color_shift(coupling: Floats, rgb: Floats) -> Floats:
    """How far red moves green's mean, and red and green move blue's: (..., 3)."""
    green = coupling[..., 0] * rgb[..., 0]
    blue = coupling[..., 1] * rgb[..., 0] + coupling[..., 2] * rgb[..., 1]
    return np.stack([np.zeros_like(green), green, blue], axis=-1)


def log_likelihood(model: Mixture, pixels: Floats, shape: tuple[int, ...]) -> Floats:
    """The log-probability of each of (n, 5) pixels of a picture shaped (height, width).

    This defines the model. Training reaches the same numbers faster, through `bins`.
    """
    values = pixels[:, None, :]
    means = np.repeat(model.means[None], len(pixels), axis=0)
    means[..., RED:] += color_shift(model.coupling, values[..., RED:])
    each = log_bin_probability(values, means, np.exp(model.log_scales), _tops(shape))
    return log_sum_exp(model.logits + each.sum(axis=-1)) - log_sum_exp(model.logits)


def gumbel(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    """−log(−log u), with u uniform. The inner −log u is an exponential draw."""
    noise: Floats = -np.log(rng.standard_exponential(shape, np.float32).clip(min=1e-30))
    return noise


def gumbel_max(logits: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Draw components exactly, as argmax(logits + Gumbel noise).

    The maximum within a group is itself Gumbel, around the group's log-sum-exp. So choosing a
    group and then a member needs noise for 2√K components, not for K.
    """
    size = math.isqrt(len(logits) - 1) + 1
    groups = np.pad(logits, (0, -len(logits) % size), constant_values=-np.inf).reshape(-1, size)
    group = (log_sum_exp(groups) + gumbel((count, len(groups)), rng)).argmax(axis=1)
    chosen: Ints = group * size + (groups[group] + gumbel((count, size), rng)).argmax(axis=1)
    return chosen


def gumbel_softmax(logits: Floats, noise: Floats, tau: float) -> Floats:
    """A soft choice of component, which tends to argmax(logits + noise) as τ falls to 0."""
    scores = logits.astype(np.float32) + noise
    behind = (scores.max(axis=-1, keepdims=True) - scores) / max(tau, 1e-12)
    return softmax(-behind.clip(max=50))


def draw_bins(mean: Floats, scale: Floats, top: Ints | int, rng: np.random.Generator) -> Floats:
    """Invert the logistic CDF, round to a bin, and let the edge bins take the tails."""
    u = rng.uniform(1e-12, 1 - 1e-12, mean.shape)
    values: Floats = np.rint(mean + scale * np.log(u / (1 - u))).clip(0, top)
    return values


def draw_pixels(
    model: Mixture,
    shape: tuple[int, ...],
    count: int,
    rng: np.random.Generator,
    temperature: float = 1,
    tau: float = 0,
) -> tuple[Ints, Ints]:
    """Return (count, 2) positions and (count, 3) colours."""
    table = np.hstack([model.means, model.log_scales, model.coupling])
    pixels, tops = np.empty((count, 5), np.int16), _tops(shape)
    for batch in batches(count, 1_000_000 // len(table) if tau else 16_384):
        size = batch.stop - batch.start
        if tau:
            weights = gumbel_softmax(model.logits, gumbel((size, len(table)), rng), tau)
            rows = weights @ table
        else:
            rows = table[gumbel_max(model.logits, size, rng)]
        means, log_scales, coupling = np.hsplit(rows, [5, 10])
        scales, drawn = temperature * np.exp(log_scales), np.zeros((size, 5))
        for axis in (X, Y, RED, GREEN, BLUE):  # in order: each colour depends on those before it
            shift = color_shift(coupling, drawn[:, RED:])[:, axis - RED] if axis > RED else 0
            drawn[:, axis] = draw_bins(means[:, axis] + shift, scales[:, axis], tops[axis], rng)
        pixels[batch] = drawn
    return pixels[:, :RED], pixels[:, RED:]


def _tops(shape: tuple[int, ...]) -> Ints:
    return np.array([shape[1] - 1, shape[0] - 1, 255, 255, 255])
