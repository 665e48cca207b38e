"""Typed formulas, functions and distributions all become the right log density."""

import math
import tracemalloc
import warnings

import numpy as np
import pytest
from scipy import special, stats

from mcmc_anim import UsageError
from mcmc_anim.common.expression import compiled
from mcmc_anim.targets.density import density_of

INF, NAN, LOG = math.inf, math.nan, math.log
DATA = np.random.default_rng(1).normal(3, 2, 11)


@pytest.fixture(autouse=True)
def as_the_caller_does():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize(
    ("formula", "x", "log"),
    [
        ("x^6000*(1-x)^4000", 0.6, 6000 * LOG(0.6) + 4000 * LOG(0.4)),
        ("x^0 * (1-x)^3", 0, 0),
        ("x^x", 0, 0),
        ("(x>0)*x^(-0.5)", -2, -INF),
        ("2*(x>0)*3/sqrt(x) + 1", -2, 0),
        ("x^(-0.5)", -2, NAN),
        ("x^(-0.5)", 0, INF),
        ("x^3", -2, NAN),
        ("-x^3001", -2, 3001 * LOG(2)),
        ("(-2)^x", 4, LOG(16)),
        ("where(x < 0, exp(x), sqrt(x))", -5000, -5000),
        ("exp(-x)/(1+exp(-x))^2", -5000, -5000),
        ("1/cosh(x)", 5000, LOG(2) - 5000),
        ("x/sinh(x)", -5000, LOG(10_000) - 5000),
        ("x^3/(exp(x)-1)", 1e-20, 2 * LOG(1e-20)),
        ("x^3/(exp(x)-1)", 5000, 3 * LOG(5000) - 5000),
        ("1 - (1 - exp(-x))^3", 100, LOG(3) - 100),
        ("exp(-x^2) + exp(-(x-100)^2)", 50, LOG(2) - 2500),
        ("max(exp(-x), exp(-2*x))", 5000, -5000),
        ("min(exp(-x), exp(-2*x))", 5000, -10_000),
        ("exp(-((x - 2459000.5) * 1024)^2)", 2459000.5 + 2**-10, -1),
        ("choose(2000, k) / 2^2000", 900, stats.binom.logpmf(900, 2000, 0.5)),
        ("choose(10, k)", 11, -INF),
        ("500^k * e^-500 / factorial(k)", 480, stats.poisson.logpmf(480, 500)),
        ("3^k / factorial(k)", -2, -INF),
        ("exp(-𝑦²) × π", 3, LOG(math.pi) - 9),
        ("lambda⁻¹² * gamma(lambda)", 4, LOG(6) - 12 * LOG(4)),
    ],
)
def test_a_typed_density_has_the_right_logarithm(formula, x, log):
    found = density_of(formula).log(np.array([float(x)]))
    assert found == pytest.approx([log], rel=1e-11, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "log"),
    [
        ("log(exp(-x^2) + exp(-(x-100)^2))", LOG(2) - 2500),
        ("-log1p(exp(100*x))", -5000),
        ("log10(x^1000)", 1000 * math.log10(50)),
        ("where(x < 0, x, -inf)", -INF),
    ],
)
def test_a_typed_log_density_does_not_underflow_inside(text, log):
    assert density_of(log_density=text).log(np.array([50.0])) == pytest.approx([log])


def test_random_formulas_agree_with_plain_arithmetic():
    rng = np.random.default_rng(1)
    forms = ["({}+{})", "({}-{})", "({}*{})", "({}/(3+abs({})))", "(-{})", "({})^3", "({})^2"]
    forms += ["exp(sin({}))", "max({},{})", "min({},{})", "where(x>y,{},{})", "sinh(cos({}))"]

    def formula(depth):
        if not depth:
            return rng.choice(["x", "y", "1.5", "exp(x)", "(x>0)"])
        return rng.choice(forms).format(formula(depth - 1), formula(depth - 1))

    x, y = rng.normal(size=(1, 9)), rng.normal(size=(8, 1))
    for _ in range(150):
        text = f"{formula(3)} + 0*x*y"
        density, plain = density_of(text), compiled(text)(x, y)
        assert np.nan_to_num(np.exp(density.log(x, y))) == pytest.approx(plain.clip(0), abs=1e-8)
        assert density.is_negative(x, y)[plain < -1e-8].all()


@pytest.mark.parametrize("count", [50, 5000])
def test_the_gamma_function_and_its_kin(count):
    x = np.concatenate([np.geomspace(1e-300, 1e15, count), np.linspace(-20.3, 30.1, count)])
    assert compiled("lgamma(x)")(x) == pytest.approx(special.gammaln(x), rel=1e-11, abs=1e-12)
    assert compiled("gamma(x)")(x[count:]) == pytest.approx(special.gamma(x[count:]), rel=1e-10)
    assert compiled("factorial(x) + choose(10, x)")(np.array([0.0, 5])).tolist() == [2, 372]


@pytest.mark.parametrize(
    ("given", "peaks"),
    [
        ({"formula": "x^2 * (0.5*exp(-x^2) + 9*exp(-1e9*(x-70)^2))"}, [0, 70]),
        ({"log_density": "log(exp(-x^2) + 1/(1+(x-70)^2)) - x"}, [0, 70]),
        ({"formula": "30 < x < 31"}, [30, 31]),
        ({"formula": "1 + x^2 + 3*x"}, []),
        ({"formula": "exp(-x)/(1+exp(-x))^2"}, []),
    ],
)
def test_clues_peak_where_mass_may_hide(given, peaks):
    x = np.arange(-100.0, 100)
    assert [x[clue(x).argmax()] for clue in density_of(**given).clues] == peaks


@pytest.mark.parametrize(
    ("function", "vectorised"),
    [
        (lambda mu, s: stats.norm.logpdf(DATA, mu, s).sum(), False),
        (lambda mu, s: -((DATA - mu) ** 2 / (2 * s**2)).sum() - 11 * np.log(s), False),
        (lambda mu, s: sum(-((d - mu) ** 2) / (2 * s**2) - math.log(s) for d in DATA), False),
        (lambda mu, s: stats.norm.logpdf(DATA[:, None], mu, s).sum(axis=0), True),
    ],
)
def test_a_likelihood_is_right_however_it_is_written(function, vectorised):
    density = density_of(log_density=function)
    mu, s = np.linspace(1, 5, 11), np.array([[-1.0], [1.0], [2.5]])
    with warnings.catch_warnings(action="error"):
        logs = density.log(mu[None], s)
    assert (density.names, density.vectorised) == (("mu", "s"), vectorised)
    assert np.isnan(logs[0]).all()
    assert np.ptp(logs[1:] - stats.norm.logpdf(DATA[:, None, None], mu, s[1:]).sum(0)) < 1e-9


def test_a_function_that_is_wrong_for_arrays_only_far_away_is_caught_there():
    density = density_of(lambda x: np.exp(-((x - 1e4) ** 2)) * np.size(x))
    x = np.linspace(9999, 10_001, 1001)
    assert density.log(x) == pytest.approx(-((x - 1e4) ** 2))
    assert density.plain


def test_much_data_takes_little_memory():
    data = np.zeros((20_000, 1))
    density = density_of(log_density=lambda mu: -((data - mu) ** 2).sum(axis=0))
    tracemalloc.start()
    density.log(np.ones(2000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_a_discrete_function_may_need_ints():
    def poisson(k):
        return 3**k / math.factorial(k)

    density = density_of(poisson, discrete=True, ranges=((0, 30),))
    assert density.log(np.array([2.0])) == pytest.approx([LOG(4.5)])
    with pytest.raises(UsageError, match="both ends"):
        density_of(poisson, discrete=True)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (lambda x: missing * x, "NameError at x = 0.37: name 'missing'"),  # noqa: F821
        (lambda x: math.log(-1), "every point"),
        (lambda x: None, "one real number"),
        (stats.norm([0, 1]), "one real number"),
        (stats.norm(0, -1), "not valid"),
        (stats.gamma, "TypeError"),
    ],
)
def test_a_broken_function_gets_one_error(given, cause):
    with pytest.raises(UsageError, match=cause):
        density_of(given)


def test_distributions():
    x, y = np.array([[1.0, 2, 3]]), np.array([[0.5], [4]])
    gamma, poisson = density_of(stats.gamma(3)), density_of(stats.poisson(3))
    assert (gamma.support, gamma.discrete, poisson.discrete) == (((0, INF),), False, True)
    assert gamma.log(x) == pytest.approx(stats.gamma.logpdf(x, 3))
    assert poisson.log(x) == pytest.approx(stats.poisson.logpmf(x, 3))
    for joint in (stats.multivariate_normal([1, 5]), stats.multivariate_t([1, 5], df=3)):
        assert density_of(joint).vectorised
        assert density_of(joint).log(x, y)[1, 2] == pytest.approx(joint.logpdf([3, 4]))


@pytest.mark.skipif(not hasattr(stats, "Binomial"), reason="needs SciPy 1.16")
def test_scipys_newer_distributions():
    normal, binomial = (
        density_of(stats.Normal(mu=1, sigma=2)),
        density_of(stats.Binomial(n=9, p=0.3)),
    )
    x = np.array([1.0, 2])
    assert (normal.discrete, binomial.discrete) == (False, True)
    assert normal.log(x) == pytest.approx(stats.norm.logpdf(x, 1, 2))
    assert binomial.log(x) == pytest.approx(stats.binom.logpmf(x, 9, 0.3))
