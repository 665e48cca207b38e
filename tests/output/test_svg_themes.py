"""What the two themes of one SVG film look like, drawn by resvg with either theme's rules."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageDraw

from mcmc_anim import animate

DARK_RULES = re.compile(r"@media \(prefers-color-scheme:dark\)\{(.*?\})\}")


def face_and_letter():
    """A black eye in a yellow face on the left, and a free-standing black bar on the right."""
    picture = Image.new("RGBA", (400, 200))
    draw = ImageDraw.Draw(picture)
    draw.ellipse((0, 0, 199, 199), "gold")
    draw.ellipse((55, 55, 145, 145), "black")
    draw.rectangle((300, 0, 399, 199), "black")
    return picture


def lightness_of_eye_and_letter(svg):
    shown = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg))))
    pixels = np.asarray(shown.convert("RGBA"))
    patches = [pixels[85:115, x - 15 : x + 15] for x in (100, 350)]
    return [np.median(patch[patch[..., 3] > 200][:, :3]) for patch in patches]


@pytest.mark.parametrize(
    "options", [{}, {"frames": 1}, {"ending": "logo"}, {"style": "swarm"}], ids=str
)
def test_one_ink_is_reversed_in_a_letter_and_kept_in_an_eye(options):
    usual = {"samples": 3000, "frames": 10, "size": 400, "trim": False, "seed": 1}
    film = animate(face_and_letter(), background="transparent", **usual | options)
    svg = Path(film.save("a.svg").path).read_text("utf-8")
    light, dark = (lightness_of_eye_and_letter(DARK_RULES.sub(each, svg)) for each in ("", r"\1"))
    assert max(light[0], dark[0]) < 40
    if "frames" in options or "ending" in options:  # a plotter's still, or artwork with a keyline
        assert light[1] < 40
        assert dark[1] > 180
    else:  # grays from 97 to 148 have a contrast of 3:1 on both pages
        assert 97 <= light[1] < dark[1] - 20 <= 148 - 20


@pytest.mark.parametrize("style", ["dots", "lines", "swarm"])
def test_every_class_that_is_used_has_a_colour(style):
    film = animate(face_and_letter(), style=style, samples=3000, frames=20, poster=True, seed=1)
    svg = Path(film.save("a.svg").path).read_text("utf-8")
    used = set(re.findall(r'(?:class|to)="([cf]\d+)"', svg))
    assert used
    assert used <= set(re.findall(r"\.([cf]\d+)\{", svg))
