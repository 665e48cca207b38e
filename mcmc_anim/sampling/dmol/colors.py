"""Train each component's colour on the ink that it answers for, with the positions held fixed."""

from collections.abc import Callable

import numpy as np

from ...common.arrays import Floats, Ints, Points
from .adam import Adam
from .distribution import (
    RED,
    TINY,
    Mixture,
    Parts,
    bins,
    color_shift,
    draw_bins,
    draw_colors,
    last_cell,
)

EXAMPLES = 32_768  # over all components
MOST_EXAMPLES = 512  # of those, for one component...
SPARE_EXAMPLES = 8  # ...which gets so many more, however many components there are
STEPS = 20
RATE = 0.3
LEAST_SCALE = 0.1
STRADDLE = 40  # levels from a component's mean colour, past which an example is of another ink
TOLERANCE = 12  # levels from the ink, within which the correction keeps a colour
MOST_SCALE = 64  # levels
DEVIATION = np.log(4)  # scales: a logistic's mean absolute deviation
LEAST_WEIGHT = 1e-9  # of an example, so that a component with none on ink still has a mean
SLIGHT_WEIGHT = 1e-4  # below which an example's colour does not split its component
SPARE_SCALE = 0.3  # cells that a part's scale gains, since few examples understate a spread
RIDGE = 0.01  # squared levels, so that the regression can be solved on flat ink


def fit_colors(
    model: Mixture,
    pmf: Floats,
    model_pmf: Floats,
    ink_at: Callable[[Points], Ints],
    rng: np.random.Generator,
) -> Parts:
    """Fill in the model's colours, and return its parts. `ink_at` gives the RGB under points."""
    # A component's own draws, weighted by target / model, are the pixels it answers for.
    count = min(EXAMPLES // len(model.logits), MOST_EXAMPLES) + SPARE_EXAMPLES
    centres = np.repeat(model.means[:, None, :RED], count, axis=1)
    scales = np.exp(model.log_scales[:, None, :RED])
    tops = last_cell(pmf.shape)
    cells = draw_bins(centres, scales, tops, rng).astype(np.intp)
    weights = (pmf / model_pmf)[cells[..., 1], cells[..., 0]] + LEAST_WEIGHT
    weights /= weights.sum(axis=1, keepdims=True)
    rgb = ink_at(cells + 0.5).astype(np.float32)

    offsets = rgb - weights[:, None].astype(np.float32) @ rgb
    distances = np.where(weights > SLIGHT_WEIGHT, np.abs(offsets).max(axis=2), 0)
    split = np.flatnonzero(distances.max(axis=1) > STRADDLE)
    # Cut a component's colours halfway between their mean and the one that is farthest from it.
    farthest = offsets[split, distances[split].argmax(axis=1), None]
    beyond = ((offsets[split] - farthest / 2) * farthest).sum(axis=2) > 0
    sides = np.stack([~beyond, beyond], axis=1).reshape(-1, count)
    twice = split.repeat(2)
    parts = _fit_parts(cells[twice], rgb[twice], np.where(sides, weights[twice], 0) + TINY)

    model.means[:, RED:], model.log_scales[:, RED:], model.coupling[:] = train(rgb, weights, split)
    first = np.zeros(len(rgb), np.intp)
    first[split] = len(rgb) + 2 * np.arange(len(split))
    return Parts(Mixture(*map(np.concatenate, zip(model, parts, strict=True))), first)


def _fit_parts(cells: Ints, rgb: Floats, weights: Floats) -> Mixture:
    shares = weights.sum(axis=1)
    weights = weights / shares[:, None]
    centres = weights[:, None] @ cells
    spread = (weights[:, None] @ np.abs(cells - centres))[:, 0] / DEVIATION
    means, log_scales, coupling = train(rgb, weights)
    log_scales = np.hstack([np.log(spread + SPARE_SCALE), log_scales])
    return Mixture(np.log(shares), np.hstack([centres[:, 0], means]), log_scales, coupling)


def correct_colors(
    parts: Parts, sources: Ints, rgb: Ints, ink: Ints, rng: np.random.Generator
) -> None:
    """Redraw, in place, each colour that is far from the ink's, given that it is near this time."""
    wrong = np.unique(np.flatnonzero(np.abs(rgb - ink) > TOLERANCE) // 3)
    near = ink[wrong].astype(float)
    bounds = near - TOLERANCE, near + TOLERANCE
    rgb[wrong] = draw_colors(parts.table.select(sources[wrong]), rng, bounds)


def train(rgb: Floats, weights: Floats, rough: Ints | None = None) -> tuple[Floats, Floats, Floats]:
    """Fit means, log-scales and coupling to (components, examples, 3) weighted colours.

    The `rough` components get the regression alone.
    """
    centre = np.einsum("ke,kec->kc", weights, rgb)
    offsets = rgb - centre[:, None]  # measured from here, the coupling leaves the means alone
    coupling = _regression(offsets, weights)
    residuals = offsets - color_shift(coupling[:, None], offsets)
    spread = np.einsum("ke,kec->kc", weights, np.abs(residuals)) / DEVIATION
    means = centre.copy()
    log_scales = np.log(np.maximum(spread, LEAST_SCALE))

    mixed = np.flatnonzero(spread.max(axis=1) > LEAST_SCALE)  # one flat ink is fitted already
    if rough is not None:
        mixed = np.setdiff1d(mixed, rough)
    reach = np.abs(offsets[mixed]).max(axis=1)[:, [0, 0, 1]] + 1  # of what each coupling scales
    adam = Adam(STEPS)
    for _ in range(STEPS):
        slopes = loss_gradient(
            means[mixed],
            log_scales[mixed],
            coupling[mixed],
            rgb[mixed],
            offsets[mixed],
            weights[mixed],
        )
        by_mean, by_log_scale, by_coupling = np.hsplit(RATE * adam.descent(slopes), 3)
        scales = np.exp(log_scales[mixed])
        means[mixed] += scales * by_mean
        coupling[mixed] += scales[:, [1, 2, 2]] / reach * by_coupling
        stepped = log_scales[mixed] + by_log_scale
        log_scales[mixed] = stepped.clip(np.log(LEAST_SCALE), np.log(MOST_SCALE))
    return means - color_shift(coupling, centre), log_scales, coupling


def loss_gradient(
    means: Floats,
    log_scales: Floats,
    coupling: Floats,
    rgb: Floats,
    offsets: Floats,
    weights: Floats,
) -> Floats:
    """(components, 9) slopes of the negative log-likelihood, by the first three arguments."""
    shifted = means[:, None] + color_shift(coupling[:, None], offsets)
    scales = np.exp(log_scales[:, None])
    _, by_mean, by_log_scale = bins(rgb, shifted.astype(rgb.dtype), scales.astype(rgb.dtype), 255)
    by_coupling = by_mean[..., [1, 2, 2]] * offsets[..., [0, 0, 1]]
    slopes: Floats = -(weights[:, None] @ np.dstack([by_mean, by_log_scale, by_coupling]))[:, 0]
    return slopes


def _regression(offsets: Floats, weights: Floats) -> Floats:
    """Least-squares slopes of green on red, and of blue on red and green."""
    covariance = (weights[..., None] * offsets).transpose(0, 2, 1) @ offsets + RIDGE * np.eye(3)
    green = covariance[:, 0, 1] / covariance[:, 0, 0]
    blue = np.linalg.solve(covariance[:, :2, :2], covariance[:, :2, 2:])[..., 0]
    return np.column_stack([green, blue])
