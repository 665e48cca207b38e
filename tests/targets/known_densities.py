"""Densities as statisticians type them, each with its true marginals, and a judge of samples."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

import mcmc_anim
from mcmc_anim.diagnostics.mixing import Mixing
from mcmc_anim.errors import AnimationError

RIGHT, REFUSED, FAILED, WRONG = "right", "refused", "failed its check", "SILENTLY WRONG"
MOST_ERRORS = 4.5  # standard errors, which a right figure passes once in 150,000 times
QUANTILES = 0.01, 0.25, 0.5, 0.75, 0.99
MOST_KURTOSIS = 100  # beyond it the mean and the variance of a run are far from Normal
LEAST_EFFECTIVE = 200  # samples that a run is held to, so that a stuck one cannot excuse itself


class Known(NamedTuple):
    options: dict
    marginals: tuple  # for each variable: `cdf`, `ppf` and `stats`, as SciPy has them


class Normals:
    """A mixture. Each part is a weight, a mean and a deviation."""

    def __init__(self, *parts):
        weights, self.means, self.deviations = np.array(parts, float).T
        self.weights = weights / weights.sum()

    def cdf(self, x):
        return self.weights @ special.ndtr((x - self.means) / self.deviations)

    def ppf(self, share):
        return optimize.bisect(lambda x: self.cdf(x) - share, -1e6, 1e6)

    def stats(self, _moments):
        mean = self.weights @ self.means
        gaps, variances = self.means - mean, self.deviations**2
        variance = self.weights @ (variances + gaps**2)
        fourth = self.weights @ (3 * variances**2 + 6 * gaps**2 * variances + gaps**4)
        return mean, variance, fourth / variance**2 - 3


def _normal_given(mean_at, deviation_at):
    """A Normal whose mean and deviation depend on a standard Normal, by quadrature."""
    nodes = np.linspace(-9, 9, 901)
    return Normals(*[(np.exp(-(z**2) / 2), mean_at(z), deviation_at(z)) for z in nodes])


def plain(formula, *marginals, **options):
    return Known({"formula": formula, **options}, marginals)


def logged(log_density, *marginals, **options):
    return Known({"log_density": log_density, **options}, marginals)


def _coin(heads, tails):
    return plain(
        f"theta^{heads} * (1-theta)^{tails}", stats.beta(heads + 1, tails + 1), range="0:1"
    )


def _normal(mean, deviation):
    return plain(f"exp(-(x-{mean})^2/(2*{deviation}^2))", stats.norm(mean, deviation))


def _ridge(correlation):
    formula = f"exp(-(x^2 - 2*{correlation}*x*y + y^2) / (2*(1-{correlation}^2)))"
    return plain(formula, norm(), norm())


def _mean_and_deviation(n, mean, s):
    """Of n Normal observations, with the prior 1 / sigma."""
    return logged(
        f"-({n}*(mu-{mean})^2 + {n - 1}*{s}^2) / (2*sigma^2) - {n + 1}*log(sigma)",
        stats.t(n - 1, mean, s / n**0.5),
        _Root(stats.invgamma((n - 1) / 2, scale=(n - 1) * s**2 / 2)),
    )


class _Root:
    """The square root of a positive variable. It is judged by its quantiles."""

    def __init__(self, square):
        self.square = square

    def cdf(self, x):
        return self.square.cdf(x**2)

    def ppf(self, share):
        return self.square.ppf(share) ** 0.5

    def stats(self, _moments):
        return np.nan, np.nan, np.nan


norm, gamma, beta = stats.norm, stats.gamma, stats.beta
_funnel = _normal_given(lambda z: 0, lambda z: np.exp(1.5 * z))

# A range is given only where the formula is also positive outside the distribution's support.
KNOWN = {
    # Conjugate posteriors
    "coin, 10 flips": plain("theta^7 * (1-theta)^3", beta(8, 4)),
    "coin, 100 flips": _coin(62, 38),
    "coin, 1,074 flips": _coin(537, 537),
    "coin, 1,100 flips": _coin(600, 500),
    "coin, a million flips": _coin(300_000, 700_000),
    "coin, logged": logged("5200*log(p) + 4800*log(1-p)", beta(5201, 4801)),
    "rare event": logged("3*log(p) + 999997*log(1-p)", beta(4, 999_998)),
    "no failures": plain("p^1000", beta(1001, 1), range="0:1"),
    "rate, 10 counts": plain("lambda^31 * exp(-10*lambda)", gamma(32, scale=0.1)),
    "rate, a million counts": logged("4200000*log(r) - 1e6*r", gamma(4_200_001, scale=1e-6)),
    "variance, 20 values": plain("v^(-11) * exp(-45/v)", stats.invgamma(10, scale=45), range="0:"),
    "mean, 10,000 values": logged("-10000*(mu-98.6)^2/(2*0.7^2)", norm(98.6, 0.007)),
    # Places and scales
    "IQ": _normal(100, 15),
    "tiny at 0": _normal(0, 1e-6),
    "tiny at 1e-6": _normal(1e-6, 1e-7),
    "tiny at 1": _normal(1, 1e-6),
    "wide": _normal(0, 1e6),
    "narrow at a million": _normal(1e6, 1),
    "narrow at minus a million": plain("exp(-(x+1e6)^2/(2*0.001^2))", norm(-1e6, 1e-3)),
    "slow decay": plain("exp(-t/1e6)", stats.expon(scale=1e6), range="0:"),
    "quick decay": plain("exp(-1e6*t)", stats.expon(scale=1e-6), range="0:"),
    "Laplace": plain("exp(-abs(x-250)/3)", stats.laplace(250, 3)),
    "Gumbel": plain("exp(-x - exp(-x))", stats.gumbel_r()),
    "logistic": plain("exp(-x) / (1+exp(-x))^2", stats.logistic()),
    "uniform": plain("(x > 1000) * (x < 1001)", stats.uniform(1000, 1)),
    "Weibull": plain("x^0.5 * exp(-(x/2000)^1.5)", stats.weibull_min(1.5, scale=2000)),
    # Heavy tails
    "Cauchy": plain("1/(1+x^2)", stats.cauchy()),
    "far Cauchy": plain("1/(1+((x-5000)/0.1)^2)", stats.cauchy(5000, 0.1)),
    "Student, 3": plain("(1+t^2/3)^(-2)", stats.t(3)),
    "Student, a half": plain("(1+2*t^2)^(-0.75)", stats.t(0.5)),
    "Pareto": plain("x^(-2.5)", stats.pareto(1.5), range="1:"),
    "log-Normal": plain("exp(-log(x)^2/8) / x", stats.lognorm(2)),
    "Levy": plain("x^(-1.5) * exp(-1/(2*x))", stats.levy()),
    # Poles
    "pole at 0": plain("x^(-0.9) * exp(-x)", gamma(0.1)),
    "chi-squared, 1": plain("exp(-x/2) / sqrt(x)", stats.chi2(1)),
    "pole at 1": plain("x * (1-x)^(-0.7)", beta(2, 0.3)),
    "Jeffreys": plain("1/sqrt(p*(1-p))", beta(0.5, 0.5)),
    "pole within": plain("exp(-abs(x-3)) / sqrt(abs(x-3))", stats.dgamma(0.5, 3)),
    # Spikes and far modes
    "spike and slab": plain(
        "exp(-x^2/2) + 1e4*exp(-(x/1e-4)^2/2)", Normals((1, 0, 1), (1, 0, 1e-4))
    ),
    "spike aside": plain(
        "exp(-x^2/2) + 1e5*exp(-((x-1.2345)/1e-5)^2/2)",
        Normals((1, 0, 1), (1, 1.2345, 1e-5)),
    ),
    "far modes": plain("exp(-x^2/2) + 2*exp(-(x-1000)^2/2)", Normals((1, 0, 1), (2, 1000, 1))),
    "three scales": plain(
        "exp(-(x+50)^2/2) + 100*exp(-(x/0.01)^2/2) + exp(-((x-3e4)/100)^2/2)/100",
        Normals((1, -50, 1), (1, 0, 0.01), (1, 3e4, 100)),
    ),
    # Two dimensions
    "ridge, 0.99": _ridge(0.99),
    "ridge, 0.9999": _ridge(0.9999),
    "unlike scales": logged("-((a-1e5)/1e3)^2/2 - (b/1e-5)^2/2", norm(1e5, 1e3), norm(0, 1e-5)),
    "regression": logged(
        "-(alpha + 50*beta - 120)^2/(2*0.5^2) - (beta-2)^2/(2*0.1^2)",
        norm(20, 25.25**0.5),
        norm(2, 0.1),
    ),
    "banana": plain(
        "exp(-x^2/2 - (y-x^2)^2/(2*0.5^2))", norm(), _normal_given(np.square, lambda z: 0.5)
    ),
    "funnel": plain("funnel", _funnel, norm(0, 3)),
    "funnel, typed": logged("-y^2/18 - y/2 - x^2/(2*exp(y))", _funnel, norm(0, 3)),
    "mean and deviation, 10": _mean_and_deviation(10, 5.2, 1.3),
    "mean and deviation, 100,000": _mean_and_deviation(100_000, 170, 8),
    "Dirichlet": logged("2*log(p) + 4*log(q) + 6*log(1-p-q)", beta(3, 12), beta(5, 10)),
    "Cauchy in the plane": plain("(1+x^2+y^2)^(-1.5)", stats.cauchy(), stats.cauchy()),
    "far modes in the plane": plain(
        "exp(-(x^2+y^2)/2) + exp(-((x-200)^2+(y+300)^2)/2)",
        Normals((1, 0, 1), (1, 200, 1)),
        Normals((1, 0, 1), (1, -300, 1)),
    ),
    # Whole numbers
    "islands": plain("k", stats.betabinom(9, 2, 1, loc=1), range="1:10", discrete=True),
    "Poisson, 3": plain("3^k / factorial(k)", stats.poisson(3), discrete=True),
    "Poisson, a million": logged("k*log(1e6) - lgamma(k+1)", stats.poisson(1e6), discrete=True),
    "Binomial, 10,000": plain(
        "choose(10000, k) * 0.3^k * 0.7^(10000-k)", stats.binom(10_000, 0.3), discrete=True
    ),
    "geometric": plain("0.99^k", stats.geom(0.01), range="1:", discrete=True),
    "zeta": plain("k^(-2)", stats.zipf(2), range="1:", discrete=True),
}


def outcome(known, **options):
    """How a run ends, and in what words."""
    try:
        film = mcmc_anim.animate(**known.options, **options)
        problem = film.diagnostics.problem
    except AnimationError as error:
        return REFUSED, str(error)
    if problem:
        return FAILED, problem
    trace = film.trace
    for axis, truth in zip("xy", known.marginals, strict=False):
        for figure, errors in standard_errors(getattr(trace, axis), trace.chain, truth).items():
            if not abs(errors) < MOST_ERRORS:
                return WRONG, f"{figure} of {axis} is {errors:+.1f} standard errors off"
    return RIGHT, ""


def standard_errors(values, chain, truth):
    """How far each figure is from the truth. Each is the mean of a term with a known variance."""
    terms = {}
    for share in QUANTILES:
        place = truth.ppf(share)
        due = truth.cdf(place)
        if 0 < due < 1:
            terms[f"the mass up to {place:.6g}"] = ((values <= place) - due) / (due - due**2) ** 0.5
    mean, variance, excess = truth.stats("mvk")
    if excess < MOST_KURTOSIS:
        terms["the mean"] = standard = (values - mean) / variance**0.5
        terms["the deviation"] = (standard**2 - 1) / (excess + 2) ** 0.5
    return {name: term.mean() * _effective(term, chain) ** 0.5 for name, term in terms.items()}


def _effective(term, chain):
    """Samples that are not chains are held to the error of half as many independent ones."""
    if np.bincount(chain).max() < 4 or not np.ptp(term):
        return len(term) / 2
    return np.clip(Mixing(term, chain).ess, LEAST_EFFECTIVE, len(term))
