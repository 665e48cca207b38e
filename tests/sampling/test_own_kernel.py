"""`kernel=`: five lines of Metropolis, as a student writes them."""

import math

import numpy as np
import pytest
from helpers import decode, drawing, shapes_in

from mcmc_anim import AnimationError, CheckError, animate
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.shapes import Text

GAMMA = {"formula": "x^2 * exp(-x)", "range": "0:25"}


def metropolis(x, log_p, rng, width=1.5):
    proposal = x + width * rng.normal(size=x.shape)
    if np.log(rng.random()) < log_p(proposal) - log_p(x):
        return proposal
    return x


def on_pixels(x, log_p, rng):
    return metropolis(x, log_p, rng, 40)


def multiplicative(x, log_p, rng):
    proposal = x * np.exp(0.7 * rng.normal())
    hastings = math.log(proposal[0] / x[0])
    return proposal if math.log(rng.random()) < log_p(proposal) - log_p(x) + hastings else x


def without_hastings(x, log_p, rng):
    proposal = x * np.exp(0.7 * rng.normal())
    return proposal if math.log(rng.random()) < log_p(proposal) - log_p(x) else x


def verdict_by(accepts):
    def step(x, log_p, rng):
        proposal = x + 1.5 * rng.normal(size=x.shape)
        return proposal if accepts(log_p(proposal) - log_p(x), rng.random()) else x

    return step


def test_it_samples_in_the_targets_own_coordinates():
    x = animate(formula="exp(-(x - 7)^2 / 2)", range="0:14", kernel=metropolis, seed=1).trace.x
    assert (x.mean(), x.std()) == pytest.approx((7, 1), abs=0.08)
    assert animate(
        **GAMMA, kernel=multiplicative, check=True, seed=1
    ).trace.x.mean() == pytest.approx(3, abs=0.15)
    trace = animate(drawing(), kernel=on_pixels, check=True, seed=1).trace
    assert (np.asarray(drawing())[trace.y.astype(int), trace.x.astype(int), 1] < 255).all()


@pytest.mark.parametrize(
    "kernel",
    [
        without_hastings,
        verdict_by(lambda log_ratio, u: u < log_ratio),
        verdict_by(lambda log_ratio, u: math.log(u) > log_ratio),
        verdict_by(lambda log_ratio, u: math.log(u) < 2 * log_ratio),
        verdict_by(lambda log_ratio, u: log_ratio > -1),
        verdict_by(lambda log_ratio, u: True),
    ],
)
def test_the_check_fails_a_wrong_kernel(kernel):
    with pytest.raises(CheckError):
        animate(**GAMMA, kernel=kernel, check=True, seed=1)


def test_it_gets_nothing_that_was_not_asked_for():
    calls = []

    def count_up(x, log_p, rng):
        calls.append(x[0])
        x += 0.01  # its own copy
        return x

    options = {**GAMMA, "kernel": count_up, "chains": 1, "start": 1, "samples": 50, "burn_in": 10}
    assert animate(**options).trace.x == pytest.approx(1 + 0.01 * np.arange(11, 61))
    assert len(calls) == 60
    assert np.diff(animate(**options, thin=3).trace.x) == pytest.approx(0.03)
    assert np.abs(np.diff(animate(**options, jump_rate=0.5, seed=1).trace.x)).max() > 1


@pytest.mark.parametrize("style", ["dots", "trails", "lines", "density", "explain"])
@pytest.mark.parametrize("target", [GAMMA, {"formula": "ring"}, {"image": drawing()}], ids=len)
def test_every_style_plays_it(style, target):
    film = animate(
        **target, kernel=metropolis, style=style, samples=400, frames=6, size=300, seed=1
    )
    first, *_, last = decode(film.save("a.gif").path)[0]
    assert (first != last).any()


def test_its_proposals_and_rejections_are_explained():
    proposals = []

    def spied(x, log_p, rng):
        proposals.append(x + 3 * rng.normal(size=2))
        return proposals[-1] if np.log(rng.random()) < log_p(proposals[-1]) - log_p(x) else x

    options = {"textbook": True, "burn_in": 0, "samples": 300, "style": "explain", "seed": 1}
    film = animate(formula="gaussian", kernel=spied, size="900x500", **options)
    trace = film._runs.trace
    for event in trace.events:
        assert (event.path[-1] == proposals[event.step - 1]).all()
        assert event.accepted == (trace.points[event.step - 1] == event.path[-1]).all()
    frames = make_timeline(film._runs, film.settings, film.settings).frames()
    texts = shapes_in((shape for frame, _ in frames for layer in frame for shape in layer), Text)
    words = " ".join({text.words for text in texts})
    assert all(each in words for each in ("spied:", ": rejected", ": accepted", "trace of"))


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        (lambda x, log_p, rng: 1 / 0, r"raised ZeroDivisionError.*line \d+ of test_own_kernel.py"),
        (lambda x, log_p: x, "must take x, log_p and rng"),
        (lambda x, log_p, rng: None, "returned None"),
        (lambda x, log_p, rng: x[0], r"shaped \(2,\)"),
        (lambda x, log_p, rng: (x, True), r"shaped \(2,\)"),
        (lambda x, log_p, rng: x * np.nan, "not a finite point"),
        (lambda x, log_p, rng: log_p([1, 2, 3]), r"asked log_p of \[1, 2, 3\]"),
    ],
)
def test_a_faulty_kernel_gets_one_clear_error(kernel, cause):
    with pytest.raises(AnimationError, match=f"^the kernel lambda .*{cause}.*$"):
        animate(formula="gaussian", kernel=kernel)
