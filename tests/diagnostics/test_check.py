import json

import made_samplers as made
import numpy as np
import pytest
from helpers import ASSETS, drawing, target_of
from PIL import Image, ImageDraw

from mcmc_anim import animate
from mcmc_anim.diagnostics.check import check as check_in_coordinates
from mcmc_anim.diagnostics.regions import all_regions
from mcmc_anim.sampling import own_sampler
from mcmc_anim.sampling.trace import Trace
from mcmc_anim.targets.grid import Grid
from mcmc_anim.targets.target import Target

FOX = ASSETS / "fox.png"


def grid_target(*grid):
    return own_sampler.Target(Target(Grid(*grid)))


def picture_target(picture):
    return own_sampler.Target(target_of(picture))


def check(shown, trace):
    """Of a target and a trace as a user's sampler has them, in cells."""
    return check_in_coordinates(shown._target, trace.mapped(shown._target.grid.coordinates))


def bells(*centres, rows=200):
    y, x = np.ogrid[:rows, :400]
    return grid_target(sum(np.exp(-((x - c) ** 2 + (y - rows // 2) ** 2) / 450) for c in centres))


def strokes():
    image = Image.new("L", (300, 300), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((120, 120, 180, 180), "black")
    for inset in (10, 40, 70, 100):
        pen.ellipse((inset, inset, 300 - inset, 300 - inset), outline="black", width=3)
    return image


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sampler": "dmol", "temperature": 4, "samples": 10_000}, "of the samples are"),
        ({"sampler": made.junk, "samples": 10_000}, "where the target is zero"),
        ({"sampler": made.blind, "samples": 300}, "where the target is zero"),
        ({"sampler": made.one_point, "samples": 100}, "all 100 samples are the same point"),
        ({"sampler": made.without_part, "samples": 10_000}, "the box from"),
        ({"sampler": made.without_part, "samples": 300_000}, "the box from"),
        ({"sampler": made.flat, "samples": 10_000}, "of the peak density"),
        ({"sampler": made.flat, "samples": 300_000}, "of the peak density"),
    ],
)
def test_wrong_samplers_fail_and_say_why(options, words):
    assert words in animate(FOX, seed=1, **options).diagnostics.problem


@pytest.mark.parametrize("seed", range(3))
def test_metropolis_must_keep_its_repeats(seed):
    target, rng = picture_target(strokes()), np.random.default_rng(seed)
    right = made.metropolis(target, 100_000, rng, 40, 50)  # fewer would not have mixed
    wrong = made.metropolis(target, 10_000, rng, 40, 50, repeats=False)
    assert check(target, right).problem is None
    assert "should have" in check(target, wrong).problem


def test_a_missing_piece_is_placed_in_the_targets_coordinates():
    weights = np.zeros((100, 100))
    weights[:97, :50], weights[:, 51] = 1, 1.5
    points = made.draw(weights * (np.arange(100) < 50), 10_000, np.random.default_rng(0))
    assert check(grid_target(weights, (1000, 0), 2), Trace(points)).problem == (
        "the piece at (1103, 101) has none of the samples, and should have 3%"
    )


def test_pieces_agree_with_scipy():
    from scipy.ndimage import label

    ink = np.random.default_rng(0).random((60, 80)) < 0.58
    pieces = next(all_regions(Grid(ink * 1.0), np.flatnonzero(ink)))
    expected = label(ink)[0][ink]
    assert len(set(zip(pieces.bin, expected, strict=True))) == expected.max()
    assert np.count_nonzero(pieces.mass) == expected.max()
    assert pieces.mass[pieces.bin] == pytest.approx(np.bincount(expected)[expected] / ink.sum())


@pytest.mark.parametrize("ink", [np.s_[4, 4], np.s_[4, 2:-2], np.s_[4, 2::50]])
@pytest.mark.parametrize("sampler", ["mh", made.centres, made.even])
@pytest.mark.parametrize("samples", [50, 5000])
def test_right_samplers_pass_on_a_pixel_a_row_and_two_specks(ink, sampler, samples):
    pixels = np.full((9, 60), 255, np.uint8)
    pixels[ink] = 0
    film = animate(Image.fromarray(pixels), sampler=sampler, samples=samples, seed=1)
    assert film.diagnostics.problem is None


@pytest.mark.parametrize(
    "options",
    [
        {"sampler": "dmol", "raw": True, "samples": 300_000},
        {"sampler": "annealed", "samples": 100_000},
        {"sampler": made.even, "samples": 100_000},
        {"thin": 1, "samples": 10_000},
        {"thin": 1, "chains": 1, "samples": 1000},
    ],
)
def test_approximate_even_and_slow_samplers_pass(options):
    assert animate(FOX, seed=1, **options).diagnostics.problem is None


@pytest.mark.parametrize("rows", [1, 200])
def test_a_textbook_chain_passes_unless_it_is_stuck(rows):
    rng, one, two = np.random.default_rng(0), bells(200, rows=rows), bells(80, 320, rows=rows)
    step = (3, 3 if rows > 1 else 0)
    assert check(one, made.metropolis(one, 10_000, rng, step)).problem is None
    assert "should have" in check(two, made.metropolis(two, 10_000, rng, step)).problem


def test_junk_shows_in_tails_that_are_not_zero():
    target, rng = bells(200), np.random.default_rng(0)
    points = made.draw(target.pmf, 10_000, rng)
    assert check(target, Trace(points)) == (None, False)
    points[::33] = rng.random(points[::33].shape) * (400, 200)
    assert "of the peak density" in check(target, Trace(points)).problem


def test_too_few_samples_pass_and_say_so(cli, logo):
    code, _, errors = cli(logo, "--check", "-n", "20", "--frames", "2", "--seed", "1")
    assert (code, errors.count("too few"), errors.count("\n")) == (0, 1, 1)
    assert not animate(drawing(), samples=5000, seed=1, check=True).notes
    assert "too_few" not in json.loads(cli(logo, "--json", "-n", "20", "--frames", "2")[1])


def test_chains_that_never_move_fail_even_from_exact_starts():
    target = picture_target(drawing())
    points = np.tile(made.draw(target.pmf, 50, np.random.default_rng(0)), (20, 1))
    assert check(target, Trace(points, 50)).problem == "none of the 50 chains ever moved"


def test_a_far_tail_is_not_called_zero():
    film = animate(formula="exp(-x^2)", draws=np.random.default_rng(0).normal(15, 0.1, (500, 1)))
    assert "where the target is zero or all but zero, as at" in film.diagnostics.problem


def test_the_far_end_of_a_heavy_tail_may_hold_its_share_and_no_more():
    formula = "exp(-(y-x)^2/2) / (1 + x^2)"
    rng = np.random.default_rng(0)
    x = rng.standard_cauchy(300_000)
    draws = np.column_stack([x, rng.normal(x)])
    assert animate(formula=formula, draws=draws).diagnostics.problem is None
    draws[::200] = 1e6
    assert "all but zero" in animate(formula=formula, draws=draws).diagnostics.problem
    draws[::50] = 3000
    assert "far out in the tails" in animate(formula=formula, draws=draws).diagnostics.problem


def test_a_light_tail_has_no_such_allowance():
    draws = np.random.default_rng(0).standard_normal((20_000, 1))
    draws[::200] = 7
    assert "all but zero" in animate(formula="exp(-x^2/2)", draws=draws).diagnostics.problem


@pytest.mark.parametrize(
    "formula",
    [
        "abs(x^2+y^2-1) < .01",
        "(abs(y-sin(3*x))<.02) * exp(-x^2)",
        "(abs(hypot(x,y)-2)<0.02) + 1e-4*exp(-(x^2+y^2)/2)",
        "exp(-(x^2+y^2)/2 - 20*(abs(hypot(x,y)-2)>0.02))",
        "(sin(2*x)*sin(2*y)>0.5) / (1+x^2) / (1+y^2)",
    ],
)
def test_exact_draws_pass_on_a_thin_shape_with_hard_edges(formula):
    film = animate(formula=formula, sampler="rejection", samples=20_000, seed=1)
    assert film.diagnostics.problem is None


@pytest.mark.parametrize(("width", "passes"), [(0.9, False), (1, True), (1.1, False)])
def test_the_width_of_a_thin_smooth_ridge_is_judged(width, passes):
    x, across = np.random.default_rng(0).standard_normal((2, 10_000))
    draws = np.column_stack([x, x + width * across / 100])
    film = animate(formula="exp(-x^2/2 - 5000*(y-x)^2)", draws=draws)
    assert (film.diagnostics.problem is None) == passes
