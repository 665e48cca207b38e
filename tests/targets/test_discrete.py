"""Formulas of whole numbers."""

import numpy as np
import pytest
from known_densities import KNOWN, RIGHT, outcome
from scipy import stats

from mcmc_anim import Settings, animate
from mcmc_anim.errors import UsageError
from mcmc_anim.scene.space.axis_labels import scale_of, ticks_along
from mcmc_anim.targets.input import from_formula

ISLANDS = KNOWN["islands"].options


@pytest.mark.parametrize("name", ["islands", "Poisson, a million", "zeta"])
@pytest.mark.parametrize("sampler", ["mh", "rejection", "slice"])
def test_the_samples_are_right(name, sampler):
    assert outcome(KNOWN[name], sampler=sampler, samples=4000, seed=1) == (RIGHT, "")


def test_the_traveller_hops_to_a_neighbour_and_reaches_both_ends():
    islands = animate(**ISLANDS, textbook=True, samples=3000, seed=1).trace.x
    assert set(islands) == set(range(1, 11))
    assert set(np.diff(islands)) == {-1, 0, 1}


def test_a_mass_function_needs_no_option():
    counts = animate(formula=stats.binom(4, 0.5), samples=1000, seed=1).trace.x
    assert set(counts) == {0, 1, 2, 3, 4}


def test_one_number_can_have_all_the_mass(tmp_path):
    film = animate(formula="k", range="2.5:3.5", discrete=True, samples=50, frames=3, seed=1)
    assert set(film.trace.x) == {3}
    film.save(tmp_path / "one.png")


def test_a_kernel_is_handed_whole_numbers_even_after_a_jump():
    seen = []

    def stay(x, log_p, rng):
        seen.append(x[0])
        return x

    animate(**ISLANDS, kernel=stay, jump_rate=0.5, samples=400, seed=1)
    assert set(seen) == set(range(1, 11))


def test_draws_are_checked_against_it():
    def problem(draws):
        return animate(formula=stats.poisson(3), draws=draws[:, None]).diagnostics.problem

    rng = np.random.default_rng(1)
    assert problem(rng.poisson(3, 5000)) is None
    assert "should have" in problem(rng.poisson(3.6, 5000))
    with pytest.raises(UsageError, match=r"whole numbers.*\.25"):
        problem(rng.poisson(3, 100) + 0.25)


def test_a_step_size_is_refused_for_steps_to_a_neighbour():
    with pytest.raises(UsageError, match="neighbour"):
        animate(**ISLANDS, step_size=0.1)


def test_each_number_has_a_bar_and_a_tick_and_the_walker_stands_in_the_middle():
    input = from_formula(Settings(**ISLANDS))
    plot, numbers = input.plot, np.arange(1, 11)
    heights = np.ptp(plot.outline[..., 1], axis=1)
    assert heights / heights[0] == pytest.approx(numbers)
    assert plot.place(numbers[:, None] + 0.4)[:, 0] == pytest.approx(plot.outline[..., 0].mean(1))
    assert [tick.value for tick in ticks_along(scale_of(input, 0), 0, 300)] == list(numbers)


def test_no_tick_stands_between_two_numbers():
    input = from_formula(Settings(formula="1 + k", range="0:2", discrete=True))
    assert [tick.label for tick in ticks_along(scale_of(input, 0), 0, 900)] == ["0", "1", "2"]
