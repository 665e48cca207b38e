"""The explained view's pace, and what its slides have room for."""

from collections import Counter

import numpy as np
import pytest
from helpers import shapes_in

from mcmc_anim import animate
from mcmc_anim.sampling.events import Event
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.shapes import Lines, Text
from mcmc_anim.scene.styles.explain.curve_diagram import CurveDiagram
from mcmc_anim.scene.styles.explain.diagram import Diagram
from mcmc_anim.scene.styles.explain.histogram import Histogram
from mcmc_anim.scene.styles.explain.moves import move
from mcmc_anim.scene.styles.explain.replay import Moment, moments
from mcmc_anim.scene.styles.explain.trace_plot import MOST_DRAWS, TracePlot


def lecture(formula="gaussian", **options):
    film = animate(formula=formula, preset="lecture", samples=600, seed=1, **options)
    return film._runs, make_timeline(film._runs, film.settings, film.settings)


def words_in(frame):
    return [text.words for layer in frame for text in shapes_in(layer, Text)]


def steps(count):
    return [Event("sampling", n, n, path=np.zeros((2, 2))) for n in range(1, count + 1)]


@pytest.mark.parametrize("in_step", [False, True])
def test_a_dozen_moves_are_slow_and_then_the_speed_rises_evenly(in_step):
    replay = moments(steps(10_000), 300, in_step)
    frames = Counter(moment.event.step for moment in replay)
    assert [frames[step] for step in range(1, 13)] == [15] * 12
    assert frames[13] >= 8
    speeds = np.diff([moment.kept for moment in replay])[-25:]
    assert speeds[1:] / speeds[:-1] == pytest.approx(1.08, abs=0.02)
    first = replay[:15]
    assert [moment.kept for moment in first] == [0] * 5 + [1] * 10
    assert not any(moment.glided for moment in first if not moment.decided)
    assert sum(0 < moment.glided < 1 for moment in first) >= 5


@pytest.mark.parametrize("in_step", [False, True])
@pytest.mark.parametrize("count", [1, 2, 13, 500])
@pytest.mark.parametrize("frames", [1, 2, 17, 200])
def test_any_film_ends_with_every_sample(frames, count, in_step):
    replay = moments(steps(count), frames, in_step)
    kept = [moment.kept for moment in replay]
    assert (len(kept), kept[-1], replay[-1].glided) == (frames, count, 1)
    assert kept == sorted(kept)


def test_the_point_glides_along_its_move():
    run, timeline = lecture()
    diagram = Diagram(run, timeline.layout)
    event = next(event for event in run.lesson if event.accepted)
    start, end = diagram.path(event)
    shapes = move(diagram, Moment(event, (), 1, glided=0.25))
    centres = np.vstack([shape.centres for shape in shapes if hasattr(shape, "centres")])
    assert np.abs(centres - (0.75 * start + 0.25 * end)).max(axis=1).min() < 1e-3


@pytest.mark.parametrize(
    ("options", "phase"),
    [({}, "sampling"), ({"start": (3, 3)}, "burn-in"), ({"burn_in": 50}, "burn-in")],
)
def test_burn_in_is_shown_only_where_it_is_the_lesson(options, phase):
    _, timeline = lecture(**options)
    assert any(words.endswith(phase) for words in words_in(next(timeline.scene.play())))


@pytest.mark.parametrize("options", [{"sampler": "mh,mala"}, {"step_size": "0.01,0.1,1"}])
def test_each_panel_keeps_its_trace_and_none_waits(options):
    race, timeline = lecture("funnel", frames=3, **options)
    first, _, last = map(words_in, timeline.scene.play())
    assert last.count("trace of y") == len(race.runs)
    assert sum("% off" in words for words in last) == len(race.runs)
    assert "waiting" not in first


@pytest.mark.parametrize("caption", [None, "A title"])
def test_two_panels_have_large_plots_and_their_traces(caption):
    _, timeline = lecture("banana", sampler="mh,mala", frames=3, caption=caption)
    *_, last = map(words_in, timeline.scene.play())
    assert last.count("trace of y") == 2
    assert all(np.ptp(each.area, axis=0).min() > 360 for each in timeline.scene.placements)


def test_a_curve_fills_the_slide():
    run, timeline = lecture("exp(-x^2)")
    diagram = CurveDiagram(run, timeline.layout)
    width, height = np.ptp(diagram.view(run.plot.corners), axis=0)
    assert width > 0.8 * 1920
    assert height > 0.45 * 1080
    assert diagram.at_height(np.zeros((1, 1)), np.zeros(1))[0, 0] == pytest.approx(960, abs=5)


def test_the_trace_shows_the_latest_draws_against_its_ticks():
    run, timeline = lecture("exp(-x^2)")
    replay = moments(run.lesson, 2)
    plot = TracePlot(CurveDiagram(run, timeline.layout), replay)
    shapes = [*plot.frame, *plot.shapes(replay[-1])]
    curve = max(shapes_in(shapes, Lines), key=lambda lines: len(lines.ends))
    texts = [text for text in shapes_in(shapes, Text) if text.words.lstrip("−").isdigit()]
    ticks = [text for text in texts if text.align == 1]
    values = [float(text.words.replace("−", "-")) for text in ticks]
    line = np.polyfit([text.y + 0.6 * text.size for text in ticks], values, 1)
    drawn = np.polyval(line, curve.ends[:, 1])
    assert drawn == pytest.approx(run.trace.points[1 - MOST_DRAWS :, 0], abs=0.01)
    assert {"450", "600"} <= {text.words for text in texts}


def test_even_samples_give_equal_bars_and_outliers_give_none():
    values = np.append(np.arange(0.05, 50, 0.1), [-9, 50, 900])
    histogram = Histogram(values, np.arange(51.0), 11, 0, 1000, 1e9, np.uint32(0))
    (bars,) = histogram.shapes(len(values))
    assert np.ptp(bars.corners, axis=1) == pytest.approx(np.tile((10, 1e4 / 503), (5, 1)))


def test_panels_with_and_without_a_trace_have_one_scale():
    _, timeline = lecture(sampler="rejection,mh", frames=3)
    first, second = timeline.scene.placements
    assert first.view.scale == second.view.scale
