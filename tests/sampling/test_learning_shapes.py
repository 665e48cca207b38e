"""The two samplers that fit their moves to the target's shape: adaptive and ensemble."""

import numpy as np
import pytest
from helpers import drawing

from mcmc_anim import UsageError, animate
from mcmc_anim.sampling.events import ADAPTING
from mcmc_anim.sampling.facts import LearnedProposal, Stretch
from mcmc_anim.scene.styles.explain.replay import moments

RIDGE = "-(x^2 - 2 * 0.995 * x * y + y^2) / (2 * (1 - 0.995^2))"
BOTH = ["adaptive", "ensemble"]


def on_the_ridge(sampler, seed, **options):
    return animate(log_density=RIDGE, sampler=sampler, textbook=True, seed=seed, **options)


def test_on_a_ridge_each_has_three_times_the_ess_of_metropolis():
    ess = {
        name: np.mean([on_the_ridge(name, seed, samples=8000).diagnostics.ess for seed in range(3)])
        for name in ["mh", *BOTH]
    }
    assert min(ess["adaptive"], ess["ensemble"]) > 3 * ess["mh"]


def test_the_proposal_starts_round_learns_the_ridge_and_is_then_frozen():
    events = on_the_ridge("adaptive", 1, samples=200, style="explain")._runs.trace.events
    roots = [each.fact(LearnedProposal).root for each in events]
    first, last = (np.array(root) @ np.transpose(root) for root in (roots[0], roots[-1]))
    assert (events[0].phase, first[0, 1]) == (ADAPTING, 0)
    assert last[0, 1] / np.sqrt(last[0, 0] * last[1, 1]) > 0.98
    kept = {root for root, each in zip(roots, events, strict=True) if each.phase == "sampling"}
    assert kept == {roots[-1]}


def test_the_film_dwells_on_the_steps_in_which_the_ellipse_forms():
    events = on_the_ridge("adaptive", 1, samples=200, style="explain")._runs.trace.events
    steps = [each.event.step for each in moments(events, 100) if each.event.phase == ADAPTING]
    assert sum(10 < step < 150 for step in steps) >= 15


def test_a_stretch_lies_on_the_line_from_a_walker_that_is_shown():
    for event in on_the_ridge("ensemble", 1, samples=200, style="explain")._runs.trace.events:
        stretch, (here, proposal) = event.fact(Stretch), event.path
        assert (event.others == stretch.partner).all(axis=1).any()
        assert proposal == pytest.approx(stretch.partner + stretch.z * (here - stretch.partner))


@pytest.mark.parametrize("sampler", BOTH)
@pytest.mark.parametrize(
    "target",
    [
        {"formula": "exp(-x)", "range": "0:", "start": 0.001},
        {"formula": "k", "range": "1:10", "discrete": True, "start": 3},
        {"formula": "gaussian", "start": (3, 3)},
    ],
)
def test_chains_that_start_on_one_point_pass_the_check(sampler, target):
    animate(**target, sampler=sampler, textbook=True, samples=6000, check=True, seed=1)


@pytest.mark.parametrize("sampler", BOTH)
def test_a_picture_passes_the_check(sampler):
    animate(drawing(), sampler=sampler, samples=5000, check=True, seed=1)


def test_too_few_walkers_are_refused():
    with pytest.raises(UsageError, match="at least 8 chains"):
        animate(formula="gaussian", sampler="ensemble", chains=3)
