"""A quick part of benchmarks/densities.py, and random members of three families."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from known_densities import KNOWN, RIGHT, WRONG, Known, logged, outcome, plain, standard_errors
from scipy import stats

RUN = {"samples": 4000, "seed": 1}
few = settings(max_examples=12, derandomize=True, deadline=None, database=None)


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


@pytest.mark.parametrize(
    ("name", "sampler"),
    [
        ("IQ", "mh"),
        ("coin, 1,100 flips", "mh"),
        ("narrow at a million", "hmc"),
        ("Cauchy", "mh"),
        ("pole at 0", "rejection"),
        ("pole at 1", "gibbs"),
        ("spike aside", "mh"),
        ("far modes", "slice"),
        ("mean and deviation, 10", "mh"),
        ("funnel", "rejection"),
    ],
)
def test_a_known_density_is_sampled_rightly(name, sampler):
    assert outcome(KNOWN[name], sampler=sampler, **RUN) == (RIGHT, "")


@pytest.mark.parametrize("truth", [stats.norm(102, 15), stats.norm(100, 17)])
def test_the_judge_sees_a_small_error(truth):
    assert outcome(Known(KNOWN["IQ"].options, (truth,)), **RUN)[0] == WRONG


def test_the_judge_sees_a_tail_that_is_cut():
    draws = stats.cauchy().rvs(10_000, random_state=1).clip(max=20)
    errors = standard_errors(draws, np.zeros(len(draws), int), stats.cauchy())
    assert max(errors.values()) > 6


@few
@given(st.sampled_from([-1, 1]), powers_of_ten(-6, 6), powers_of_ten(-4, 6))
def test_any_normal(sign, distance, deviation):
    mean = sign * distance
    known = plain(f"exp(-(x-({mean}))^2/(2*{deviation}^2))", stats.norm(mean, deviation))
    assert outcome(known, **RUN) == (RIGHT, "")


@few
@given(powers_of_ten(-1, 6), powers_of_ten(-6, 6))
def test_any_gamma(shape, rate):
    known = logged(f"({shape}-1)*log(x) - {rate}*x", stats.gamma(shape, scale=1 / rate))
    assert outcome(known, **RUN) == (RIGHT, "")


@few
@given(powers_of_ten(-0.5, 6), powers_of_ten(-0.5, 6))
def test_any_beta(a, b):
    known = plain(f"p^({a}-1) * (1-p)^({b}-1)", stats.beta(a, b), range="0:1")
    assert outcome(known, **RUN) == (RIGHT, "")
