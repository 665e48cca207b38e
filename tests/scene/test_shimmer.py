"""A loop of real chains, with no seam and no hold."""

from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import decode, drawing, frames_of, shapes_in
from scipy import ndimage
from scipy.spatial import KDTree

from mcmc_anim import Trace, UsageError, animate
from mcmc_anim.options.settings import Settings
from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.shapes import Particles

SMALL = {"style": "shimmer", "samples": 6000, "size": 160, "frames": 20, "seed": 1}
BARS = np.full((120, 200), 255, np.uint8)
BARS[:, np.arange(200) % 20 < 16] = 0  # with gaps that a chain steps over


def ways_of(film):
    """The (poses, beads, 2) cells that the beads pass through, and the run."""
    scene = make_timeline(film._runs, film.settings, film.settings).scene
    layers = shapes_in(next(scene.play()).passing, Particles)
    ways = [np.array([pose.centres for pose in each.flight.poses]) for each in layers]
    # A layer with fewer poses repeats some, so that all layers line up.
    steps = np.linspace(0, 1, max(map(len, ways)))
    ways = np.hstack([each[np.rint(steps * (len(each) - 1)).astype(int)] for each in ways])
    (placed,) = scene.placements
    return (ways - placed.view.shift) / placed.view.scale, placed.run


@pytest.mark.parametrize("format", ["gif", "webp", "apng"])
@pytest.mark.parametrize("look", [{}, {"preset": "banner"}, {"preset": "emoji"}], ids=str)
def test_the_step_back_to_the_start_is_like_any_other(look, format):
    animate(drawing(), **SMALL, **look).save(f"film.{format}")
    frames, seconds = decode(f"film.{format}")
    steps = np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2, 3))
    assert seconds == pytest.approx([0.05] * 20, abs=0.002)
    assert steps.min() > 0.2
    # The band shows more on some inks than on others, so each step is held against the next.
    assert np.abs(np.log(steps / np.roll(steps, 1))).max() < np.log(1.4)


@pytest.mark.parametrize("background", ["white", "#0d1117"])
@pytest.mark.parametrize("ink", [(236, 178, 46), (224, 30, 90)])
def test_the_ink_keeps_its_colour_outside_one_band_of_light(ink, background):
    block = np.zeros((80, 260, 4), np.uint8)
    block[10:-10, 10:-10] = (*ink, 255)
    film = animate(block, background=background, **SMALL | {"size": 390, "trim": False})
    light = frames_of(film)[:, 25:-25, 25:-25, :3].astype(int) - ink
    assert light.min() > -4
    assert (np.abs(light).max(axis=-1) < 4).mean(axis=(1, 2)).min() > 0.6

    brightest = ndimage.gaussian_filter1d(light.mean(axis=(1, 3)), 15, mode="wrap").argmax(axis=1)
    moves = (np.roll(brightest, -2) - brightest) / light.shape[2] % 1
    assert 0 < moves.min() < moves.max() < 0.25


def test_beads_on_white_ink_are_deeper():
    block = np.zeros((80, 260, 4), np.uint8)
    block[10:-10, 10:-10] = 255
    frames = frames_of(animate(block, background="black", trim=False, **SMALL))
    darkest = frames[:, 15:-15, 15:-15, :3].min(axis=(1, 2, 3))
    assert 160 < darkest.min() <= darkest.max() < 240


def test_a_photos_bed_has_no_holes_in_its_pale_parts():
    grain = np.random.default_rng(0).integers(0, 20, (256, 256, 3))
    photo = (np.linspace(0, 225, 256)[:, None, None] + grain).astype(np.uint8)
    film = animate(photo, **SMALL | {"frames": 2, "size": 256})
    assert ways_of(film)[1].artwork.is_photo
    frames = frames_of(film)
    assert frames[:, 30:-30, 30:-30, :3].min(axis=-1).max() < 252


def test_every_frame_is_the_logo():
    frames = frames_of(animate(drawing(), **SMALL | {"size": 120, "trim": False}))
    paper = (np.asarray(drawing()) == 255).all(axis=-1)
    marked = frames[..., :3].min(axis=-1) < 235
    assert marked[:, ndimage.binary_erosion(~paper)].mean(axis=1).min() > 0.9
    assert not marked[:, ndimage.distance_transform_edt(paper) > 3].any()


@pytest.mark.parametrize("sampler", [name for name in SAMPLERS if name != "dmol"])
def test_beads_are_largest_on_samples_and_only_chains_glide(sampler):
    ways, run = ways_of(animate(drawing(), sampler=sampler, **SMALL | {"samples": 1500}))
    distances, _ = KDTree(run.plotted.points).query(ways[len(ways) // 2])
    gliding = (ways[0] != ways[-1]).any(axis=1).mean()
    assert distances.max() < 1e-3
    assert (
        gliding > run.trace.walked.mean() - 0.1
        if "walk" in SAMPLERS[sampler].records
        else gliding == 0
    )


def test_beads_follow_their_own_chain_and_not_its_jumps():
    def rightward(target, settings, rng):
        draw, chain = np.divmod(np.arange(4000), 100)
        points = np.column_stack([2.0 + draw % 10, 5.5 + chain])
        return Trace(points, 100, walked=draw % 10 > 0)

    ways, _ = ways_of(animate(BARS, sampler=rightward, **SMALL | {"samples": 4000}))
    steps = np.diff(ways, axis=0)
    assert steps[..., 0].min() > -1e-3
    assert steps[..., 0].sum(axis=0).max() == pytest.approx(2, abs=0.01)
    assert np.abs(steps[..., 1]).max() < 1e-3


def test_no_bead_crosses_a_gap_or_leaves_the_picture():
    ways, run = ways_of(animate(BARS, step_size=0.1, **SMALL))
    x = ways[..., 0]
    assert np.ptp(x, axis=0).max() > 8
    assert (np.ptp((x + 2) // 20, axis=0) == 0).all()
    assert -0.01 < ways[..., 1].min() < ways[..., 1].max() < run.plot.height + 0.01


@pytest.mark.parametrize("preset", ["banner", "card", "emoji", "slide"])
def test_a_presets_stops_give_way(preset):
    settings = Settings.choose({"style": "shimmer", "preset": preset})
    assert (settings.hold, settings.poster, settings.ending) == (0, False, "samples")


@pytest.mark.parametrize("option", [{"hold": 1}, {"poster": True}, {"ending": "logo"}], ids=str)
def test_a_stop_that_is_asked_for_is_refused(option):
    with pytest.raises(UsageError, match=f"--{next(iter(option))}.* never stops"):
        animate(drawing(), **SMALL, **option)


def test_in_an_svg_every_bead_is_under_way_and_starts_again_unseen(tmp_path):
    animate(drawing(), background="transparent", **SMALL).save(tmp_path / "film.svg")
    animations = ElementTree.parse(tmp_path / "film.svg").findall(".//{*}animate")
    assert {each.get("attributeName") for each in animations} == {"d", "stroke-width"}
    assert len({each.get("begin") for each in animations}) > 6
    for each in animations:
        assert each.get("begin").startswith("-")
        assert (each.get("dur"), each.get("repeatCount")) == ("1.000s", "indefinite")
        if each.get("attributeName") == "stroke-width":
            first, *_, last = each.get("values").split(";")
            assert first == last == "0"


@pytest.mark.parametrize("color", ["logo", "channels", "teal"])
def test_the_bed_has_no_piece_that_was_not_visited(color):
    def only_the_top(target, settings, rng):
        points = rng.random((settings.samples, 2)) * (target.width, 0.4 * target.height)
        return Trace(points)

    frames = frames_of(animate(drawing(), sampler=only_the_top, color=color, **SMALL))
    assert frames[:, frames.shape[1] // 2 :].min() == 255
