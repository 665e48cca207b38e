"""The search for a density's mass, against known answers."""

import re

import numpy as np
import pytest
from scipy import stats

from mcmc_anim import animate
from mcmc_anim.errors import UsageError
from mcmc_anim.options.formula import plot_range
from mcmc_anim.targets.density import density_of
from mcmc_anim.targets.formula import FormulaTarget


def target_of(formula, ranges=None):
    return FormulaTarget(density_of(formula), ranges and plot_range(ranges))


def grid_cdf(target, places):
    return np.interp(places, target.grid.edges[0], np.append(0, target.grid.pmf.cumsum()))


def moments(target):
    grid = target.grid
    points = grid.coordinates(grid.centres).reshape(-1, grid.dimensions)
    mean = grid.pmf.ravel() @ points
    return mean, np.sqrt(grid.pmf.ravel() @ (points - mean) ** 2)


def plotted_range(target):
    bins = target.bins
    return np.sort(bins.coordinates(np.array([0 * bins.extent, bins.extent])).T)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("exp(-(x - 2459000.5)^2 / 2e-6)", stats.norm(2459000.5, 0.001)),
        ("exp(-x^2 / 2e-24)", stats.norm(0, 1e-12)),
        ("exp(-(x + 3e20)^2 / 2e36)", stats.norm(-3e20, 1e18)),
        ("x^(-0.9) * exp(-x)", stats.gamma(0.1)),
        ("x^(-0.99) * exp(-x)", stats.gamma(0.01)),
        ("1 / (1 + x^2)", stats.cauchy()),
        ("(x > 1) * x^(-1.2)", stats.pareto(0.2)),
        ("exp(-log(x)^2 / 50) / x", stats.lognorm(5)),
    ],
)
def test_the_grid_has_the_quantiles(formula, truth):
    shares = np.array([0.01, 0.1, 0.5, 0.9, 0.999])
    found = grid_cdf(target_of(formula), truth.ppf(shares))
    assert found == pytest.approx(shares, abs=0.001)
    assert 1 - found[-1] == pytest.approx(0.001, rel=0.25)


def test_a_pole_keeps_the_mass_that_is_nearer_than_floats_can_go():
    """A sixth of this density lies within one float of 1."""
    target = target_of("(x * (1 - x))^(-0.95)")
    assert grid_cdf(target, 0.5) == pytest.approx(0.5, abs=0.002)


def test_a_function_with_a_spike_of_the_stated_width():
    width = 8 / 100_000

    def spiked(x):
        return np.exp(-(x**2) / 2) + np.exp(-(((x - 1.23456) / width) ** 2) / 2) / width

    below, above = grid_cdf(target_of(spiked), [1.233, 1.236])
    assert above - below == pytest.approx(0.5, abs=0.01)


def test_a_function_with_a_spike_of_the_stated_width_in_two_dimensions():
    width = 8 / 1000

    def spiked(x, y):
        spike = np.exp(-((x - 1.234) ** 2 + (y + 0.567) ** 2) / (2 * width**2)) / width**2
        return np.exp(-(x**2 + y**2) / 2) + spike

    assert moments(target_of(spiked))[0] == pytest.approx([0.617, -0.2835], abs=0.01)


def test_a_thin_ridge_far_from_the_origin():
    u, v = "(x - 1000)", "((y + 500) / 3)"
    target = target_of(f"exp(-({u}^2 - 2*0.999*{u}*{v} + {v}^2) / (2 * (1 - 0.999^2)))")
    mean, deviation = moments(target)
    assert mean == pytest.approx([1000, -500], abs=0.01)
    assert deviation == pytest.approx([1, 3], rel=0.01)


def test_a_curved_ridge_is_followed_beyond_the_plot():
    mean, _ = moments(target_of("exp(-(x - 1)^2 / 20 - 5 * (y - x^2)^2)"))
    assert mean == pytest.approx([1, 11], rel=0.01)


def test_a_ridge_between_the_nodes_is_refused():
    with pytest.raises(UsageError, match="too fine"):
        target_of("exp(-x^2 - 1e9 * (y - 0.7 * x)^2)")


def test_the_plot_shows_the_bulk_and_the_tails_are_sampled():
    ((low, high),) = plotted_range(target_of("exp(-(x - 100)^2 / (2 * 15^2))"))
    assert 35 < low < 55 and 145 < high < 165
    cauchy = target_of("1 / (1 + x^2)")
    ((low, high),) = plotted_range(cauchy)
    assert high < 40
    assert cauchy.bins.pmf.sum() == pytest.approx(np.diff(stats.cauchy.cdf([low, high])), abs=1e-4)


def test_a_given_range_is_the_plot_unless_the_mass_would_be_a_line_in_it():
    assert plotted_range(target_of("x^6 * (1 - x)^4", "0:1")).tolist() == [[0, 1]]
    ((low, high),) = plotted_range(target_of("x^60000 * (1 - x)^40000", "0:1"))
    assert 0.59 < low < high < 0.61


def test_exact_draws_from_the_funnel_pass_and_cut_ones_fail():
    rng = np.random.default_rng(1)
    y = rng.normal(0, 3, 20_000)
    draws = np.column_stack([rng.normal(0, np.exp(y / 2)), y])
    assert animate(formula="funnel", draws=draws).diagnostics.problem is None
    cut = draws[(np.abs(draws) < (12, 8)).all(axis=1)]
    assert animate(formula="funnel", draws=cut).diagnostics.problem


@pytest.mark.parametrize(
    ("formula", "cause", "suggested"),
    [
        ("x^2 * exp(-x)", "x goes to −∞", "0:"),
        ("x^2 * (1 - x)^4", "goes to", "0:1"),
        ("exp(-x)", "x goes to −∞", "0:"),
        ("1 / (1 + abs(x))", "goes to", "-10:10"),
        ("exp(x^2)", "goes to", "0:10"),
        ("exp(-x) / x", "near x = 0", "0.1:10"),
        ("exp(-(x - y)^2)", "goes to", "-10:10,-10:10"),
        ("exp(-x^2) + 0 * y", "y goes to", ":,-10:10"),
        ("exp(-(a + b - 10)^2 / 8)", "goes to", "-10:10,-10:10"),
        ("exp(cos(x))", "goes to", "-10:10"),
        ("sin(x)^2", "goes to", "-10:10"),
        ("1 / (1 + x^2 + y^2)", "goes to", "-10:10,-10:10"),
        ("1 / (1 + x^2 + y^2)^0.75", "goes to", "-10:10,-10:10"),
    ],
)
def test_an_infinite_mass_is_refused_with_a_range_that_works(formula, cause, suggested):
    with pytest.raises(UsageError, match=f"{cause}.*try --range={re.escape(suggested)}$"):
        target_of(formula)
    target_of(formula, suggested)


@pytest.mark.parametrize(
    "formula",
    [
        "exp(-x^2-y^2) * sin(1.466*x*y)^2 * (sin(7.353*x) * sin(4.098*y) > 0.56)",
        "exp(-abs(x) - abs(y - 0.631*x^2) / 0.071) * (sin(5.134*x) * sin(10.902*y) > 0.823)",
        "exp(-abs(x) - abs(y - 0.433*x^2) / 0.024) * (abs(x - 0.747*y) < 0.491)",
    ],
)
def test_no_island_is_stepped_over(formula):
    """The density is normalised by the mass that was found, so more would integrate past 1."""
    target = target_of(formula)
    x = np.linspace(-8, 8, 1601)
    y = np.linspace(-4, 16, 2001)
    points = np.stack(np.meshgrid(x, y), axis=-1)
    assert np.exp(target.log_density(points)).sum() * 0.01**2 == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("square", "margin"), [(1, 0.03), (9, 0.18), (25, 0.25)])
def test_a_band_is_found_from_either_side_of_its_edge(square, margin):
    centre = np.array([[np.sqrt(square), 0]])
    distance = f"abs(x^2 + y^2 - {square})"
    for formula in (f"{distance} < {margin}", f"where({distance} > {margin}, 0, 1)"):
        area = np.exp(-target_of(formula).log_density(centre))
        assert area == pytest.approx(2 * np.pi * margin, rel=0.03)


@pytest.mark.parametrize("formula", ["x % 1", "x % 2", "x % 0.25", "x - floor(x)"])
def test_a_sawtooth_does_not_end_where_floats_lose_their_fractions(formula):
    with pytest.raises(UsageError, match="--range"):
        target_of(formula)
    assert plotted_range(target_of(formula, "0:4")).tolist() == [[0, 4]]


@pytest.mark.parametrize("formula", ["exp(-((x - 1e15) / 2e3)^2)", "(x > 0) * (x < 1e15)"])
def test_mass_may_still_lie_that_far_out(formula):
    assert plotted_range(target_of(formula)).max() == pytest.approx(1e15, rel=0.2)


def test_a_ridge_with_heavy_tails_is_not_called_infinite():
    with pytest.raises(UsageError, match="too fine to weigh"):
        target_of("exp(-(y - x)^2) / (1 + x^2)")


def test_endless_islands_are_refused_only_if_much_of_their_mass_is_overlooked():
    assert target_of("(sin(15*x) * sin(15*y) > 0.5) / (1 + x^2 + y^2)^2").smooth
    with pytest.raises(UsageError, match="too fine to weigh"):
        target_of("(sin(6*x) * sin(6*y) > 0.9) / (1 + x^2) / (1 + y^2)")
