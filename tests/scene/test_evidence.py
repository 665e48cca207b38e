"""What one sees is what was sampled."""

import numpy as np
import pytest
from helpers import ASSETS, RED, drawing, exact, shapes_in, share_of, still_of
from scipy import ndimage

from mcmc_anim import Trace, animate
from mcmc_anim.options.tables import STYLES
from mcmc_anim.sampling.trace import Ensemble
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.marks.dot_sizes import make_dots
from mcmc_anim.scene.shapes import Dots, Lines
from mcmc_anim.scene.timing.playback import Playback
from mcmc_anim.targets.plot import PEAK

WHITE = (255, 255, 255)
RAMP = np.tile(np.linspace(250, 0, 200).astype(np.uint8), (120, 1))


def for_every_style(points):
    walked, states = np.ones(len(points), bool), np.array([points] * 5)
    return Trace(points, 4, walked=walked, record=Ensemble(states))


def blind(target, settings, rng):
    return for_every_style(rng.random((settings.samples, 2)) * (target.width, target.height))


def stuck_at(x, y):
    return lambda target, settings, rng: for_every_style(np.tile((x, y), (settings.samples, 1)))


def last(sampler, style, picture=None, **options):
    options = {"samples": 10_000, "frames": 3, "size": 400, "seed": 1, **options}
    film = animate(
        drawing() if picture is None else picture, sampler=sampler, style=style, **options
    )
    return still_of(film)


def timeline_of(*picture, **options):
    film = animate(*picture, seed=1, **options)
    return make_timeline(film._runs, film.settings, film.settings)


def colored(pixels):
    """Captions and curves are gray, and the samples are not."""
    return np.ptp(pixels[..., :3], axis=-1) > 12


@pytest.mark.parametrize("style", STYLES)
def test_a_blind_sampler_fills_the_paper(style):
    marked = colored(last(blind, style))
    rows, columns = marked.nonzero()
    box = marked[rows.min() : rows.max(), columns.min() : columns.max()]
    empty_corner = box[: len(box) // 3, -box.shape[1] // 3 :]
    assert empty_corner.mean() > 0.15


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("place", [(20.0, 20.0), (90.0, 10.0), (-900.0, 30.0)], ids=str)
def test_a_stuck_sampler_shows_one_spot_on_ink_on_paper_or_off_the_canvas(style, place):
    marked = colored(last(stuck_at(*place), style))
    assert ndimage.label(marked)[1] == 1
    assert marked.mean() < 0.005


def test_the_histogram_borrows_no_detail():
    pixels = last("rejection", "density", ASSETS / "orbit.png", samples=200)
    changes = np.flatnonzero((pixels[:, 1:] != pixels[:, :-1]).any(axis=(0, 2))) + 1
    assert np.gcd.reduce(changes) > 20


def test_the_histogram_shows_no_piece_that_was_not_visited():
    def only_the_disc(target, settings, rng):
        target.pmf[target.height * 6 // 10 :] = 0
        target.pmf /= target.pmf.sum()
        return exact(target, settings, rng)

    assert share_of(WHITE, last(only_the_disc, "density")[210:], within=0) == 1


@pytest.mark.parametrize("sampler", ["mh", "rejection"])
def test_the_histogram_ends_without_pale_squares(sampler):
    pixels = last(sampler, "density", samples=100_000, size=480, trim=False)
    assert share_of(RED, pixels[70:150, 80:160], within=45) > 0.995


def test_the_histogram_shows_a_sampler_that_ignores_darkness():
    right, wrong = (last(each, "density", RAMP, density="darkness") for each in (exact, blind))
    pale_end = np.s_[60:180, 30:60, 0]
    assert wrong[pale_end].mean() < right[pale_end].mean() - 60


@pytest.mark.parametrize(
    "options", [{"style": "explain"}, {"sampler": "mh,gibbs"}, {"color": "teal"}], ids=str
)
def test_plain_dots_are_all_alike(options):
    timeline = timeline_of(RAMP, density="darkness", frames=1, **options)
    dots = list(shapes_in([timeline.finished], Dots))
    assert np.ptp(np.concatenate([each.radii for each in dots])) == 0
    assert np.ptp(np.concatenate([each.colors for each in dots]) & 0xFF) < 30


def test_the_faintest_ink_still_shows():
    timeline = timeline_of(RAMP // 51 + 250, density="darkness")
    run = animate(RAMP // 51 + 250, density="darkness", seed=1)._runs
    dots = make_dots(run, Playback.of(run), timeline.layout, timeline.layout.view(run.input))
    assert (dots.colors & 0xFF).max() < 243


@pytest.mark.parametrize("style", ["dots", "density", "explain"])
@pytest.mark.parametrize("samples", [3, 1000])
def test_panels_show_the_same_number_of_samples(style, samples):
    race = "rejection,mh,gibbs,dmol,annealed"
    first, *others = timeline_of(
        drawing(), sampler=race, style=style, samples=samples
    ).scene.placements
    assert first.counts[-1] == samples
    assert all((each.counts == first.counts).all() for each in others)


def test_misses_in_one_dimension_are_crossed_on_the_curve():
    options = {"sampler": "rejection", "textbook": True, "style": "dots", "samples": 200}
    scene = timeline_of(formula="exp(-x^2/2)", range="-4:4", **options).scene
    (placement,) = scene.placements
    marks = [
        (shape.starts + shape.ends) / 2 + group.offset
        for frame in scene.play()
        for group in frame.pointers
        for shape in group.shapes
        if isinstance(shape, Lines)
    ]
    target, view = placement.run.plot, placement.view
    cells = (np.concatenate(marks) - view.shift) / view.scale
    x, heights = target.coordinates(cells)[:, 0], target.height - cells[:, 1]
    assert x.min() < -3 < 3 < x.max()
    assert heights == pytest.approx(PEAK * target.height * np.exp(-(x**2) / 2), abs=1)


def test_bubbles_leave_unfilled_what_a_chain_never_reached():
    def left_half(target, settings, rng):
        target.pmf[:, target.width // 2 :] = 0
        target.pmf /= target.pmf.sum()
        return exact(target, settings, rng)

    right, wrong = (colored(last(each, "bubbles")) for each in (exact, left_half))
    assert right[:, 240:].mean() > 0.05
    assert not wrong[:, 240:].any()


def test_a_lone_stray_makes_a_small_bubble():
    def one_stray(target, settings, rng):
        points = exact(target, settings, rng)
        points[0] = 0.9 * target.width, 0.1 * target.height
        return points

    marked = colored(last(one_stray, "bubbles"))
    assert 2 <= marked[: len(marked) // 3, -marked.shape[1] // 4 :].sum() < 20
