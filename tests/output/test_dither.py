"""Held artwork has no bands."""

import numpy as np
import pytest
from helpers import QUICK, RED, decode
from PIL import Image, ImageOps

from mcmc_anim import animate


@pytest.mark.parametrize("format", ["gif", "webp", "apng"])
@pytest.mark.parametrize("options", [{}, {"poster": True}, {"background": "transparent"}])
def test_a_held_gradient_keeps_its_mean_in_every_row(format, options):
    image = Image.new("RGB", (400, 300), "white")
    ramp = ImageOps.colorize(Image.linear_gradient("L"), "#1060b0", "#30a0e0")
    image.paste(ramp, (20, 20))
    image.paste(RED, (300, 20, 380, 276))
    film = animate(image, ending="logo", **QUICK | {"size": 400, "samples": 4000}, **options)
    frames, seconds = decode(film.save(f"a.{format}").path)
    held = frames[np.argmax(seconds)]
    exact, _ = max(film.frames(), key=lambda each: each[1])
    error = (held - exact)[60:240, 50:250].reshape(-1, 3, 200, 4).mean(axis=(1, 2))
    assert np.abs(error).max() < 2  # bands are off by up to 5 levels
    assert len(np.unique(held[60:240, 325:355].reshape(-1, 4), axis=0)) == 1  # flat stays flat
