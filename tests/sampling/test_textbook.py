"""Each kernel with its own tuning, and with no jumps to hide its faults."""

import numpy as np
import pytest
from scipy import stats

from mcmc_anim import animate
from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.sampling.samplers import hmc

WALKERS = [name for name, row in SAMPLERS.items() if "walk" in row.records]
TARGETS = {
    "gaussian": ("gaussian", None, stats.norm()),
    "line": ("exp(-x^2 / 2)", "-6:6", stats.norm()),
    "laplace": ("exp(-abs(x) - abs(y))", "-12:12", stats.laplace()),
    "uneven scales": ("exp(-(x / 1000)^2 / 2 - y^2 / 2)", "-5000:5000,-5:5", stats.norm(0, 1000)),
}


@pytest.mark.parametrize("sampler", WALKERS)
@pytest.mark.parametrize("name", TARGETS)
def test_every_chain_has_the_right_variance_and_tail(sampler, name):
    formula, range, truth = TARGETS[name]
    options = {"textbook": True, "chains": 32, "samples": 64_000, "burn_in": 200}
    film = animate(formula=formula, range=range, sampler=sampler, seed=1, **options)
    x = film.trace.x
    assert film.diagnostics.problem is None
    assert x.var() == pytest.approx(truth.var(), rel=0.12)
    assert (np.abs(x) > truth.ppf(0.99)).mean() == pytest.approx(0.02, rel=0.3)
    # Chains that each keep the variance that they began with could still be right on average.
    assert np.log(x.reshape(-1, 32).var(axis=0)).std() < 0.35


@pytest.mark.parametrize("seed", range(3))
def test_hmc_does_not_resonate_even_at_half_a_period(seed, monkeypatch):
    def variance_ess():
        options = {"textbook": True, "samples": 1500, "burn_in": 0, "start": (1, 1), "seed": seed}
        share = np.pi / 8  # of the range
        film = animate(formula="gaussian", range="-4:4", sampler="hmc", step_size=share, **options)
        return film.diagnostics.ess_tail

    assert variance_ess() > 400
    monkeypatch.setattr(hmc, "JITTER", (1, 1))
    assert variance_ess() < 100


@pytest.mark.parametrize(
    ("formula", "start"),
    [
        ("gaussian", (9, 9)),
        ("gaussian", (20, 0)),
        ("correlated", (4, -4)),
        ("correlated", (9, 9)),
        ("correlated", (7, 7)),
        ("correlated", (6.5, 3)),
        ("exp(-(x^2+y^2)/2) * (abs(x-y)<3)", (9, 9)),
        ("banana", (0, 30)),
        ("gaussian", (1e5, 1e5)),
        ("exp(-x^2) * ((abs(x)<2) + (x>6))", (7,)),
        ("exp(-x^2)", (15,)),
    ],
)
def test_gibbs_comes_in_from_a_start_that_is_far_from_all_the_mass(formula, start):
    options = {"sampler": "gibbs", "textbook": True, "samples": 1000, "seed": 1}
    x = animate(formula=formula, start=start, **options).trace.x
    assert abs(x.mean()) < 0.7
    assert 0.6 < x.std() < 1.3


def test_far_out_in_a_tail_gibbs_still_follows_the_conditional():
    """Given x = 7, y is Normal with a mean of 0.98 x, and a variance of 1 − 0.98²."""
    options = {"sampler": "gibbs", "textbook": True, "burn_in": 0, "seed": 1}
    y = animate(formula="correlated", start=(7, 7), chains=2000, samples=2000, **options).trace.y
    assert y.mean() == pytest.approx(6.86, abs=0.03)
    assert y.std() == pytest.approx(0.2, abs=0.02)


def test_gibbs_leaves_a_speck_in_the_tail_that_the_grid_has_not_seen():
    formula = "exp(-hypot(x,y)) / hypot(x,y)^0.512 * (sin(5.639*x) * sin(8.82*y) > 0.504)"
    film = animate(formula=formula, sampler="gibbs", samples=10_000, seed=74)
    assert film.diagnostics.problem is None
