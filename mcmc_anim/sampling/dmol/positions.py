"""Train the mixture's weights and positions on the exact negative log-likelihood of a pmf.

Over the grid the model is Aᵀ diag(π) B, where row k of A and of B holds component k's
probabilities for each row and column. So the loss and its gradient are matrix products.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, batches, erode_with_zeros, pool
from ...common.progress import track
from ..hilbert import cells_in_order
from .adam import Adam
from .distribution import RED, Mixture, X, Y, bins, softmax

RATE = 0.2
LEAST_SCALE = 0.15
FLOOR = 1e-14  # of the model's pmf, so that no ink has infinite loss
GROUP = 64  # neighbouring components that share one window of the grid
EDGE_EFFORT = 6
REACH = 8  # scales from its mean, past which a component is left out
START_SCALE = 0.6  # of the standard deviation of a component's stretch of ink
SHOWN_STARTS = 16  # ever finer ones, at most, that a watcher sees
COARSE_SIDE = 256  # cells
COARSE_STEPS = 18
FINE_STEPS = 12
FINE_RATE = 0.7 * RATE
MEAN_PACE = 2.5  # scales that a mean moves for each unit of Adam's step

type Watcher = Callable[[float, Mixture, Floats], None]  # the loss, the model and its pmf


def fit_positions(pmf: Floats, components: int, watch: Watcher | None = None) -> Mixture:
    """Fit x and y. Watching changes nothing."""
    model = _start(pmf, components)
    size = np.array(pmf.shape[::-1])
    if watch:  # first show how the start gets finer as the ink is cut into more stretches
        for count in sorted({round(each) for each in np.geomspace(1, components, SHOWN_STARTS)})[
            :-1
        ]:
            fewer = _start(pmf, count)
            model_pmf = position_pmf(fewer, pmf.shape)
            watch(loss(pmf, model_pmf), fewer, model_pmf)
    # Each stage: the longest side of its grid, its steps and its rate. Early steps need no detail.
    stages = [(COARSE_SIDE, COARSE_STEPS, RATE), (max(size), FINE_STEPS, FINE_RATE)]
    for side, steps, rate in stages:
        cell = math.ceil(max(size) / side)
        _rescale(model, 1 / cell)
        coarse = pool(pmf, cell)
        for model_pmf in descend(model, coarse, steps, rate):
            if watch:
                on_full_grid = loss(coarse, model_pmf) + 2 * math.log(cell)
                watch(on_full_grid, model, model_pmf)
        _rescale(model, cell)
    return model


def descend(model: Mixture, pmf: Floats, steps: int, rate: float) -> Iterator[Floats]:
    """Improve the model in place, yielding its pmf before each step."""
    adam = Adam(steps)
    pmf = pmf.astype(np.float32)
    means = model.means[:, :RED]
    log_scales = model.log_scales[:, :RED]
    for _ in track("training", range(steps), steps):
        gradient, model_pmf = loss_gradient(model, pmf)
        yield model_pmf
        by_logit, by_mean, by_log_scale = np.hsplit(rate * adam.descent(gradient), [1, 3])
        model.logits[:] += by_logit[:, 0]
        means += MEAN_PACE * np.exp(log_scales) * by_mean
        log_scales += by_log_scale
        log_scales.clip(np.log(LEAST_SCALE), np.log(max(pmf.shape)), out=log_scales)


def loss(pmf: Floats, model_pmf: Floats) -> float:
    """The negative log-likelihood of a pixel drawn from the pmf, in nats."""
    return -float((pmf * np.log(model_pmf)).sum(dtype=float))


def kl_divergence(pmf: Floats, model_pmf: Floats) -> float:
    ink = pmf > 0
    return max(0.0, loss(pmf[ink], model_pmf[ink] / pmf[ink]))


def position_pmf(model: Mixture, shape: tuple[int, ...]) -> Floats:
    return _pmf(list(_groups(model, shape)), shape).astype(float)


def loss_gradient(model: Mixture, pmf: Floats) -> tuple[Floats, Floats]:
    """Return (components, 5) slopes by logit, x, y and the two log-scales, and the model's pmf."""
    groups = list(_groups(model, pmf.shape))
    model_pmf = _pmf(groups, pmf.shape)
    ratio = pmf / model_pmf  # −∂loss / ∂model_pmf
    gradient = np.empty((len(model.logits), 5))
    for members, weights, window, (rows, *row_slopes), (columns, *column_slopes) in groups:
        # The target's mass that each component answers for, in each row and in each column.
        by_row = weights * rows * (columns @ ratio[window].T)
        by_column = weights * columns * (rows @ ratio[window])
        gradient[members, 0] = weights[:, 0] - by_row.sum(axis=1)
        for axis, mass, slopes in ((X, by_column, column_slopes), (Y, by_row, row_slopes)):
            for column, slope in zip((1 + axis, 3 + axis), slopes, strict=True):
                gradient[members, column] = -np.einsum("kv,kv->k", mass, slope)
    return gradient, model_pmf


class _Group(NamedTuple):
    members: slice
    weights: Floats  # (members, 1)
    window: tuple[slice, slice]
    rows: tuple[Floats, Floats, Floats]  # `bins` of each member over the window's rows
    columns: tuple[Floats, Floats, Floats]


def _groups(model: Mixture, shape: tuple[int, ...]) -> Iterator[_Group]:
    weights = softmax(model.logits).astype(np.float32)
    means = model.means.astype(np.float32)
    scales = np.exp(model.log_scales).astype(np.float32)
    for members in batches(len(weights), GROUP):
        spans = []
        tables = []
        for axis, length in ((Y, shape[0]), (X, shape[1])):
            mean = means[members, axis, None]
            scale = scales[members, axis, None]
            first = min(max(int((mean - REACH * scale).min()) - 1, 0), length - 1)
            last = max(min(int((mean + REACH * scale).max()) + 2, length - 1), first)
            spans.append(slice(first, last + 1))
            values = np.arange(first, last + 1, dtype=np.float32)
            tables.append(bins(values, mean, scale, length - 1))
        yield _Group(members, weights[members, None], (spans[0], spans[1]), tables[0], tables[1])


def _pmf(groups: list[_Group], shape: tuple[int, ...]) -> Floats:
    total = np.full(shape, FLOOR, np.float32)
    for group in groups:
        total[group.window] += (group.weights * group.rows[0]).T @ group.columns[0]
    return total


def _start(pmf: Floats, components: int) -> Mixture:
    """Cut the ink into equal stretches of a space-filling curve, and give each a component."""
    cells = cells_in_order(pmf > 0)
    mass = pmf[cells[:, 1], cells[:, 0]]
    # Pale ink and sharp edges get more components than their mass would earn.
    on_edge = (erode_with_zeros(pmf, 2) < pmf / 2)[cells[:, 1], cells[:, 0]]
    effort = (np.sqrt(mass) * np.where(on_edge, EDGE_EFFORT, 1)).cumsum()
    owner = np.ceil(effort / effort[-1] * components).astype(np.intp)
    owner = (np.diff(owner, prepend=owner[0]) > 0).cumsum()  # fewer, if the cells are too few
    weights = np.bincount(owner, mass)

    def average(values: Floats) -> Floats:
        return np.column_stack([np.bincount(owner, mass * axis) / weights for axis in values.T])

    means, log_scales = np.zeros((2, len(weights), 5))
    means[:, :RED] = average(cells)
    deviation = np.sqrt(average((cells - means[owner, :RED]) ** 2))
    log_scales[:, :RED] = np.log(np.maximum(START_SCALE * deviation, LEAST_SCALE))
    return Mixture(np.log(weights), means, log_scales, np.zeros((len(weights), 3)))


def _rescale(model: Mixture, factor: float) -> None:
    """Move the model to a grid with `factor` times as many cells a side."""
    model.means[:, :RED] = (model.means[:, :RED] + 0.5) * factor - 0.5
    model.log_scales[:, :RED] += np.log(factor)
