"""Ticks tell true values at any offset and scale, and divergences are marked as they come."""

from decimal import Decimal
from itertools import combinations

import numpy as np
import pytest

from mcmc_anim import animate
from mcmc_anim.common.colors import WHITE, pack
from mcmc_anim.common.labels import Scale
from mcmc_anim.draws import Draws
from mcmc_anim.options.stages import LookOptions
from mcmc_anim.raster.text import text_coverage
from mcmc_anim.sampling.imported import imported_run
from mcmc_anim.scene.compose import draw
from mcmc_anim.scene.marks.divergences import ON_LIGHT
from mcmc_anim.scene.shapes import Lines, Text
from mcmc_anim.scene.space.layout import Layout, unit_of
from mcmc_anim.targets.input import from_draws

NORMAL = np.random.default_rng(0).normal(size=(600, 2))
PLACES = [(0, 1), (2459123.4567, 1e-4), (0, 1e-12), (0, 1e15), (-1e15, 9), (-0.5, 2e-3), (0, 2e4)]


def scene_of(values, style, size=(512, 400), names=("a", "b"), divergent=None, shown=None):
    chain = np.arange(len(values)) * 3 // len(values)
    draws = Draws(values, chain, names[: values.shape[1]], divergent=divergent)
    panel = animate(draws=NORMAL).panels[0]._runs.panel
    run = imported_run(draws, from_draws(draws, "draws"), panel)
    run = run.subset(shown or len(values))
    return draw(run, Layout(*size, unit_of(*size), WHITE, LookOptions(style=style), frames=12))


def box(text):
    inked = text_coverage(text.words, text.size, text.bold, None)
    rows, columns = np.nonzero(inked)
    left = text.x - text.align * inked.shape[1]
    return left + columns.min(), text.y + rows.min(), left + columns.max(), text.y + rows.max()


@pytest.mark.parametrize(
    ("ends", "note"),
    [
        ((-4, 4), ""),
        ((2019, 2026), ""),
        ((2459123.4564, 2459123.4569), " − 2459123.456 (×10⁻⁴)"),
        ((3e-12, -2e-12), " (×10⁻¹²)"),
        ((-1e15 - 30, -1e15 + 30), " + 1×10¹⁵"),
    ],
)
def test_the_offset_and_factor_follow_the_name(ends, note):
    assert Scale.of(*ends).note == note


def test_every_tick_is_short_and_true():
    rng = np.random.default_rng(0)
    for _ in range(500):
        low = rng.normal() * 10 ** rng.uniform(-30, 30)
        high = low + abs(low) * 10 ** rng.uniform(-14, 2)
        scale = Scale.of(low, high)
        assert scale.tick_choices()
        for tick in (tick for ticks in scale.tick_choices() for tick in ticks):
            assert len(tick.label) <= 9
            told = Decimal(tick.label.replace("−", "-")).scaleb(scale.power) + scale.offset
            share = (told - Decimal(low)) / (Decimal(high) - Decimal(low))
            place = (tick.value - scale.start) / (scale.end - scale.start)
            assert float(share) == pytest.approx(place, abs=1e-6)


@pytest.mark.parametrize("style", ["dots", "explain"])
@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("size", [(512, 400), (200, 260)])
def test_labels_never_touch_and_are_never_cut_off(style, columns, size):
    for offset, scale in PLACES:
        values = offset + scale * NORMAL[:, :columns]
        first = next(scene_of(values, style, size, ("a\x01 long name " * 9, "b")).play())
        texts = [each for each in first.lasting if isinstance(each, Text)]
        assert len(texts) >= 3 * columns
        assert all(text.words.isprintable() for text in texts)
        boxes = [box(text) for text in texts]
        assert np.min(boxes) >= 0
        assert (np.max(boxes, axis=0)[2:] < size).all()
        for a, b in combinations(boxes, 2):
            assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]


@pytest.mark.parametrize("style", ["dots", "trails", "lines", "density", "explain"])
@pytest.mark.parametrize("columns", [1, 2])
def test_a_divergence_is_marked_from_its_sample_on(style, columns):
    divergent = NORMAL[:, 0] > 1.5
    scene = scene_of(NORMAL[:, :columns], style, divergent=divergent)
    (placed,) = scene.placements
    ends = placed.run.plot.coordinates(placed.run.plot.corners)[:, 0]
    shown = placed.run.plot.coordinates(placed.points)[:, 0]
    left = placed.view(np.zeros(2))[0]
    right = placed.view(placed.run.plot.corners)[1, 0]
    for frame, count in zip(scene.play(), placed.counts, strict=True):
        due = shown[:count][shown[:count] > 1.5]
        lines = [each for each in frame.passing if isinstance(each, Lines) and len(each.colors)]
        red = [each for each in lines if each.colors[0] == pack(ON_LIGHT)]
        marked = (red[0].starts + red[0].ends)[::2, 0] / 2 if red else []
        assert marked == pytest.approx(np.interp(due, ends, (left, right)).tolist(), abs=0.01)
    words = [each.words for each in frame.passing if isinstance(each, Text)]
    assert f"{divergent.sum()} divergences" in words


@pytest.mark.parametrize("shown", [100, 600])
def test_the_key_counts_the_whole_run_when_fewer_are_marked(shown):
    *_, last = scene_of(NORMAL, "dots", divergent=np.arange(600) < 500, shown=shown).play()
    assert [each.words for each in last.passing if isinstance(each, Text)] == ["500 divergences"]
