"""Swarms, lines and stipples have the body and the colours of their logo."""

import numpy as np
import pytest
from helpers import ASSETS, BLUE, RED, drawing, frames_of, still_of

from mcmc_anim import animate


def ink_of(film):
    """Each frame's summed distance from the background, as a share of the last frame's."""
    frames = [pixels[::2, ::2, :3].astype(int) for pixels, _ in film.frames()]
    ink = np.array([np.abs(each - frames[-1][0, 0]).sum() for each in frames])
    return ink / ink[-1]


@pytest.mark.parametrize(
    ("name", "theme"), [("fox.png", "light"), ("orbit.png", "dark"), ("logo.png", "light")]
)
def test_a_swarm_has_body_early_and_fills_without_a_jump(name, theme):
    ink = ink_of(animate(ASSETS / name, style="swarm", theme=theme, samples=20_000, seed=1))
    assert ink[24] > 0.25  # after a second
    assert ink[49] > 0.3
    assert np.abs(np.diff(ink[25:])).max() < 0.04


def test_each_picture_of_a_morph_gets_the_samples_that_its_detail_needs():
    film = animate([ASSETS / "fox.png", ASSETS / "logo.png"], morph=True, size=400, seed=1)
    plain, lettered = (len(run.trace.points) for run in film._runs.runs)
    assert plain < lettered == film.settings.samples
    assert film.diagnostics.samples == len(film.trace.x) == plain + lettered


def test_a_morph_keeps_its_body_between_the_logos():
    logos = [ASSETS / "fox.png", ASSETS / "fox.png"]
    assert ink_of(animate(logos, morph=True, samples=10_000, frames=40, seed=1)).min() > 0.3


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("options", [{"style": "lines"}, {"sampler": "stipple"}], ids=str)
def test_a_logo_keeps_the_strength_of_its_colours(options, theme):
    common = {"theme": theme, "frames": 5, "seed": 1}
    exact = still_of(animate(drawing(), ending="logo", **common))[..., :3].astype(int)
    drawn = still_of(animate(drawing(), **options, **common))[..., :3]
    inks, counts = np.unique(exact.reshape(-1, 3), axis=0, return_counts=True)
    for color in inks[counts.argsort()[-3:]]:  # the page, and the two colours as it has them
        if (color == exact[0, 0]).all():
            continue
        inside = np.abs(exact - color).max(axis=-1) < 8
        error = np.linalg.norm(drawn[inside].mean(axis=0) - color)
        assert error < 0.13 * np.linalg.norm(exact[0, 0] - color)


def test_lines_of_very_many_draws_keep_their_shading_and_a_small_late_mode():
    rng = np.random.default_rng(1)
    points = rng.standard_normal((400_000, 2))
    points[-6000:] = (9, 0) + 0.3 * points[-6000:]
    points[::40_000, 1] = 1000  # outliers, which are no fault without a target
    film = animate(draws={"x": points[:, 0], "y": points[:, 1]}, style="lines", frames=2)
    (placed,) = film.timeline("png").scene.placements
    darkness = 255 - still_of(film)[..., 0].astype(int)

    def near(x, y):
        column, row = placed.view(placed.run.plot.place(np.array([(x, y)])))[0].astype(int)
        return darkness[row - 3 : row + 4, column - 3 : column + 4]

    assert near(0, 0).mean() > 190
    assert 20 < near(2.4, 0).mean() < 150
    assert near(9, 0).mean() > 30 + near(9, 2).mean()
    assert max(near(x, 3.6).max() for x in np.linspace(-2, 2, 30)) < 90


def test_lines_of_a_stuck_chain_leave_the_logo_unfinished():
    stuck = frames_of(animate(drawing(), style="lines", jump_rate=0, chains=1, frames=2, seed=1))
    near = [
        (np.abs(stuck[-1][..., :3].astype(int) - c).max(axis=-1) < 60).sum() for c in (RED, BLUE)
    ]
    assert min(near) < 0.05 * max(near)
