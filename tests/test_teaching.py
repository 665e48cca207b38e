"""What a lecturer needs: textbook samplers, starts, a panel for each value, and reasons."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import decode, drawing, shapes_in

from mcmc_anim import UsageError, animate
from mcmc_anim.sampling import facts
from mcmc_anim.sampling.facts import Doublings
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.shapes import Text
from mcmc_anim.scene.styles.explain.guides import u_turn


def words_of(film):
    timeline = make_timeline(film._runs, film.settings, film.settings)
    shapes = (shape for frame, _ in timeline.frames() for layer in frame for shape in layer)
    return list(shapes_in(shapes, Text))


def test_the_textbook_sampler_is_one_unthinned_chain_without_jumps():
    film = animate(formula="correlated", sampler="gibbs", textbook=True, seed=1)
    assert (film.diagnostics.chains, film._runs.trace.record.tuning[1:]) == (1, (1, 0))
    assert film.diagnostics.ess == pytest.approx(10_000 * (1 - 0.98**2) / (1 + 0.98**2), rel=0.4)
    assert animate(formula="ring", textbook=True, chains=3, samples=30).diagnostics.chains == 3


def test_the_textbook_envelope_is_flat():
    film = animate(formula="gaussian", sampler="rejection", textbook=True, seed=1)
    assert film.diagnostics.acceptance == pytest.approx(2 * np.pi / 64, rel=0.05)
    with pytest.raises(UsageError, match="limit"):
        animate(
            formula="exp(-3000 * (x^2 + y^2)) + exp(-3000 * ((x - 4)^2 + (y - 4)^2))",
            sampler="rejection",
            textbook=True,
            samples=10**5,
        )


def test_a_panel_for_each_step_size_and_their_ess_bears_it_out(cli):
    sweep = ["--step-size", "0.003,0.2,1", "--save-samples", "{sampler}.csv", "--frames", "3"]
    _, output, _ = cli("--formula", "gaussian", "--textbook", *sweep, "--json", "--seed", "1")
    small, right, large = map(json.loads, output.splitlines())
    assert [each["sampler"] for each in (small, right, large)] == ["mh-0.003", "mh-0.2", "mh-1"]
    assert right["ess"] > 3 * large["ess"] > 30 * small["ess"]
    assert Path("mh-0.2.csv").exists()


def test_a_list_applies_to_the_samplers_that_use_it():
    film = animate(drawing(), sampler="gibbs,dmol", components=[2, 30], samples=100, seed=1)
    assert [each.diagnostics.sampler for each in film.panels] == ["gibbs", "dmol-2", "dmol-30"]
    assert film.panels[1].diagnostics.kl > film.panels[2].diagnostics.kl


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--step-size 0.1,0.2 --jump-rate 0,1", "both be lists"),
        ("--step-size 0.1,0.1", "different values"),
        ("--step-size 0.1,9", "cannot be '9'"),
        ("--range=-4:4 --start 9,9", "zero at --start 9,9"),
        ("--start 1", "needs X,Y"),
        ("--start a,b", "X or X,Y"),
        ("-s dmol --textbook", "--textbook works with"),
        ("-s rejection --start 0,0", "--start works with"),
    ],
)
def test_usage_errors(refused, arguments, cause):
    assert cause in refused(2, "--formula", "gaussian", *arguments.split())


def test_chains_start_where_they_are_told_in_the_targets_coordinates():
    options = {"step_size": 0.001, "burn_in": 0, "textbook": True, "chains": 2, "samples": 2}
    for target, start in (({"formula": "banana"}, (-3, 5)), ({"image": drawing()}, (90, 70))):
        trace = animate(start=start, **target, **options).trace
        assert np.column_stack([trace.x, trace.y]) == pytest.approx(np.array([start] * 2), abs=0.6)


def test_the_report_shows_the_burn_in():
    film = animate(formula="gaussian", start=(3.9, 3.9), textbook=True, samples=200, seed=1)
    assert film._runs.trace.record.burn_in[0, 0] == pytest.approx(3.9)
    assert "burn-in" in Path(film.save_report("r.svg").path).read_text("utf-8")


@pytest.mark.parametrize(
    ("sampler", "reason"),
    [
        ("mh", " u 0."),
        ("gibbs", "conditionals"),
        ("slice", "its height is"),
        ("hmc", "ΔH"),
        ("mala", "drift"),
        ("nuts", "U-turn"),
        ("tempering", " u 0."),
        ("importance", "draws are worth"),
        ("rejection", " u 0."),
    ],
)
@pytest.mark.parametrize("formula", ["banana", "exp(-x^2)"])
def test_a_lecture_gives_each_reason_in_large_words(sampler, reason, formula):
    film = animate(
        formula=formula, sampler=sampler, preset="lecture", samples=300, frames=60, seed=1
    )
    words = words_of(film)
    assert any(reason in each.words for each in words)
    assert min(each.size for each in words) > 1080 / 36
    assert sampler != "gibbs" or not any("propos" in each.words for each in words)
    assert sampler in ("rejection", "importance") or any("ESS" in each.words for each in words)


def test_the_recorded_ratio_decides_the_verdict():
    for sampler in ("mh", "hmc", "rejection"):
        events = animate(drawing(), sampler=sampler, style="explain", seed=1)._runs.trace.events
        tests = [(event.fact(facts.Ratio), event.accepted) for event in events]
        assert all((test.uniform < test.ratio) == accepted for test, accepted in tests)


def test_the_lecture_preset_gives_way(cli):
    quick = ["--size", "320x180", "--frames", "4", "-n", "200"]
    assert cli("--formula", "ring", "--preset", "lecture", "-s", "dmol", *quick)[0] == 0
    assert decode("ring-dmol.mp4")[0].shape[1:3] == (180, 320)


def test_the_arrows_of_a_u_turn_bring_its_ends_closer():
    film = animate(formula="banana", sampler="nuts", preset="lecture", samples=300, seed=1)
    facts = [event.fact(Doublings) for event in film._runs.trace.events]
    turned = [fact for fact in facts if fact is not None and fact.turned]
    assert len(turned) > 50
    for fact in turned:
        known = fact.depths >= 0
        points = fact.points[known] / fact.leap
        (first, back), (last, on) = u_turn(points, fact.momenta[known])
        span = points[last] - points[first]
        assert span @ back > 0 or span @ on < 0
