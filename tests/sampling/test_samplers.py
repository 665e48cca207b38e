import numpy as np
import pytest
from helpers import ASSETS, drawing, frames_of, target_of
from PIL import Image, ImageDraw

from mcmc_anim import animate
from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.sampling.facts import Doublings
from mcmc_anim.sampling.leapfrog import Particle, leapfrog
from mcmc_anim.sampling.tiles import Tiles

WALKERS = [name for name, row in SAMPLERS.items() if "walk" in row.records]
JUMPERS = [name for name in WALKERS if "jump_rate" in SAMPLERS[name].uses]

EXAM = np.full(
    (47, 61), 255, np.uint8
)  # stripes, a ramp, and a block in rows and columns of its own
EXAM[3:24, 3:20:3] = 40
EXAM[3:24, 22:42] = np.linspace(240, 0, 20)
EXAM[26:44, 43:60] = 200


def error_ratio(sampler, **options):
    """Pixel by pixel, the distance to the target over that of independent draws."""
    trace = animate(EXAM, sampler=sampler, samples=150_000, seed=1, **options).trace
    truth = (255.0 - EXAM).ravel() / (255.0 - EXAM).sum()
    counts = np.bincount(trace.y.astype(int) * 61 + trace.x.astype(int), minlength=EXAM.size)
    assert not counts[truth == 0].any()
    independent = np.random.default_rng(0).multinomial(len(trace), truth, 20)
    expected = len(trace) * truth
    return np.abs(counts - expected).sum() / np.abs(independent - expected).sum(axis=1).mean()


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_long_runs_match_the_target(sampler):
    assert error_ratio(sampler, **{"thin": 6} if sampler in WALKERS else {}) < 1.6


@pytest.mark.parametrize("sampler", JUMPERS)
def test_the_same_test_fails_without_the_hastings_term(sampler, monkeypatch):
    monkeypatch.setattr(Tiles, "log_density", lambda self, points: np.zeros(len(points)))
    assert error_ratio(sampler, thin=6) > 1.6


@pytest.mark.parametrize("sampler", WALKERS)
def test_the_local_moves_alone_keep_the_target(sampler):
    gray = np.tile(np.linspace(230, 0, 12).astype(np.uint8), (10, 1))
    width = {"step_size": 0.4} if "step_size" in SAMPLERS[sampler].uses else {}
    options = {"samples": 60_000, "chains": 600, "thin": 4, **width}
    options |= {"jump_rate": 0} if sampler in JUMPERS else {}
    trace = animate(gray, sampler=sampler, density="darkness", seed=1, **options).trace
    truth = (255.0 - gray[0]) / (255.0 - gray[0]).sum()
    assert np.bincount(trace.x.astype(int)) / len(trace) == pytest.approx(truth, abs=0.006)
    assert np.bincount(trace.y.astype(int)) / len(trace) == pytest.approx(0.1, abs=0.006)


def trap(name):
    image = Image.new("L", (1500, 1500), 255)
    pen = ImageDraw.Draw(image)
    if name == "hairline":
        pen.line((10, 30, 1490, 1400), 0)
    corners = {
        "two dots": [(40, 50), (1450, 1400)],
        "specks": np.random.default_rng(0).integers(10, 1490, (80, 2)).tolist(),
    }
    for size, (x, y) in enumerate(corners.get(name, [])):
        pen.rectangle((x, y, x + 2 + size % 2 * 2, y + 2), 0)
    return np.asarray(image)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("name", ["hairline", "two dots", "specks"])
def test_traps(sampler, name):
    gray = trap(name)
    film = animate(gray, sampler=sampler, seed=2)
    assert (gray[film.trace.y.astype(int), film.trace.x.astype(int)] == 0).all()
    assert film.diagnostics.tv_ratio < 5


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("samples", [1, 7, 1001])
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (5, 5)])
def test_exact_counts_on_degenerate_pictures(sampler, samples, shape):
    samples = max(samples, SAMPLERS[sampler].least_chains)
    trace = animate(np.zeros(shape, np.uint8), sampler=sampler, samples=samples, seed=1).trace
    assert len(trace) == samples
    assert ((trace.x >= 0) & (trace.x < shape[1]) & (trace.y >= 0) & (trace.y < shape[0])).all()


@pytest.mark.parametrize("name", ["orbit", "tide", "fox", "logo"])
def test_mh_is_close_to_the_target_and_still_a_walk(name):
    film = animate(ASSETS / f"{name}.png", seed=1)
    trace, chains = film.trace, film.diagnostics.chains
    moves = np.hypot(trace.x[chains:] - trace.x[:-chains], trace.y[chains:] - trace.y[:-chains])
    assert film.diagnostics.tv_ratio < 2.2
    assert (moves > 0).mean() > 0.7
    assert (moves[moves > 0] < max(np.ptp(trace.x), np.ptp(trace.y)) / 6).mean() > 0.75


@pytest.mark.parametrize("sampler", ["gibbs", "mh"])
def test_textbook_samplers_stick(sampler):
    trace = animate(drawing(), sampler=sampler, jump_rate=0, chains=6, seed=1).trace
    assert all(np.ptp((trace.y[trace.chain == chain] < 52) * 1) == 0 for chain in range(6))


def test_a_hairline_beside_a_large_fill_gets_its_share_from_every_seed():
    gray = np.full((400, 400), 255, np.uint8)
    gray[20:200, 20:380], gray[300, 20:380], gray[350, 20:380] = 0, 0, 0
    shares = [(animate(gray, seed=seed).trace.y > 250).mean() for seed in range(8)]
    assert shares == pytest.approx([2 / 182] * 8, rel=0.6)


def test_a_rejection_repeats_the_point():
    film = animate(drawing(), chains=1, thin=1, jump_rate=0, step_size=0.3, seed=1)
    repeats = (np.diff(film.trace.x) == 0).mean()
    assert repeats == pytest.approx(1 - film.diagnostics.acceptance, abs=0.001)
    assert repeats > 0.5


def test_burn_in_and_thinning_select_from_one_chain():
    def xs(**options):
        return animate(drawing(), chains=1, jump_rate=0, seed=1, **options).trace.x

    every = xs(burn_in=0, thin=1, samples=330)
    assert (xs(burn_in=30, thin=3, samples=100) == every[32::3]).all()


def test_jump_rate_is_a_share_of_steps():
    trace = animate(drawing(), chains=1, thin=1, jump_rate=0.3, step_size=0.0001, seed=1).trace
    assert 0.18 < (np.abs(np.diff(trace.x)) > 0.1).mean() <= 0.3


def test_leapfrog_is_reversible():
    rng, gradient = np.random.default_rng(0), target_of(drawing()).gradient(np.full(2, 2))
    start = particle = Particle.pushed(rng.uniform(10, 60, (50, 2)), gradient, rng)
    for leap in [1.5] * 8:
        particle = leapfrog(particle, gradient, leap)
    assert particle.momentum != pytest.approx(start.momentum)
    for leap in [-1.5] * 8:
        particle = leapfrog(particle, gradient, leap)
    assert np.array(particle) == pytest.approx(np.array(start))


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_the_style_does_not_change_the_draws(sampler):
    dots, explained = (
        animate(drawing(), sampler=sampler, style=style, samples=900, seed=4).trace
        for style in ("dots", "explain")
    )
    assert (dots.x == explained.x).all()


def test_giving_the_default_number_of_chains_changes_nothing():
    films = [animate(drawing(), frames=4, size=64, seed=1, **more) for more in ({}, {"chains": 32})]
    assert (frames_of(films[0]) == frames_of(films[1])).all()


def test_textbook_tempering_weighs_the_modes_by_swaps_that_are_not_walks():
    run = animate(
        formula="modes", sampler="tempering", textbook=True, style="explain", samples=30_000, seed=1
    )._runs
    x, y = run.trace.points.T
    mode = np.select([x > 1, y > 0.5], [1, 2])
    assert np.bincount(mode) / len(mode) == pytest.approx([0.5, 0.3, 0.2], abs=0.06)
    assert run.trace.walked[1:][np.diff(mode) != 0].mean() < 0.05
    assert len(run.trace.events[0].facts[-1].powers) == 3


@pytest.mark.parametrize("sampler", ["mala", "nuts"])
def test_gradient_samplers_leave_a_steep_tail_without_jumps(sampler):
    options = {"jump_rate": 0, "thin": 1, "chains": 200, "samples": 4000}
    trace = animate(formula="banana", sampler=sampler, seed=1, **options).trace
    assert np.ptp(trace.x.reshape(-1, 200), axis=0).all()


@pytest.mark.parametrize("picture", ["fox.png", "logo.png", "orbit.png", "dusk.jpg", "square"])
def test_most_trajectories_on_a_picture_end_by_a_u_turn(picture):
    source = np.zeros((50, 50), np.uint8) if picture == "square" else ASSETS / picture
    events = animate(
        source, sampler="nuts", style="explain", samples=2000, seed=1
    )._runs.trace.events
    turned = [fact.turned for event in events if (fact := event.fact(Doublings))]
    assert np.mean(turned) > 0.85
