"""Samplers as users would write them, right and wrong. The check's benchmark runs them too."""

import numpy as np

from mcmc_anim.sampling.trace import Trace


def cells_at(weights, quantiles):
    total = weights.cumsum(dtype=float)
    cells = total.searchsorted(quantiles * total[-1], "right")
    return np.column_stack(np.divmod(cells, weights.shape[1])[::-1])


def draw(weights, count, rng):
    cells = rng.permutation(cells_at(weights, np.sort(rng.random(count))))
    return cells + rng.random((count, 2))


def exact(target, settings, rng):
    return draw(target.pmf, settings.samples, rng)


def centres(target, settings, rng):
    return np.floor(exact(target, settings, rng)) + 0.5


def even(target, settings, rng):
    """Evenly spaced quantiles, in the order of the rows."""
    quantiles = (np.arange(settings.samples) + rng.random()) / settings.samples
    return cells_at(target.pmf, quantiles) + 0.5


def blind(target, settings, rng):
    return rng.random((settings.samples, 2)) * (target.width, target.height)


def one_point(target, settings, rng):
    return draw(target.pmf, 1, rng).repeat(settings.samples, axis=0)


def junk(target, settings, rng):
    spoiled = rng.random((settings.samples, 1)) < 0.03
    return np.where(spoiled, blind(target, settings, rng), exact(target, settings, rng))


def without_part(target, settings, rng):
    """Leaves out the 3% of the mass that is nearest to a random point."""
    x, y = draw(target.pmf, 1, rng)[0]
    rows, columns = np.ogrid[: target.height, : target.width]
    distance = np.hypot(columns - x, rows - y).astype(int)
    radius = np.bincount(distance.ravel(), target.pmf.ravel()).cumsum().searchsorted(0.03)
    return draw(target.pmf * (distance > radius), settings.samples, rng)


def flat(target, settings, rng):
    """Ignores darkness."""
    return draw(target.pmf > 0, settings.samples, rng)


def metropolis(target, count, rng, step, chains=1, repeats=True):
    here = draw(target.pmf, chains, rng)
    draws = count // chains
    kept, filled = np.empty((draws, chains, 2)), np.zeros(chains, int)
    while (filled < draws).any():
        there = here + rng.normal(0, step, here.shape)
        accepted = rng.random(chains) * target.density(here) < target.density(there)
        here = np.where(accepted[:, None], there, here)
        keep = np.flatnonzero((accepted | repeats) & (filled < draws))
        kept[filled[keep], keep] = here[keep]
        filled[keep] += 1
    return Trace(kept.reshape(-1, 2), chains)


def no_repeats(target, settings, rng):
    """Metropolis that keeps a sample only when it moves."""
    return metropolis(target, settings.samples, rng, target.side / 8, chains=50, repeats=False)
