import tracemalloc

import numpy as np
import pytest
from helpers import ASSETS, BLUE, RED, drawing
from PIL import Image
from scipy import optimize, special, stats

from mcmc_anim import animate
from mcmc_anim.sampling.dmol import colors, positions
from mcmc_anim.sampling.dmol import distribution as d

VALUES = np.arange(256.0)
SHAPE = (14, 19)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def log_likelihood(model, pixels, shape):
    """The model's definition, for (n, 5) pixels. Training reaches the same numbers faster."""
    values = pixels[:, None, :]
    means = np.repeat(model.means[None], len(pixels), axis=0)
    means[..., d.RED :] += d.color_shift(model.coupling, values[..., d.RED :])
    tops = np.array([shape[1] - 1, shape[0] - 1, 255, 255, 255])
    each = d.log_bin_probability(values, means, np.exp(model.log_scales), tops)
    return special.logsumexp(model.logits + each.sum(axis=-1), axis=-1) - special.logsumexp(
        model.logits
    )


def mixture():
    means = np.array([(4, 3, 200, 10, 90), (13.5, 9, 30, 120, 250)], float)
    scales = np.array([(1, 1.5, 2, 1, 1), (2, 0.8, 1, 3, 2)])
    coupling = np.array([(0.5, 0, 0.2), (0, -1, 0.1)])
    return d.Mixture(np.log([0.3, 0.7]), means, np.log(scales), coupling)


@pytest.mark.parametrize("mean", [-1e4, -3, 0.5, 127.25, 255, 1e4])
@pytest.mark.parametrize("scale", [1e-3, 0.3, 20, 1e4])
def test_bins_sum_to_one(mean, scale):
    log = d.log_bin_probability(VALUES, mean, scale, 255)
    assert np.isfinite(log).all()
    assert np.exp(log).sum() == pytest.approx(1, abs=1e-9)
    quick = d.bins(*(np.float32(each) for each in (VALUES, mean, scale)), 255)[0]
    assert quick == pytest.approx(np.exp(log), abs=1e-6)


def test_bins_agree_with_scipy():
    edges = np.r_[-np.inf, VALUES[1:] - 0.5, np.inf]
    expected = np.diff(stats.logistic.cdf(edges, 250, 9))
    assert np.exp(d.log_bin_probability(VALUES, 250, 9, 255)) == pytest.approx(expected, rel=1e-9)


def test_the_likelihood_agrees_with_scipy():
    model, pixel = mixture(), np.array([6, 5, 198, 110, 112.0])
    terms = []
    for weight, mean, scale, (a, b, c) in zip(
        (0.3, 0.7), model.means, np.exp(model.log_scales), model.coupling, strict=True
    ):
        mean = mean + np.array([0, 0, 0, a * pixel[2], b * pixel[2] + c * pixel[3]])
        each = stats.logistic.cdf(pixel + 0.5, mean, scale) - stats.logistic.cdf(
            pixel - 0.5, mean, scale
        )
        terms.append(weight * each.prod())
    assert log_likelihood(model, pixel[None], SHAPE)[0] == pytest.approx(np.log(sum(terms)))
    assert np.isfinite(log_likelihood(model, np.array([[18, 0, 255, 0, 0.0]]), SHAPE)).all()


def exact_position_pmf(model):
    scales = np.exp(model.log_scales)
    x, y = (
        d.log_bin_probability(
            np.arange(n), model.means[:, axis, None], scales[:, axis, None], n - 1
        )
        for axis, n in enumerate(SHAPE[::-1])
    )
    return np.einsum("k,ky,kx->yx", special.softmax(model.logits), np.exp(y), np.exp(x))


def test_position_gradients_agree_with_finite_differences(rng):
    model, pmf = mixture(), rng.dirichlet(np.ones(14 * 19)).reshape(SHAPE)

    def loss(flat):
        logits, means, log_scales = np.hsplit(flat.reshape(2, 5), [1, 3])
        return positions.loss(
            pmf, exact_position_pmf(d.Mixture(logits[:, 0], means, log_scales, None))
        )

    start = np.column_stack([model.logits, model.means[:, :2], model.log_scales[:, :2]]).ravel()
    gradient = positions.loss_gradient(model, pmf)[0].ravel()
    assert gradient == pytest.approx(optimize.approx_fprime(start, loss), abs=2e-3)


def test_colour_gradients_agree_with_finite_differences(rng):
    rgb = rng.normal(240, 12, (1, 40, 3)).round().clip(0, 255)
    offsets, weights = rgb - 240, rng.dirichlet(np.ones(40))[None]

    def loss(flat):
        means, log_scales, coupling = flat.reshape(3, 3)
        shifted = means + d.color_shift(coupling, offsets)
        return -(
            weights[..., None] * d.log_bin_probability(rgb, shifted, np.exp(log_scales), 255)
        ).sum()

    start = np.array([238, 243, 240, 2, 1.5, 2.2, 0.3, -0.2, 0.1])
    gradient = colors.loss_gradient(*start.reshape(3, 1, 3), rgb, offsets, weights)[0]
    assert gradient == pytest.approx(optimize.approx_fprime(start, loss), abs=1e-4)


def test_drawn_pixels_have_the_models_frequencies(rng):
    cells, rgb, _ = d.draw_pixels(mixture(), SHAPE, 200_000, rng)
    shares = np.bincount(cells[:, 1] * 19 + cells[:, 0], minlength=14 * 19) / len(cells)
    assert shares == pytest.approx(exact_position_pmf(mixture()).ravel(), abs=0.0012)
    red, green, _ = rgb[rgb[:, 0] > 128].T
    expected = np.exp(d.log_bin_probability(VALUES, 200, 2, 255))
    assert np.bincount(red, minlength=256) / len(red) == pytest.approx(expected, abs=0.004)
    assert np.polyfit(red, green, 1)[0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("components", [1, 2, 7, 30])
def test_gumbel_max_draws_from_the_weights(rng, components):
    logits = rng.normal(size=components)
    shares = np.bincount(d.gumbel_max(logits, 100_000, rng), minlength=components) / 100_000
    assert shares == pytest.approx(special.softmax(logits), abs=0.005)


def test_gumbel_softmax_tends_to_the_hard_choice(rng):
    logits, noise = np.log([0.2, 0.5, 0.3]), d.gumbel((2000, 3), rng)
    hard = np.eye(3)[(logits + noise).argmax(axis=1)]
    gaps = [np.abs(d.gumbel_softmax(logits, noise, tau) - hard).mean() for tau in (3, 1, 0.1, 1e-4)]
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[0] > 0.2 > 1e-3 > gaps[-1]


def test_training_recovers_a_known_mixture(rng):
    truth = mixture()
    pmf = exact_position_pmf(truth)
    model = positions.fit_positions(pmf, 2)
    list(positions.descend(model, pmf, 60, rate=0.05))
    order = model.means[:, 0].argsort()
    assert special.softmax(model.logits)[order] == pytest.approx([0.3, 0.7], abs=0.01)
    assert model.means[order, :2] == pytest.approx(truth.means[:, :2], abs=0.1)
    assert model.log_scales[order, :2] == pytest.approx(truth.log_scales[:, :2], abs=0.05)

    rgb = d.draw_pixels(truth, SHAPE, 20_000, rng)[1]
    rgb = rgb[None, rgb[:, 0] > 128].astype(float)
    _, log_scales, coupling = colors.train(rgb, np.full(rgb.shape[:2], 1 / rgb.shape[1]))
    assert log_scales[0] == pytest.approx(truth.log_scales[0, 2:], abs=0.1)
    assert coupling[0] == pytest.approx(truth.coupling[0], abs=0.04)


def test_logos_are_fitted_closely():
    runs = [animate(path, sampler="dmol", seed=1).diagnostics for path in ASSETS.glob("*.png")]
    assert np.median([each.kl for each in runs]) < 0.035
    assert max(each.tv_ratio for each in runs) < 1.3
    assert min(each.acceptance for each in runs) > 0.85


def test_dots_wear_the_sampled_colours():
    trace = animate(drawing(), sampler="dmol", seed=1).trace
    ink = np.where(trace.y[:, None] < 52, RED, BLUE)
    assert (
        np.abs(np.column_stack([trace.r, trace.g, trace.b]) - ink).max(axis=1) <= 12
    ).mean() > 0.97


def test_thin_black_lines_on_a_large_page_stay_black():
    gray = np.full((3000, 3000), 255, np.uint8)
    gray[100:2900:201, 100:2900] = 0
    assert animate(gray, sampler="dmol", samples=2000, seed=1).trace.r.max() < 10


def test_temperature_spreads_the_draws_and_tau_pulls_them_in():
    def off_ink_and_width(**options):
        trace = animate(drawing(), sampler="dmol", components=32, seed=1, **options).trace
        return (
            np.asarray(drawing())[trace.y.astype(int), trace.x.astype(int), 1] == 255
        ).mean(), trace.x.std()

    corrected, raw, hot, soft = (
        off_ink_and_width(**each) for each in ({}, {"raw": True}, {"temperature": 3}, {"tau": 2})
    )
    assert 0 == corrected[0] < raw[0] < hot[0]
    assert soft[1] < raw[1] / 2


def test_choosing_components_never_holds_all_samples_times_all_components():
    tracemalloc.start()
    animate(drawing(), sampler="dmol", samples=100_000, tau=0.5, seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 1024  # less than a byte for each pair


def colour_errors(**options):
    """On the fox, how far each dot on dark ink is from that ink."""
    trace = animate(ASSETS / "fox.png", sampler="dmol", samples=40_000, seed=1, **options).trace
    page = Image.open(ASSETS / "fox.png").convert("RGBA")
    ink = np.asarray(page)[trace.y.astype(int), trace.x.astype(int)].astype(int)
    dark = (ink[:, :3].max(axis=1) < 80) & (ink[:, 3] == 255)
    assert dark.sum() > 200
    return np.abs(np.column_stack([trace.r, trace.g, trace.b]) - ink[:, :3])[dark].max(axis=1)


def test_small_dark_details_keep_their_colour():
    assert colour_errors().max() <= 60
    assert (colour_errors(raw=True) > 60).mean() < 0.08


def test_a_bounded_draw_follows_the_logistic_within_its_bounds(rng):
    ones = np.ones(100_000)
    drawn = d.draw_bins_between(20 * ones, 6 * ones, -5 * ones, 18 * ones, rng).astype(int)
    expected = np.exp(d.log_bin_probability(VALUES[:19], 20, 6, 255))
    assert np.bincount(drawn) / len(drawn) == pytest.approx(expected / expected.sum(), abs=0.004)


@pytest.mark.parametrize("samples", [50, 200_000])
def test_the_chain_neither_sticks_on_nor_misses_neglected_specks(samples):
    gray = np.full((300, 300), 255, np.uint8)
    gray[10:110, 10:110], gray[150::25, 150::25] = 0, 0
    trace = animate(gray, sampler="dmol", components=4, samples=samples, seed=1).trace
    assert np.unique(trace.x, return_counts=True)[1].max() < 60
    assert len(set(trace.x)) > samples / 3
    assert (trace.x > 140).sum() == pytest.approx(samples * 36 / 10_036, rel=0.25, abs=6)
