from pathlib import Path

import numpy as np
import pytest
from helpers import QUICKLY, decode, frames_of, share_of
from scipy import stats

from mcmc_anim import AnimationError, UsageError, animate
from mcmc_anim.common.expression import compiled
from mcmc_anim.options.formula import NAMED
from mcmc_anim.options.language import FUNCTIONS
from mcmc_anim.options.tables import SAMPLERS, STYLES
from mcmc_anim.targets.density import density_of
from mcmc_anim.targets.formula import FormulaTarget


def near(values, expected, deviation, effective=2500):
    """Within five standard errors, for a sampler with at least so many effective samples."""
    return abs(np.mean(values) - expected) < 5 * deviation / effective**0.5


def near_share(held, expected, effective=2500):
    return near(held, expected, (expected * (1 - expected)) ** 0.5, effective)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_gaussian_has_its_moments_and_its_far_tail(sampler):
    formula = "exp(-((x - 1)^2 + (y + 2)^2 / 4) / 2)"
    film = animate(formula=formula, range="-5:7,-12:8", sampler=sampler, samples=40_000, seed=1)
    x, y = film.trace.x - 1, (film.trace.y + 2) / 2
    assert all(near(each, 0, 1, 8000) and near(each**2, 1, 2**0.5, 8000) for each in (x, y))
    assert near_share(np.hypot(x, y) > 3.2, np.exp(-(3.2**2) / 2), 8000)
    assert film.diagnostics.problem is None


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_cauchy_keeps_its_tails(sampler):
    film = animate(formula="1 / (1 + x^2)", range=(-30, 30), sampler=sampler, style="dots", seed=1)
    assert near_share(np.abs(film.trace.x) > 10, 1 - np.arctan(10) / np.arctan(30), 1500)
    assert near_share(np.abs(film.trace.x) < 1, np.arctan(1) / np.arctan(30), 1500)
    assert not film.trace.y.any()


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_the_funnels_neck_has_its_share_or_the_check_says_not(sampler):
    film = animate(formula="funnel", sampler=sampler, samples=20_000, seed=1)
    y = np.linspace(-8, 8, 4001)
    mass = stats.norm.pdf(y, 0, 3) * (2 * stats.norm.cdf(12 / np.exp(y / 2)) - 1)
    neck = film.trace.y < -4
    right = near_share(neck, mass[y < -4].sum() / mass.sum())
    assert right or film.diagnostics.problem
    if sampler != "stipple":  # which follows the grid, whose cells are as wide as the neck
        assert np.std(film.trace.x[neck] / np.exp(film.trace.y[neck] / 2)) == pytest.approx(
            1, abs=0.15
        )


@pytest.mark.parametrize("sampler", [name for name in SAMPLERS if name != "stipple"])
def test_no_sample_crosses_a_hard_edge(sampler):
    trace = animate(
        formula="x^2 + y^2 < 1 and x > -0.5", sampler=sampler, samples=3000, seed=1
    ).trace
    assert (np.hypot(trace.x, trace.y) < 1).all()
    assert trace.x.min() > -0.5


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("formula", ["ring", "exp(-abs(x))"])
def test_every_style_shows_the_samples_over_axes(style, formula):
    first, *_, last = frames_of(
        animate(formula=formula, range=(-4, 4), style=style, frames=6, size=300, seed=1)
    )
    blue = [(each[..., 2] - each[..., 0] > 25).mean() for each in (first, last)]
    assert blue[1] > 0.03
    assert (first != last).any()
    assert share_of((16, 17, 20), last, within=60) > 0.0005


def test_y_is_up():
    last = frames_of(animate(formula="exp(-x^2 - (y - 2)^2)", range=(-4, 4), frames=2, seed=1))[-1]
    assert (last[..., 2] - last[..., 0] > 25).nonzero()[0].mean() < len(last) / 3


def test_the_gradient_is_the_formulas_own():
    target, points = (
        FormulaTarget(density_of("gaussian"), None),
        np.array([(-2.3, 0.7), (0.0, 3.8)]),
    )
    assert target.gradient(np.ones(2))(points) == pytest.approx(-points, abs=1e-6)


def test_arithmetic():
    x = np.array([0.25, 0.5])
    assert compiled("-x^2 + 2^-1 * pi − 7 % 4")(x, x) == pytest.approx(-(x**2) + np.pi / 2 - 3)
    assert compiled("(0.3 < x < 1) + where(x > 0.3 or y > 1, 2, 4)")(x, x).tolist() == [4, 3]
    for name, count in FUNCTIONS.items():
        assert np.isfinite(compiled(f"{name}({', '.join('x' * count)})")(x, x)).all()


@pytest.mark.parametrize("name", NAMED)
def test_named_targets_name_their_films_and_pass_the_check(cli, name):
    assert cli("--formula", name, "--check", "--frames", "2", "--seed", "1")[0] == 0
    assert len(decode(f"{name}-mh.gif")[0]) == 2


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("x^2 + exq(x)", "character 7: unknown function 'exq' (did you mean exp?)"),
        ("exp(-x^2", "character 4"),
        ("2x", "every * of a product"),
        ("gausian", "did you mean gaussian"),
        ("9**9**9", "9^9^9 is not a finite number"),
        ("x" * 501, "500 characters"),
        ("(" * 240 + "x" + ")" * 240, "character"),
        ("__import__('os').mkdir('made')", "only numbers"),
        ("x.real", "only numbers"),
        ("[x for x in x]", "only numbers"),
        ("exp(x, 2)", "takes 1 argument"),
        ("x", "negative at x = -"),
        ("log(x) + 0 * y", "not a number at x = "),
        ("exp(exp(x^8))", "infinite at x = "),
        ("x > 9", "zero on all of its range"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_gets_one_line_that_says_where(refused, formula, cause):
    assert cause in refused(2, "--formula", formula, "--range=-4:4", *QUICKLY)
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--formula ring --range 4:-4", "from low to high"),
        ("--formula x^2 --range 0:1,0:1", "no y"),
        ("--text a --range 0:1", "needs --formula"),
        ("--formula ring --gamma 2", "needs a picture"),
        ("--formula ring --ending logo", "needs a picture"),
        ("--formula ring --text a", "not both"),
    ],
)
def test_options_that_do_not_go_with_it(refused, arguments, cause):
    assert cause in refused(2, *arguments.split())


def test_functions_of_arrays():
    assert animate(formula=lambda x: x, range=(0, 1), seed=1).trace.x.mean() == pytest.approx(
        2 / 3, abs=0.02
    )
    with pytest.raises(UsageError, match="one real number"):
        animate(formula=lambda x, y: np.ones(3))


def test_weights_keep_their_precision():
    weights = np.full((10, 1200), 1e-12)
    weights[4, 100] = 1e-8
    trace = animate(weights=weights, sampler="rejection", seed=1).trace
    assert near_share((trace.x.astype(int) == 100) & (trace.y.astype(int) == 4), 10 / 22, 10_000)
    with pytest.raises(AnimationError, match="weights="):
        animate(weights)
    for wrong in (-weights, weights * np.nan, weights * 0, np.ones(3)):
        with pytest.raises(AnimationError, match="weights"):
            animate(weights=wrong)


@pytest.mark.parametrize("formula", ["1", "y"])
def test_a_formula_need_not_hold_every_variable(formula):
    trace = animate(formula=formula, range="0:1,0:1", sampler="rejection", seed=1).trace
    assert trace.x.mean() == pytest.approx(1 / 2, abs=0.015)
    assert trace.y.mean() == pytest.approx(2 / 3 if formula == "y" else 1 / 2, abs=0.015)


@pytest.mark.parametrize("sampler", ["mh", "slice", "hmc", "tempering"])
def test_a_function_is_never_called_beyond_its_range(sampler):
    table = [1, 2, 3, 2]
    film = animate(formula=lambda x: table[int(x)], range="0:3.99", sampler=sampler, seed=1)
    assert np.bincount(film.trace.x.astype(int)) / len(film.trace) == pytest.approx(
        np.divide(table, 8), abs=0.03
    )
