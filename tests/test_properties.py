"""Any small picture with any options gives a film that decodes, or a clear error."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from helpers import decode, drawing
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mcmc_anim import AnimationError, UsageError, animate
from mcmc_anim.options.stages import DENSITIES
from mcmc_anim.options.tables import FORMATS, SAMPLERS, STYLES

pictures = st.tuples(st.integers(1, 24), st.integers(1, 24), st.integers(1, 4)).flatmap(
    lambda shape: arrays(np.uint8, shape, elements=st.sampled_from([0, 1, 90, 200, 254, 255]))
)
sides = st.integers(16, 70)
looks = st.fixed_dictionaries(
    {
        "samples": st.integers(1, 300),
        "frames": st.integers(1, 6),
        "size": sides | st.tuples(sides, sides),
        "seed": st.integers(0, 9),
    },
    optional={
        "density": st.sampled_from(DENSITIES),
        "gamma": st.floats(0.1, 10),
        "color": st.sampled_from(["logo", "channels", "red"]),
        "background": st.sampled_from(["transparent", "black", "white"]),
        "trim": st.booleans(),
        "fps": st.floats(2, 120),
        "hold": st.floats(0, 1),
        "poster": st.booleans(),
    },
)
EXTRAS = {
    "burn_in": st.integers(0, 20),
    "thin": st.integers(1, 3),
    "step_size": st.floats(0.0001, 1),
    "jump_rate": st.floats(0, 1),
    "components": st.integers(1, 40),
    "temperature": st.floats(0, 100),
    "tau": st.floats(0, 100),
}


@st.composite
def methods(draw):
    sampler = draw(st.sampled_from([*SAMPLERS]))
    row = SAMPLERS[sampler]
    styles = [name for name, style in STYLES.items() if style.needs in (None, *row.records)]
    extras = st.fixed_dictionaries({}, optional={k: v for k, v in EXTRAS.items() if k in row.uses})
    return {"sampler": sampler, "style": draw(st.sampled_from(styles)), **draw(extras)}


@settings(max_examples=250)
@given(pictures, looks, methods(), st.sampled_from([*FORMATS, "gif", "webp"]))
def test_any_picture_with_any_options(picture, look, method, format):
    try:
        film = animate(picture, **look, **method)
        film.save(f"film.{format}")
    except AnimationError as error:
        assert isinstance(error, UsageError) or "nothing on it" in str(error)
        assert "\n" not in str(error)
        return
    if format == "svg":
        assert resvg_py.svg_to_bytes(svg_path="film.svg")
        return
    frames, seconds = decode(f"film.{format}")
    assert len(film.trace) == look["samples"]
    assert np.isfinite([film.diagnostics.tv, film.diagnostics.ess or 0]).all()
    assert max(frames.shape[1:3]) - np.max(look["size"]) in (0, 1)
    lasts = look["frames"] / film.settings.fps + film.settings.hold
    assert FORMATS[format].still or sum(seconds) == pytest.approx(lasts, abs=0.03)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("frames", [1, 2])
def test_every_style_makes_the_shortest_films_in_every_format(cli, logo, style, format, frames):
    small = ["-n", "60", "--size", "48", "--seed", "1", "-q", "-o", f"film.{format}"]
    code, _, errors = cli(logo, *small, "--style", style, "--frames", frames)
    assert (code, errors) == (0, "") or (code == 2 and format == "svg" and style in errors)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("samples", [8, 13, 50])
def test_channels_share_out_the_samples_that_were_asked_for(sampler, samples):
    orange = np.full((4, 4, 3), (220, 128, 0), np.uint8)
    picture = np.pad(orange, [(2, 2), (2, 2), (0, 0)], constant_values=255)
    film = animate(picture, sampler=sampler, samples=samples, color="channels", size=16, frames=2)
    film.save("film.gif")
    assert len(film.trace) == samples


@settings(max_examples=150)
@given(st.sampled_from(["png", "gif", "jpg", "webp", "tif", "ico"]), st.data())
def test_any_damage_is_a_clear_error_or_harmless(format, data):
    drawing().resize((32, 24)).save(f"a.{format}")
    content = bytearray(Path(f"a.{format}").read_bytes())
    for _ in range(3):
        content[data.draw(st.integers(0, min(len(content), 300) - 1))] = data.draw(
            st.integers(0, 40)
        )
    Path("damaged").write_bytes(content)
    try:
        assert len(animate("damaged", sampler="rejection", samples=9).trace) == 9
    except AnimationError as error:
        assert str(error).startswith("damaged: ")


OPTIONS = [
    *(f"--sampler={name}" for name in [*SAMPLERS, "gibbs,rejection"]),
    *(f"--style={name}" for name in STYLES),
    *("--color=chains", "--color=channels", "--color=tan", "--background=transparent"),
    *("--background=black", "--density=edges", "--chains=1", "--chains=60", "--burn-in=0"),
    *("--jump-rate=1", "--tau=1", "--dot-size=40", "--size=99x16", "--no-trim", "--poster"),
    *(
        "--frames=1",
        "--samples=1",
        "--max-bytes=2kB",
        "--format=png",
        "--format=svg",
        "--ending=logo",
        "--theme=dark",
        "--margin=0.45",
        "--caption=Hi",
        "--accent=none",
        "--preset=emoji",
        "--preset=lecture",
        "--morph logo.png",
        "--textbook",
        "--start=60,60",
        "--step-size=0.01,0.1",
        "--thin=3",
        "--gamma=3",
        "--components=2",
        "--raw",
        "--temperature=2",
        "--fps=0.5",
        "--hold=0",
        "--no-loop",
        "--format=apng",
    ),
]


@pytest.mark.parametrize("first", OPTIONS)
def test_every_pair_of_options_works_or_is_refused_with_a_reason(cli, logo, first):
    small = ["-n", "60", "--frames", "4", "--size", "48", "--seed", "1", "-q", "-o", "out/"]
    for second in (b for a, b in combinations(OPTIONS, 2) if a == first):
        code, _, errors = cli(logo, *small, *first.split(), *second.split())
        explained = errors.count("\n") == 1 and (
            (code == 2 and "--" in errors) or "nothing fits" in errors
        )
        assert (code, errors) == (0, "") or explained, second
