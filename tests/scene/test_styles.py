import numpy as np
import pytest
from helpers import (
    ASSETS,
    BLUE,
    QUICK,
    RED,
    cut_out,
    drawing,
    frames_of,
    share_of,
    still_of,
)
from PIL import Image
from scipy import ndimage

from mcmc_anim import animate
from mcmc_anim.common.colors import unpack
from mcmc_anim.options.tables import SAMPLERS, STYLES
from mcmc_anim.scene.styles.explain.marks import ACCEPTED, PROPOSED, REJECTED
from mcmc_anim.scene.styles.explain.replay import moments
from mcmc_anim.scene.timing.playback import Playback

WHITE = (255, 255, 255)
OWN_FRAME = {"size": 120, "trim": False, "frames": 10, "seed": 1}


def run_of(sampler, **options):
    return animate(drawing(), sampler=sampler, samples=2000, seed=0, **options)._runs


def trace_of(sampler, **options):
    return run_of(sampler, **options).trace


@pytest.mark.parametrize("style", [name for name in STYLES if name not in ("explain", "shimmer")])
@pytest.mark.parametrize("color", ["logo", "channels"])
def test_the_last_frame_is_the_logo_and_nothing_else(style, color):
    frames = frames_of(animate(drawing(), style=style, color=color, **OWN_FRAME))
    logo = np.asarray(drawing()).astype(int)
    assert np.abs(frames[-1, ..., :3] - logo).mean() < 10
    far_from_ink = ndimage.distance_transform_edt((logo == 255).all(axis=-1)) > 5
    assert share_of(WHITE, frames[-1][far_from_ink], within=25) > 0.999
    assert np.abs(frames[0, ..., :3] - logo).mean() > 12


@pytest.mark.parametrize("sampler", ["rejection", "gibbs", "mh"])
def test_heads_stand_out_from_the_logo_or_take_the_accent(sampler):
    def colorful(**options):
        film = animate(drawing("black", "black"), sampler=sampler, size=120, seed=1, **options)
        return (np.ptp(frames_of(film)[..., :3], axis=-1) > 60).any(axis=(1, 2))

    assert colorful()[:90].all()
    assert not colorful()[-1]
    assert not colorful(accent="gray").any()
    assert colorful(accent="red")[:20].all()
    assert not colorful(accent="red")[-1]


def test_without_an_accent_nothing_is_ever_erased():
    frames = frames_of(animate(drawing("black", "black"), accent="none", **OWN_FRAME))
    assert np.diff(frames[..., 0], axis=0).max() < 40  # a paler dot at an edge


def test_a_pale_half_is_as_well_covered_as_a_dark_one():
    image = np.full((200, 200, 3), 255, np.uint8)
    image[20:100, 20:180], image[100:180, 20:180] = (255, 215, 60), BLUE
    last = still_of(animate(image, size=200, trim=False, seed=1))
    pale, dark = (1 - share_of(WHITE, last[rows, 30:170], 90) for rows in np.s_[30:90, 110:170])
    assert pale > 0.9 * dark > 0.7


def test_colour_options():
    assert share_of((0, 128, 128), still_of(animate(drawing(), color="teal", **QUICK))) > 0.1
    last = still_of(animate(drawing("black", "black"), color="chains", chains=2, seed=1))
    assert min(share_of((232, 65, 66), last), share_of((30, 125, 230), last)) > 0.05


@pytest.mark.parametrize("image", [drawing("black", "black"), cut_out("black", "black")])
def test_ink_that_the_background_would_hide_is_reversed(image):
    last = still_of(animate(image, background="black", **QUICK))
    assert last[0, 0].tolist() == [0, 0, 0, 255]
    assert share_of(WHITE, last, within=25) > 0.1


def test_a_colour_that_the_paper_would_hide_gets_another_canvas():
    last = still_of(animate(drawing(), color="white", **QUICK))
    assert last[0, 0, :3].max() < 40
    assert share_of(WHITE, last) > 0.1


def test_dot_size_is_a_diameter():
    last = still_of(animate(drawing("black", "black"), samples=1, dot_size=12, seed=1))
    assert (1 - last[..., 0] / 255).sum() == pytest.approx(36 * np.pi, rel=0.03)


@pytest.mark.parametrize("size", [200, "400x100", (90, 301)])
def test_the_logo_is_centred_and_never_stretched(size):
    last = still_of(animate(drawing(), size=size, seed=1))
    rows, columns = (last[..., 1] < 200).nonzero()
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(100 / 74.5, rel=0.04)
    assert (rows.min() + rows.max(), columns.min() + columns.max()) == pytest.approx(
        last.shape[:2], abs=4
    )
    assert last.shape[1::-1] == {200: (200, 156), "400x100": (400, 100)}.get(size, size)


def test_a_photo_is_painted_without_gaps_or_posterising():
    last = frames_of(animate(ASSETS / "dusk.jpg", size=600, trim=False, frames=5, seed=1))[-1]
    assert np.abs(last[..., :3] - np.asarray(Image.open(ASSETS / "dusk.jpg"))).mean() < 8
    assert len(np.unique(last.reshape(-1, 4), axis=0)) > 80


@pytest.mark.parametrize("sampler", ["gibbs", "mh", "hmc"])
@pytest.mark.parametrize("lanes", [None, 8, 45])
def test_a_jump_draws_no_line(sampler, lanes):
    run = run_of(sampler, chains=14, **{} if sampler == "gibbs" else {"step_size": 0.02})
    played = Playback.of(run, lanes)
    assert sorted(played.points[:, 0]) == sorted(run.plotted.points[:, 0])
    in_disc = played.legs(np.arange(2000), curved=False)[..., 1] < 44
    assert (in_disc.all(axis=1) | ~in_disc.any(axis=1)).all()
    assert 0.1 < 1 - played.walked.mean() < 0.3


def test_gibbs_moves_along_columns_and_rows():
    steps = np.abs(np.diff(Playback.of(run_of("gibbs")).legs(np.arange(2000), curved=True), axis=1))
    assert steps.min(axis=-1).max() < 1e-4 < steps.max()


def test_a_swarm_gathers_out_of_nothing_and_glides():
    inked = frames_of(animate(drawing(), style="swarm", size="600x200", seed=1))[..., 1] < 235
    assert inked[0].mean() < 0.001
    assert inked[20, 70:130, 250:350].mean() > 10 * inked[20, :, :100].mean()
    frames = frames_of(animate(drawing(), style="swarm", samples=1, dot_size=6, size=200, seed=1))[
        5:
    ]
    path = np.array([ndimage.center_of_mass(255 - frame[..., 1]) for frame in frames])
    assert np.hypot(*np.diff(path, axis=0).T).max() < 10


def test_a_morph_rests_on_each_logo_and_loops_without_a_seam():
    wide, tall = np.zeros((20, 90, 3), np.uint8) + RED, np.zeros((90, 20, 3), np.uint8) + BLUE
    frames = frames_of(animate([wide, tall], morph=True, size=96, frames=40, seed=1))
    assert frames.shape[1:3] == (96, 96)
    assert (frames[0] == frames[-1]).all()
    assert share_of(RED, frames[0, 43:53, 10:86], 70) > 0.7 > 0.001 > share_of(BLUE, frames[0])
    assert share_of(BLUE, frames[19, 10:86, 43:53], 70) > 0.7 > 0.001 > share_of(RED, frames[19])
    assert (frames[18] == frames[20]).all()


def test_each_channel_has_its_own_samples():
    trace = animate(drawing("cyan", "yellow"), color="channels", samples=3001, seed=1).trace
    assert len(trace) == 3001
    assert (trace.y[trace.r < 255] < 52).all()
    assert (trace.y[trace.b < 255] > 52).all()
    assert (trace.g == 255).all()


def test_a_race_draws_what_each_sampler_would_alone():
    race = animate(
        drawing(), sampler="rejection,gibbs,mh", burn_in=9, samples=900, frames=4, seed=1
    )
    alone = animate(drawing(), sampler="mh", burn_in=9, samples=900, seed=1)
    assert (race.panels[2].trace.x == alone.trace.x).all()
    frames = frames_of(race)
    for panel in np.array_split(frames, 3, axis=2):
        assert share_of(RED, panel[-1]) > 0.05
        assert (panel[0, :55] != panel[-1, :55]).any()  # the running figures


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_is_explained(sampler):
    events = trace_of(sampler, style="explain").events
    film = moments(events, 200)
    kept = [shot.event.kept for shot in film]
    assert (len(film), kept[-1]) == (200, 2000)
    assert kept == sorted(kept)
    first = {
        "rejection": "sampling",
        "dmol": "training",
        "annealed": "annealing",
        "stipple": "relaxing",
        "importance": "weighing",
        "adaptive": "adapting",
    }
    assert film[0].event.phase == first.get(sampler, "burn-in")
    assert any(shot.discarded for shot in film) == (sampler == "adaptive" or sampler not in first)


def test_the_explained_chain_is_the_real_one():
    trace = trace_of("mh", style="explain", chains=1, thin=1, burn_in=0)
    for event in trace.events:
        assert (event.path[-1 if event.accepted else 0] == trace.points[event.step - 1]).all()


def test_training_is_explained_from_a_blob():
    losses = [
        e.facts[0].nats for e in trace_of("dmol", style="explain").events if e.phase == "training"
    ]
    assert losses[0] > losses[-1] + 0.7


def test_the_proposal_comes_before_the_verdict():
    frames = frames_of(
        animate(drawing("black", "black"), sampler="rejection", style="explain", seed=1)
    )

    def showing(color):
        return np.array([share_of(unpack(color)[:3], frame, 5) > 0 for frame in frames])

    verdicts = showing(ACCEPTED) | showing(REJECTED)
    assert showing(PROPOSED)[:3].all()
    assert not verdicts[:3].any()
    assert verdicts[4:10].all()
    assert not verdicts[-1]
