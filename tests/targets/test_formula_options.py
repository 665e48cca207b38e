"""How a formula, its variables and its range are read."""

from math import inf
from pathlib import Path

import pytest
from scipy import stats

from mcmc_anim import UsageError, animate
from mcmc_anim.options.formula import plot_range, variables
from mcmc_anim.options.settings import Settings
from mcmc_anim.targets.input import from_formula


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("theta^7 * (1-theta)^3", "theta"),
        ("exp(-mu^2/σ^2) / σ", "mu σ"),
        ("exp(-y^2 - x^2)", "x y"),
        ("exp(-x^2 - 𝑦^2)", "x y"),
        ("gamma(gamma) * lambda * pi", "gamma lambda"),
        ("beta * eta", "beta eta"),
        ("theta2 * theta1", "theta2 theta1"),
        ("phi * e", "phi"),
        ("exp(-y^2)", "y"),
        ("1", "x"),
        (lambda rate, shape, scale=1: rate, "rate shape"),
    ],
)
def test_variables(formula, names):
    assert variables(formula) == tuple(names.split())


def test_a_formula_in_y_alone_has_two_dimensions_with_two_ranges():
    assert variables("exp(-y^2)", ((0, 1), (-4, 4))) == ("x", "y")


@pytest.mark.parametrize(
    ("given", "ends"),
    [
        ("0:", ((0, inf),)),
        (":1", ((-inf, 1),)),
        ("-inf:inf", ((-inf, inf),)),
        (",0:", ((-inf, inf), (0, inf))),
        ((0, None), ((0, inf),)),
        ((None, (0, None)), ((-inf, inf), (0, inf))),
    ],
)
def test_open_ranges(given, ends):
    assert plot_range(given) == plot_range(ends) == ends


@pytest.mark.parametrize("given", ["", ",", "inf:", ":-inf", "nan:1", "1", "1:1", "0:1e20", 3, ()])
def test_bad_ranges(given):
    with pytest.raises(ValueError, match="low to high"):
        plot_range(given)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"formula": "exp(-x^2/2)*pie"}, "character 13: unknown name 'pie' (did you mean pi?)"),
        ({"formula": "bananna"}, "did you mean banana?"),
        ({"formula": "theta * (1 - thetta)"}, "character 14: unknown name 'thetta'"),
        ({"formula": "x * sinx"}, "did you mean sin(x)?"),
        ({"formula": "exp(-x^2 - xy - y^2)"}, "'xy' (did you mean"),
        ({"formula": "σ^2 * μ² * τ"}, "character 12: 'τ' is a third variable"),
        ({"formula": "σ^2 * μ * )"}, "character 11"),
        ({"formula": "pi^3 * (1-pi)"}, "pi is a constant"),
        ({"formula": "eˣ"}, "character 2: write this power with ^"),
        ({"formula": "x\udcff"}, "character 2"),
        ({"formula": "-" * 498 + "x"}, "within one another"),
        ({"log_density": "x +"}, "--log-density 'x +', at character"),
        ({"log_density": "ring"}, "use --formula"),
        ({"log_density": "x", "formula": "x"}, "not both"),
        ({"formula": stats.multivariate_normal([0, 0, 0])}, "one or two variables"),
        ({"formula": "ring", "discrete": True}, "one variable"),
        ({"text": "a", "discrete": True}, "needs --formula"),
        ({"formula": stats.poisson(3), "sampler": "mh,nuts"}, "nuts needs a gradient"),
        ({"formula": "k", "discrete": True, "sampler": "hmc"}, "hmc needs a gradient"),
        ({"formula": "k", "discrete": True, "range": "0.2:0.8"}, "no whole number"),
        ({"formula": "k", "discrete": True, "start": 1.5}, "whole number"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(UsageError) as caught:
        Settings.choose(options, 0)
    assert cause in str(caught.value)
    assert "\n" not in str(caught.value)


def test_the_deepest_formula_runs():
    animate(formula="abs(" * 97 + "x" + ")" * 97, range="0:1", samples=100, seed=1)


def test_a_distributions_method_keeps_its_dimensions():
    settings = Settings.choose({"log_density": stats.multivariate_normal([0, 0]).logpdf}, 0)
    assert variables(settings.log_density) == ("x", "y")


def test_a_log_density_is_sampled_restyled_and_named(cli):
    text = "7*log(p) + 3*log(1-p)"
    film = animate(log_density=text, range="0:1", seed=1).restyled(style="dots")
    assert film.trace.x.mean() == pytest.approx(8 / 12, abs=0.01)
    assert cli("--log-density", text, "--range", "0:1", "--frames", "2", "-n", "200")[0] == 0
    assert Path("formula-mh.gif").exists()


def test_the_variables_name_the_axes():
    settings = Settings.choose({"log_density": "-σ^2 - mu^2"}, 0)
    assert from_formula(settings).axes == ("σ", "mu")
