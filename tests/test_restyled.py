"""One run, drawn many ways."""

from pathlib import Path

import numpy as np
import pytest
from helpers import drawing
from PIL import Image, ImageDraw

from mcmc_anim import UsageError, animate
from mcmc_anim.common.fonts import bundled_font
from mcmc_anim.options.tables import SAMPLERS

SMALL = {"samples": 300, "frames": 6, "size": 96, "seed": 1}


def bytes_of(film, name="a.gif"):
    return Path(film.save(name).path).read_bytes()


@pytest.mark.parametrize(
    "look",
    [
        {"style": "lines"},
        {"style": "explain"},
        {"theme": "dark", "caption": "Words"},
        {"ending": "logo", "poster": True, "size": (120, 60)},
        {"preset": "emoji"},
        {"color": "teal", "loop": False, "trim": False},
    ],
    ids=str,
)
@pytest.mark.parametrize("sampler", ["mh", "gibbs,mh"])
def test_it_is_the_film_that_those_options_would_have_made(sampler, look):
    film = animate(drawing(), sampler=sampler, **SMALL)
    before = bytes_of(film)
    direct = animate(drawing(), sampler=sampler, **SMALL | look)
    assert bytes_of(film.restyled(**look)) == bytes_of(direct) != before
    assert bytes_of(film) == before


def test_it_neither_samples_nor_judges_again():
    calls = []

    def uniform(target, settings, rng):
        calls.append(1)
        return rng.random((settings.samples, 2)) * (target.width, target.height)

    film = animate(drawing(), sampler=uniform, **SMALL)
    other = film.restyled(theme="dark", style="density")
    assert other.trace is film.trace
    assert other.diagnostics is film.diagnostics
    other.restyled(style="explain").save("a.gif")
    assert len(calls) == 1


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_any_sampler_can_be_explained_afterwards(sampler):
    film = animate(drawing(), sampler=sampler, **SMALL)
    explained = film.restyled(style="explain")
    assert explained._runs.trace.events
    assert np.array_equal(explained.trace.x, film.trace.x)


def test_draws_can_be_restyled():
    draws = np.random.default_rng(0).normal(size=(2, 100, 2))
    film = animate(draws=draws, frames=6, size=96, seed=1)
    direct = animate(draws=draws, frames=6, size=96, seed=1, style="explain")
    assert bytes_of(film.restyled(style="explain")) == bytes_of(direct)


def test_defaults_follow_the_look_and_what_was_given_stays():
    film = animate(drawing(), samples=300, fps=5, poster=False, caption="Words")
    explained = film.restyled(style="explain").settings
    assert (explained.frames, explained.fps, explained.caption) == (200, 5, ("Words",))
    back = film.restyled(style="explain").restyled(style=None, fps=None, caption=None).settings
    assert (back.style, back.frames, back.fps, back.caption) == ("dots", 100, 25, ())
    card = film.restyled(preset="card").settings
    assert (card.size, card.max_bytes, card.poster) == ((1280, 640), 999_000, False)
    assert not film.restyled(preset="lecture").settings.textbook
    swarm = animate(drawing(), style="swarm", **SMALL)
    assert swarm.restyled(style="dots").settings.sampler == ("annealed",)


@pytest.mark.parametrize(
    ("made", "look", "cause"),
    [
        ({}, {"style": "swarm"}, "--style swarm works with .* not with --sampler mh"),
        ({"sampler": "rejection"}, {"style": "lines"}, "not with --sampler rejection"),
        ({}, {"style": "density", "dot_size": 3}, "--dot-size works with"),
        ({}, {"samples": 5}, "--samples is no part of a film's look"),
        ({}, {"stlye": "dots"}, "no such option: stlye.*style"),
        ({}, {"frames": 0}, "--frames cannot be 0"),
        ({}, {"color": "channels"}, "needs new samples"),
        ({"color": "channels"}, {"color": "logo"}, "needs new samples"),
        ({"color": "channels"}, {"theme": "dark"}, "needs new samples"),
    ],
    ids=str,
)
def test_a_look_that_the_samples_cannot_have_is_refused(made, look, cause):
    with pytest.raises(UsageError, match=cause):
        animate(drawing(), **SMALL, **made).restyled(**look)


def test_what_the_target_rules_out_is_refused():
    with pytest.raises(UsageError, match="--ending logo needs a picture"):
        animate(formula="banana", **SMALL).restyled(ending="logo")
    with pytest.raises(UsageError, match="--font shapes the --text"):
        animate(text="Hi", **SMALL).restyled(font=bundled_font("DejaVuSerif"))
    badge = Image.new("RGBA", (100, 100))
    ImageDraw.Draw(badge).ellipse((5, 5, 95, 95), "white", outline="navy", width=30)
    with pytest.raises(UsageError, match="pale parts"):
        animate(badge, theme="dark", **SMALL).restyled(color="teal")
