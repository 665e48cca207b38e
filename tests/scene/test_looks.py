"""A list of styles plays side by side."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import ASSETS, BLUE, RED, drawing, run, share_of, still_of

from mcmc_anim import UsageError, animate
from mcmc_anim.options.tables import STYLES
from mcmc_anim.scene.compositions.grid import Grid
from mcmc_anim.scene.shapes import Text
from mcmc_anim.scene.space.page import Page

QUICK = {"samples": 2000, "frames": 10, "seed": 1}


def panels_of(film):
    """The last frame, cut into its panels."""
    inputs = [film._runs.runs[0].input]
    count = len(film.settings.styles)
    page = Page.of(inputs, count, film.settings.look)
    grid = Grid.of(inputs, count, page.content)
    last = still_of(film)
    for index in range(count):
        left, top = np.add(page.offset, grid._header_corner(index))
        yield last[top + grid.header :, left:][: grid.panel.height, : grid.panel.width]


def test_each_panel_is_its_style_as_it_looks_alone():
    film = animate(drawing(), style="lines,swarm,dots", **QUICK)
    for style, panel in zip(film.settings.styles, panels_of(film), strict=True):
        alone = still_of(animate(drawing(), style=style, size=panel.shape[1::-1], **QUICK))
        assert np.abs(alone.astype(int) - panel).mean() < 0.5


def test_each_is_under_its_name_and_every_style_can_be_listed():
    film = animate(drawing(), style=list(STYLES), **QUICK)
    timeline = film._timeline("gif", film.settings.look, film.settings)
    first = next(timeline.scene.play())
    titles = [each.words for each in first.passing[0].shapes if isinstance(each, Text)]
    assert titles == list(STYLES)
    film.save("all.gif")


def test_styles_share_a_run_and_a_swarm_has_its_own():
    film = animate(drawing(), style=["swarm", "dots", "lines"], **QUICK)
    assert film.settings.style == "swarm"
    assert [each.diagnostics.sampler for each in film.panels] == ["annealed", "mh"]
    assert np.array_equal(film.panels[1].trace.x, animate(drawing(), **QUICK).trace.x)
    film.panels[1].save("walkers.gif")
    assert len(animate(drawing(), style="dots,swarm", sampler="stipple", **QUICK).panels) == 1
    assert animate(drawing(), style=["lines"], **QUICK).settings.style == "lines"


def test_every_panel_that_passes_gets_the_logo_ending():
    options = {"style": "dots,lines,swarm", "ending": "logo", **QUICK}
    first, *others = panels_of(animate(drawing(), **options))
    assert all(np.array_equal(first, each) for each in others)
    dots, lines, swarm = panels_of(animate(drawing(), jump_rate=0, chains=1, **options))
    assert np.array_equal(swarm, first)
    for stuck in (dots, lines):
        assert min(share_of(RED, stuck), share_of(BLUE, stuck)) < 0.001


def test_an_option_applies_to_the_styles_that_use_it():
    film = animate(drawing(), style="lines,dots", **QUICK)
    before, after = list(panels_of(film)), list(panels_of(film.restyled(dot_size=1)))
    assert np.array_equal(before[0], after[0])
    assert not np.array_equal(before[1], after[1])


def test_restyling_to_a_list_and_back():
    both = animate(drawing(), style="dots,swarm", **QUICK)
    assert both.restyled(theme="dark").settings.styles == ("dots", "swarm")
    for style in ("swarm", "lines", "dots,lines", "swarm,dots", None):
        fresh = animate(drawing(), style=style, **QUICK)
        assert np.array_equal(still_of(both.restyled(style=style)), still_of(fresh))
    with pytest.raises(UsageError, match="swarm works with"):
        animate(drawing(), **QUICK).restyled(style="dots,swarm")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"style": "dots,swarm", "sampler": "mh"}, "--style swarm works with .* not with"),
        ({"style": "dots,lines", "sampler": "mh,gibbs"}, "none would draw gibbs"),
        ({"style": "dots,lines", "step_size": "0.1,0.2"}, "cannot both be lists"),
        ({"style": "lines,density", "dot_size": 3}, "not with --style lines,density"),
        ({"style": "dots,density", "color": "chains"}, "--style density"),
        ({"style": "dots,dots"}, "different names"),
        ({"style": "dots,swam"}, "swarm"),
        ({"style": []}, "one or more"),
    ],
    ids=str,
)
def test_what_cannot_be_shown_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        animate(drawing(), **options)


def test_an_svg_holds_the_styles_that_it_can():
    film = animate(drawing(), style="dots,swarm", preset="banner", **QUICK)
    assert film.save("a.svg").bytes < 300_000
    with pytest.raises(UsageError, match="--style density is made of pixels"):
        film.restyled(style="dots,density").save("b.svg")


def test_the_command_reports_and_saves_each_run_once():
    options = "--style dots,lines,swarm -n 2000 --frames 3 --seed 1 --check --json"
    done = run(ASSETS / "fox.png", *options.split(), "--save-samples", "{sampler}.csv")
    assert done.returncode == 0
    assert [json.loads(line)["sampler"] for line in done.stdout.splitlines()] == ["mh", "annealed"]
    written = {each.name for each in Path().iterdir()}
    assert written == {"fox-mh-annealed.gif", "mh.csv", "annealed.csv"}


@pytest.mark.parametrize("style", ["shimmer,dots", "dots,shimmer"])
def test_an_endless_style_stops_with_the_others(style):
    settings = animate(drawing(), style=style, preset="banner", **QUICK).settings
    assert (settings.poster, settings.ending, settings.hold) == (True, "logo", 3)
