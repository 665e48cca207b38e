"""The figures are ArviZ's, and a run that has not mixed fails with its cause."""

import json
import warnings

import numpy as np
import pytest
from helpers import SHARED, drawing, needs_shared
from scipy import signal

from mcmc_anim import CheckError, animate
from mcmc_anim.draws import Draws
from mcmc_anim.sampling.weighted import unweighted


def chains(count=4, draws=500, correlation=0.5, seed=0):
    """Stationary AR(1) chains of two standard Normal values."""
    noise = np.random.default_rng(seed).normal(size=(count, draws + 200, 2))
    walked = signal.lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], noise, axis=1)
    return walked[:, 200:]


def changed(draws, where, change):
    draws[where] = change(draws[where])
    return draws


HEALTHY = {
    "independent": chains(correlation=0),
    "odd length": chains(draws=333),
    "slow": chains(draws=2000, correlation=0.95),
    "antithetic": chains(correlation=-0.6),
    "Cauchy": chains(seed=1) / chains(seed=2),
    "whole numbers": np.floor(chains()),
    "many walkers": chains(32, 500, 0.93),
    "short": chains(draws=30, correlation=0.2),
}
BROKEN = {
    "frozen": (changed(chains(), np.s_[2], lambda c: c[0]), "the 3rd of the 4 chains is frozen"),
    "one column frozen": (changed(chains(), np.s_[1, :, 1], lambda c: c[0]), "its y never moved"),
    "stuck late": (changed(chains(), np.s_[1, 200:], lambda c: 0 * c), "disagree"),
    "narrow": (changed(chains(), np.s_[:2], lambda c: c / 4), "spread"),
    "apart": (changed(chains(), np.s_[0], lambda c: c + 50), "the 1st of the 4 chains"),
    "a little apart": (changed(chains(draws=2000), np.s_[3], lambda c: c + 0.5), "the 4th"),
    "short and apart": (changed(chains(2, 12), np.s_[0], lambda c: c + 50), "disagree"),
    "one stray walker": (changed(chains(100, 200), np.s_[10], lambda c: c + 9), "the 11th"),
    "drifting": (chains() + np.linspace(0, 2, 500)[:, None], "drifts"),
    "random walk": (chains(draws=1000).cumsum(axis=1), "disagree"),
}


def problem_of(draws):
    return animate(draws=draws).diagnostics.problem


@pytest.mark.parametrize("name", [*HEALTHY, *BROKEN])
def test_the_figures_are_those_that_arviz_prints(name):
    draws = HEALTHY[name] if name in HEALTHY else BROKEN[name][0]
    with warnings.catch_warnings(action="ignore"):
        import arviz

        data = arviz.from_dict({"posterior": {"theta": draws}})
        summary = arviz.summary(data, kind="diagnostics", round_to="none")
        tails = arviz.ess(data, method="tail", prob=(0.05, 0.95))["theta"]  # as Stan takes them
    ours = animate(draws=draws).diagnostics
    assert ours.r_hat == pytest.approx(summary["r_hat"].max(), rel=1e-5)
    assert ours.ess == pytest.approx(summary["ess_bulk"].min(), rel=2e-3)
    assert ours.ess_tail == pytest.approx(float(tails.min()), rel=2e-3)


@pytest.mark.parametrize("name", HEALTHY)
def test_healthy_chains_pass(name):
    assert problem_of(HEALTHY[name]) is None


@pytest.mark.parametrize("name", BROKEN)
def test_broken_chains_fail_with_the_cause(name):
    draws, cause = BROKEN[name]
    assert cause in problem_of(draws)


def test_one_chain_that_drifts_fails():
    assert "drifts" in problem_of(chains(1, 400)[0] + np.linspace(0, 3, 400)[:, None])


@pytest.mark.parametrize("length", [1, 3, 100])
def test_a_short_chain_hides_nothing_of_the_others(length):
    stub, apart_late = chains(1, length)[0], changed(chains(3), np.s_[0, 150:], lambda c: c + 5)
    assert problem_of([stub, *chains(3)]) is None
    figures = animate(draws=[stub, *apart_late]).diagnostics
    assert "disagree" in figures.problem
    assert figures.r_hat > 1.3


def test_a_large_run_is_judged_on_all_of_its_length():
    draws = chains(2, 450_000, 0)
    assert animate(draws=draws, check=True)
    with pytest.raises(CheckError, match="R-hat"):
        animate(draws=changed(draws, np.s_[1, 300_000:], lambda c: c + 2), check=True)


@pytest.mark.parametrize("samples", [300, 1000, 50_000])
def test_one_mode_of_three_fails(refused, samples):
    stuck = ["--textbook", "--step-size", "0.03", "-n", samples, "--seed", "1", "--check"]
    assert "should have" in refused(3, "--formula", "modes", *stuck)


def test_only_a_short_run_is_excused_for_being_slow():
    slow = {"formula": "gaussian", "textbook": True, "step_size": 0.04, "start": (0, 0), "seed": 2}
    assert animate(samples=150, **slow).diagnostics.too_few
    assert "worth only" in animate(samples=1000, **slow).diagnostics.problem


def test_a_run_that_has_not_mixed_earns_no_ending():
    square = np.zeros((40, 40), np.uint8)
    film = animate(square, textbook=True, step_size=0.05, samples=1000, ending="logo", seed=1)
    assert "ends on its samples" in film.notes[0]


@pytest.mark.parametrize("sampler", ["mh", "gibbs", "slice", "hmc"])
def test_the_shortest_default_runs_that_must_mix_do(sampler):
    for seed in range(10):
        assert animate(drawing(), sampler=sampler, samples=1000, seed=seed).diagnostics.ess > 90


def weighted(values, weights):
    return unweighted(Draws(values[:, None], np.zeros(len(values), int), ("x",), weights=weights))


def test_whole_weights_are_repeats():
    kept = weighted(np.array([5.0, 6, 7]), np.array([2.0, 0, 3]))
    assert kept.values.ravel().tolist() == [5, 5, 7, 7, 7]


@pytest.mark.parametrize("order", ["as drawn", "by likelihood"])
def test_other_weights_are_resampled_and_pass_the_check(order):
    x = np.random.default_rng(0).uniform(-6, 10, 4000)
    if order == "by likelihood":
        x = x[np.argsort(-np.abs(x - 2))]
    kept = weighted(x, np.exp(-((x - 2) ** 2) / 2)).values
    assert (kept.mean(), kept.std()) == pytest.approx((2, 1), abs=0.08)
    figures = animate(draws=kept).diagnostics
    assert figures.problem is None
    assert figures.ess == pytest.approx(1770, rel=0.3)  # (Σw)² / Σw²(x − 2)²


@needs_shared
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("one-frozen", "frozen"),
        ("two-narrow", "spread"),
        ("short-and-apart", "disagree"),
        ("apart-beside-a-stub", "disagree"),
        ("apart-late", "disagree"),
        ("drifting", "drifts"),
    ],
)
def test_public_broken_chains(cli, name, cause):
    code, output, _ = cli("--draws", SHARED / "draws" / f"{name}.csv", "--check", "--json")
    assert code == 3
    assert cause in json.loads(output)["problem"]
