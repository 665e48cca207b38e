"""Each mark and sentence of the explained view agrees with the move that was recorded."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from helpers import shapes_in

from mcmc_anim import UsageError, animate
from mcmc_anim.common.colors import WHITE
from mcmc_anim.options.stages import LookOptions
from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.sampling import facts
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.shapes import Dots, Lines, Rectangles, Text
from mcmc_anim.scene.space.layout import Layout
from mcmc_anim.scene.styles.explain import guides, marks
from mcmc_anim.scene.styles.explain.caption import caption
from mcmc_anim.scene.styles.explain.curve_diagram import CurveDiagram
from mcmc_anim.scene.styles.explain.diagram import Diagram
from mcmc_anim.scene.styles.explain.histogram import Histogram
from mcmc_anim.scene.styles.explain.moves import move
from mcmc_anim.scene.styles.explain.replay import Moment

# Lopsided, so that x cannot pass for y, nor left for right.
PLANE = "exp(-(x - 1)^2 / 2 - y^2 / 3) + exp(-(x + 2)^2 - (y - 2)^2) / 2"
LINE = "exp(-x^2 / 2) + exp(-4 * (x - 2)^2) / 2"
LAYOUT = Layout(960, 540, 1, WHITE, LookOptions(style="explain"), frames=40)
both = pytest.mark.parametrize("formula", [PLANE, LINE], ids=["plane", "line"])
CHAINS = [name for name, row in SAMPLERS.items() if "chains" in row.uses]


@cache
def diagram_of(sampler, formula=PLANE):
    uses = SAMPLERS[sampler].uses if isinstance(sampler, str) else ["burn_in"]
    options = {"burn_in": 10} if "burn_in" in uses else {}
    options |= {"components": 3} if sampler == "dmol" else {}
    options["sampler" if isinstance(sampler, str) else "kernel"] = sampler
    run = animate(formula=formula, style="explain", samples=200, seed=1, **options)._runs
    return (CurveDiagram if formula == LINE else Diagram)(run, LAYOUT)


def recorded(diagram, kind):
    """Some moments that have such a fact, each with its fact and the shapes of its move."""
    events = [event for event in diagram.run.trace.events if event.fact(kind) is not None][:30]
    assert events
    for event in events:
        moment = Moment(event, (), event.kept)
        yield moment, event.fact(kind), move(diagram, moment)


def words_at(diagram, moment):
    state, about_the_move = caption(diagram, moment)
    return "\n".join(text.words for text in shapes_in([*state, *about_the_move], Text))


def paths(shapes):
    return [np.vstack([line.starts, line.ends[-1:]]) for line in shapes_in(shapes, Lines)]


def passes_through(shapes, points):
    """Whether one of the lines has a corner at each of these points."""
    for line in shapes_in(shapes, Lines):
        corners = np.vstack([line.starts, line.ends])
        gaps = np.linalg.norm(corners[:, None] - points, axis=2)
        if len(corners) and gaps.min(axis=0).max() < 0.01:
            return True
    return False


def has_dots(shapes, points, color=None):
    return any(
        dots.centres.shape == points.shape
        and np.allclose(dots.centres, points)
        and (color is None or (dots.colors == color).all())
        for dots in shapes_in(shapes, Dots)
    )


def number(words):
    known = {"tiny": 0, "over 100": np.inf}
    return known[words] if words in known else float(words.replace("−", "-"))


def assert_verdict(words, fact):
    ratio, sign, uniform = re.search(r"ratio (.+) ([<>]) u (\S+)", words).groups()
    assert sign == (">" if fact.log_ratio > fact.log_uniform else "<")
    assert number(ratio) > number(uniform) if sign == ">" else number(ratio) < number(uniform)
    assert number(uniform) == pytest.approx(np.exp(fact.log_uniform), rel=0.06)
    if -200 < fact.log_ratio < np.log(100):
        assert number(ratio) == pytest.approx(np.exp(fact.log_ratio), rel=0.06, abs=0)


@both
@pytest.mark.parametrize(
    "sampler", ["mh", "mala", "hmc", "tempering", "rejection", "adaptive", "ensemble"]
)
def test_the_verdict_is_the_recorded_one(sampler, formula):
    diagram = diagram_of(sampler, formula)
    for moment, fact, _ in recorded(diagram, facts.Ratio):
        words = words_at(diagram, moment)
        assert_verdict(words, fact)
        assert re.search(r"(:|step) (accepted|rejected)", words)[2] == (
            "accepted" if fact.accepted else "rejected"
        )
        waiting = words_at(diagram, moment._replace(decided=False))
        assert ": proposed" in waiting
        assert " u " not in waiting


def test_printed_numbers_never_contradict_their_sign():
    rng = np.random.default_rng(0)
    for log_uniform in np.log(rng.random(500) ** 3):
        gap = rng.choice([-1, 1]) * 10 ** rng.uniform(-9, 3)
        for log_ratio in (log_uniform + gap, -np.inf, np.nan):
            fact = facts.Ratio(log_ratio, log_uniform, log_uniform < log_ratio)
            assert_verdict(fact.reason(True), fact)


@pytest.mark.parametrize(("ratio", "words"), [(0.004, "0.0040"), (3e-7, "3.0e−7"), (1.5, "1.50")])
def test_a_small_ratio_is_not_printed_as_zero(ratio, words):
    assert facts.Ratio(np.log(ratio), np.log(0.5), False).reason(False) == f"ratio {words}"


def test_the_gauge_is_filled_to_the_ratio_and_ticked_at_the_draw():
    diagram = diagram_of("mh")
    for moment, fact, _ in recorded(diagram, facts.Ratio):
        bar, filled, tick = (path[:, 0] for path in paths(caption(diagram, moment)[1])[-3:])
        shares = (np.array([filled[1], tick[0]]) - bar[0]) / (bar[1] - bar[0])
        assert shares == pytest.approx(np.exp([min(fact.log_ratio, 0), fact.log_uniform]))


@both
@pytest.mark.parametrize("sampler", [each for each in CHAINS if each != "tempering"])
def test_the_point_ends_where_the_chain_did(sampler, formula):
    diagram = diagram_of(sampler, formula)
    for moment, _, shapes in recorded(diagram, facts.Fact):
        event = moment.event
        path = diagram.place(event.path)
        assert has_dots(shapes, path[[-1 if event.accepted else 0]], marks.CURRENT)
        if event.fact(facts.Doublings) is None:
            assert passes_through(shapes, path)
        if event.is_judged:
            red = [each for each in shapes_in(shapes, Lines) if marks.REJECTED in each.colors]
            assert bool(red) != event.accepted
            assert event.accepted or passes_through(red, path[-1:])


@pytest.mark.parametrize("sampler", ["mh", "mala"])
def test_the_circle_lies_two_deviations_from_the_proposals_mean(sampler):
    diagram = diagram_of(sampler)
    deviations = diagram.run.trace.record.tuning.step_size * diagram.run.target.scale
    compass = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    for _, fact, shapes in recorded(diagram, facts.NormalProposal):
        assert passes_through(shapes, diagram.place(fact.mean + 2 * deviations * compass))


def test_the_bell_has_the_proposals_mean_and_deviation():
    diagram = diagram_of("mh", LINE)
    for moment, fact, shapes in recorded(diagram, facts.NormalProposal):
        x, y = paths(shapes)[0].T
        mean = np.average(x, weights=diagram.base - y)
        deviation = np.average((x - mean) ** 2, weights=diagram.base - y) ** 0.5
        due = diagram.place(moment.event.path[0] + np.array([[0], fact.deviations]))[:, 0]
        assert (mean, deviation) == pytest.approx((due[0], due[1] - due[0]), rel=0.01)


def test_the_learned_ellipse_lies_two_deviations_out():
    diagram = diagram_of("adaptive")
    for moment, fact, shapes in recorded(diagram, facts.LearnedProposal):
        steps = 2 * np.transpose(fact.root)  # of noise along each axis
        assert passes_through(shapes, diagram.place(moment.event.path[0] + [*steps, *-steps]))


def test_a_stretch_runs_from_the_partner_through_the_walker():
    diagram = diagram_of("ensemble")
    for moment, fact, shapes in recorded(diagram, facts.Stretch):
        here, there = moment.event.path - fact.partner
        assert has_dots(shapes, diagram.place(fact.partner[None]))
        assert passes_through(shapes, diagram.place(fact.partner + np.outer([0.5, 2], here)))
        z = number(re.search(r"z (\S+),", words_at(diagram, moment))[1])
        assert z == pytest.approx(there @ here / (here @ here), abs=0.0051)


def test_the_drift_points_uphill_from_the_current_point():
    diagram = diagram_of("mala")
    log_p = diagram.run.target.log_density
    for moment, fact, shapes in recorded(diagram, facts.Drift):
        tail, tip, barb, *_ = paths(shapes)[0]
        here, mean = moment.event.path[0], moment.event.fact(facts.NormalProposal).mean
        assert np.allclose([tail, tip], diagram.place(np.array([here, mean])))
        assert (barb - tip) @ (tip - tail) < 0
        assert log_p(here + (fact.end - here) / 100) > log_p(here)


def test_the_momentum_points_along_the_path_and_the_energy_gives_the_ratio():
    diagram = diagram_of("hmc")
    for moment, fact, shapes in recorded(diagram, facts.Trajectory):
        tail, tip, *_ = paths(shapes)[0]
        here = moment.event.path[0]
        start, pushed = diagram.place(
            np.array([here, here + fact.momentum * diagram.run.target.scale])
        )
        assert np.allclose(tail, start)
        assert np.angle(complex(*(tip - tail)) / complex(*(pushed - start))) == pytest.approx(
            0, abs=0.02
        )
        change = number(re.search(r"ΔH (\S+),", words_at(diagram, moment))[1])
        assert change == pytest.approx(-moment.event.fact(facts.Ratio).log_ratio, abs=0.0051)


def test_a_conditional_runs_along_its_axis_through_the_point():
    diagram = diagram_of("gibbs")
    for moment, fact, _ in recorded(diagram, facts.Conditional):
        line, profile = paths(guides.guides(fact, diagram, moment))
        across = 1 - fact.axis
        assert np.allclose(line[:, across], diagram.place(fact.through)[across])
        points = np.tile(fact.through, (len(profile), 1))
        plot = diagram.run.plot
        points[:, fact.axis] = np.linspace(
            *plot.coordinates(plot.corners)[:, fact.axis], len(points)
        )
        density = np.exp(diagram.run.target.log_density(points))
        heights = np.abs(profile[:, across] - line[0, across])
        assert heights / heights.max() == pytest.approx(density / density.max(), abs=1e-6)


@both
def test_a_slice_has_its_interval_and_its_height(formula):
    diagram = diagram_of("slice", formula)
    for moment, fact, shapes in recorded(diagram, facts.Slice):
        ends = diagram.place(np.array([fact.start, fact.end]))
        if formula == LINE:
            top = diagram.place(moment.event.path[0])[1]
            ends[:, 1] = diagram.base + fact.height * (top - diagram.base)
        assert passes_through(shapes, ends)
        height = number(re.search(r"height is (\S+)", words_at(diagram, moment))[1])
        assert height == pytest.approx(fact.height, rel=0.06)


@both
def test_doublings_show_every_leap_and_are_counted(formula):
    diagram = diagram_of("nuts", formula)
    for moment, fact, shapes in recorded(diagram, facts.Doublings):
        reached, words = fact.points[fact.depths >= 0], words_at(diagram, moment)
        assert has_dots(shapes, diagram.place(reached))
        assert 2 ** int(re.search(r"(\d+) doubling", words)[1]) == len(reached)
        assert ("U-turn" in words) == fact.turned


def test_the_ladder_shows_each_rung_and_each_swap():
    diagram = diagram_of("tempering")
    for moment, fact, shapes in recorded(diagram, facts.Ladder):
        places = diagram.place(fact.positions)
        assert has_dots(shapes, places[:1], marks.CURRENT)
        assert has_dots(shapes, places[1:])
        for lower in np.flatnonzero(fact.swapped):
            assert passes_through(shapes, places[lower : lower + 2])
        assert ("a swap" in words_at(diagram, moment)) == fact.swapped[0]


def test_a_throw_is_accepted_just_when_it_lands_under_the_curve():
    diagram = diagram_of("rejection", LINE)
    for moment, _, shapes in recorded(diagram, facts.Envelope):
        throw = diagram.path(moment.event)[-1]
        assert (throw[1] > diagram.place(moment.event.path[-1])[1]) == moment.event.accepted
        assert (paths(shapes)[0][:, 1] <= diagram.place(diagram.along)[:, 1] + 0.5).all()


@both
def test_heavier_draws_are_larger(formula):
    diagram = diagram_of("importance", formula)
    for moment, fact, shapes in recorded(diagram, facts.Weights):
        dots = next(iter(shapes_in(shapes, Dots)))
        assert np.allclose(dots.centres, diagram.place(fact.points))
        assert (np.diff(dots.radii[fact.weights.argsort()]) >= 0).all()
        assert np.ptp(dots.radii) > 0
        assert f"{fact.draws:,} draws are worth {fact.effective:,.0f}" in words_at(diagram, moment)


def test_importance_draws_a_q_with_the_same_area_as_the_target():
    diagram = diagram_of("importance", LINE)
    _, _, shapes = next(recorded(diagram, facts.ProposalDensity))
    q, p = paths(shapes)[0], diagram.place(diagram.along)
    assert (diagram.base - q[:, 1]).sum() == pytest.approx((diagram.base - p[:, 1]).sum(), rel=0.05)
    assert [text.words for text in shapes_in(shapes, Text)] == ["q"]


def test_the_loss_is_the_recorded_one():
    diagram = diagram_of("dmol", LINE)
    for moment, fact, _ in recorded(diagram, facts.Loss):
        told = re.search(r"(\d+) components?, loss (\S+) nats", words_at(diagram, moment))
        assert told.groups() == (str(len(fact.weights)), f"{fact.nats:.2f}")


def test_the_inset_moves_each_point_toward_its_own_centroid():
    diagram = diagram_of("stipple")
    _, fact, shapes = next(recorded(diagram, facts.Centroids))
    lines = next(each for each in shapes_in(shapes, Lines) if marks.ACCEPTED in each.colors)
    drawn = (lines.ends - lines.starts) @ (1, 1j)
    due = (diagram.place(fact.centroids) - diagram.place(fact.points)) @ (1, 1j)
    assert np.abs(np.angle(drawn[:, None] * due.conj())).min(axis=1).max() < 1e-4


def test_a_users_kernel_shows_the_ratio_of_its_densities():
    def step(x, log_p, rng):
        proposal = x + rng.normal(size=2)
        return proposal if np.log(rng.random()) < log_p(proposal) - log_p(x) else x

    diagram = diagram_of(step)
    for moment, _, _ in recorded(diagram, facts.Proposals):
        here, there = diagram.run.target.log_density(moment.event.path[[0, -1]])
        shown = number(re.search(r"p\(current\) is (.+)", words_at(diagram, moment))[1])
        assert min(shown, 100) == pytest.approx(min(np.exp(there - here), 100), rel=0.06)


def assert_marginals(diagram):
    points, event = diagram.run.trace.points, diagram.run.trace.events[-1]
    histograms = list(shapes_in(diagram.over(event, len(points)), Rectangles))
    assert len(histograms) == 2
    for axis, bars in enumerate(histograms):
        low, high = bars.corners[..., axis].T
        places = diagram.place(points)[:, axis, None]
        density = ((places >= low) & (places < high)).sum(axis=0) / (high - low)
        heights = np.ptp(bars.corners[..., 1 - axis], axis=1)
        assert np.corrcoef(density, heights)[0, 1] > 0.95  # the tallest may be cut off


def test_each_histogram_counts_its_own_coordinate():
    assert_marginals(diagram_of("rejection"))


# Deliberate faults, each of which one of the tests above must catch.


def test_a_swapped_sign_is_caught(monkeypatch):
    reason, swap = facts.Ratio.reason, str.maketrans("<>", "><")
    monkeypatch.setattr(facts.Ratio, "reason", lambda *given: reason(*given).translate(swap))
    with pytest.raises(AssertionError):
        test_the_verdict_is_the_recorded_one("mh", PLANE)


def test_a_circle_ten_times_too_small_is_caught(monkeypatch):
    monkeypatch.setattr(guides, "CIRCLE", marks.CIRCLE / 10)
    with pytest.raises(AssertionError):
        test_the_circle_lies_two_deviations_from_the_proposals_mean("mh")


def test_a_reversed_arrow_is_caught(monkeypatch):
    monkeypatch.setattr(guides, "arrow", lambda start, end, *rest: marks.arrow(end, start, *rest))
    with pytest.raises(AssertionError):
        test_the_drift_points_uphill_from_the_current_point()


def test_a_histogram_of_x_filled_with_y_is_caught(monkeypatch):
    run, marginal = diagram_of("rejection").run, Histogram.marginal
    faulty = replace(run, trace=replace(run.trace, points=run.trace.points[:, [1, 1]]))
    monkeypatch.setattr(Histogram, "marginal", lambda _, *rest: marginal(faulty, *rest))
    with pytest.raises(AssertionError):
        assert_marginals(Diagram(run, LAYOUT))


# Step sizes, leaps and divergences.


def words_of(film):
    timeline = make_timeline(film._runs, film.settings, film.settings)
    shapes = (shape for frame, _ in timeline.frames() for layer in frame for shape in layer)
    return [text.words for text in shapes_in(shapes, Text)]


def short(formula, **options):
    usual = {"samples": 200, "burn_in": 10, "frames": 6, "seed": 1}
    return animate(formula=formula, style="explain", **usual | options)


def test_step_sizes_are_in_the_targets_units():
    film = short("gaussian", textbook=True, step_size=0.2)
    assert "proposal SD 1.6" in words_of(film)
    steps = [np.diff(event.path, axis=0) for event in film._runs.trace.events]
    assert np.std(steps) == pytest.approx(1.6, rel=0.15)
    film = short("gaussian", sampler="mh,hmc", step_size=[0.1, 0.2])
    assert {"mh, proposal SD 0.8", "hmc, path length 1.6"} <= set(words_of(film))
    assert film.settings.panels[0].label == "mh-0.1"


def test_leaps_make_panels_whose_paths_have_that_many():
    film = short("gaussian", sampler="hmc", textbook=True, leaps="1,3,40")
    for run, leaps in zip(film._runs.runs, (1, 3, 40), strict=True):
        assert run.title == f"hmc, leaps {leaps}"
        assert {len(event.path) for event in run.trace.events} == {leaps + 1}


@pytest.mark.parametrize(
    "options",
    [
        {"leaps": 0},
        {"leaps": 201},
        {"leaps": 2.5},
        {"leaps": 4, "sampler": "nuts"},
        {"leaps": 200, "samples": 10**6, "chains": 1},
        {"leaps": [2, 200], "samples": 10**6, "chains": 1, "thin": 1},
    ],
)
def test_bad_leaps_are_refused(options):
    with pytest.raises(UsageError, match="--leaps"):
        animate(formula="gaussian", **{"sampler": "hmc"} | options)


@pytest.mark.parametrize("sampler", ["hmc", "nuts"])
def test_divergences_gather_in_the_funnels_neck_as_the_film_goes_on(sampler):
    film = short("funnel", sampler=sampler, samples=1500, frames=30)
    trace = film._runs.trace
    assert film.diagnostics.divergences == trace.divergent.sum() > 10
    assert np.median(trace.points[trace.divergent, 1]) < -2
    counts = [int(words.split()[0]) for words in words_of(film) if re.match(r"\d+ diverge", words)]
    assert counts[0] < counts[-1] == film.diagnostics.divergences


@pytest.mark.parametrize("sampler", ["hmc", "nuts"])
def test_a_gaussian_a_boundary_and_a_pictures_edge_have_no_divergences(sampler):
    for formula in ("gaussian", "exp(-x) * (x > 0)"):
        assert short(formula, sampler=sampler, samples=1000).diagnostics.divergences == 0
    film = animate(text="o", sampler=sampler, samples=50, burn_in=5, seed=1)
    assert film.diagnostics.divergences is None
