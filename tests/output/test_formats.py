import os
import stat
import sys
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from helpers import (
    ASSETS,
    BLUE,
    QUICK,
    QUICKLY,
    RED,
    decode,
    drawing,
    run,
    share_of,
    still_of,
    unix_only,
)
from PIL import Image

from mcmc_anim import AnimationError, animate
from mcmc_anim.common.colors import pack, unpack
from mcmc_anim.options import tables
from mcmc_anim.output import formats
from mcmc_anim.output.ffmpeg import frame_rate
from mcmc_anim.output.palette import LEAST_ALPHA
from mcmc_anim.output.yuv import Planes
from mcmc_anim.raster import screen
from mcmc_anim.raster.canvas import Canvas
from mcmc_anim.raster.frames import pictures

FORMATS = {name: row for name, row in tables.FORMATS.items() if not row.vector}  # see test_svg_film
FILMS = [name for name, row in FORMATS.items() if not row.still]
PATCHED = ["gif", "webp", "apng"]


@pytest.mark.parametrize("format", FILMS)
@pytest.mark.parametrize(
    "timing",
    [
        {},
        {"frames": 31, "fps": 30, "hold": 0},
        {"frames": 60, "fps": 120, "hold": 0.2},
        {"frames": 3, "fps": 0.7, "hold": 0.4, "poster": True},
        {"frames": 9, "hold": 0, "poster": True},
        {"frames": 1, "hold": 2},
    ],
)
def test_a_film_lasts_its_frames_and_its_hold(format, timing):
    options = {**QUICK, "size": 48, "frames": 100, "fps": 25, "hold": 1.5, **timing}
    animate(drawing(), **options).save(f"a.{format}")
    seconds = decode(f"a.{format}")[1]
    expected = options["frames"] / options["fps"] + options["hold"]
    assert sum(seconds) == pytest.approx(expected, abs=0.006 if format in PATCHED else 0.026)
    assert format != "gif" or min(seconds) >= 0.02


@pytest.mark.parametrize("format", PATCHED)
def test_frames_looping_and_a_very_long_hold(format):
    for loop in (True, False):
        animate(drawing(), loop=loop, **QUICK).save(f"a.{format}")
        assert decode(f"a.{format}")[1] == pytest.approx([0.04] * 7 + [1.54])
        assert (Image.open(f"a.{format}").info.get("loop") == 0) == loop
    animate(drawing(), hold=3000, **QUICK).save(f"a.{format}")
    assert sum(decode(f"a.{format}")[1]) == pytest.approx(3000.32)


@pytest.mark.parametrize("format", FORMATS)
def test_colours_and_the_same_bytes_for_the_same_seed(format):
    films = [
        animate(drawing(paper="#f0e0c0"), **QUICK | {"size": 256, "seed": s}) for s in (1, 1, 2)
    ]
    films[2].save(f"0.{format}")  # which our own file does not keep us from replacing
    first, again, other = (Path(film.save(f"{n}.{format}").path) for n, film in enumerate(films))
    assert first.read_bytes() == again.read_bytes() != other.read_bytes()
    last = decode(first)[0][-1]
    assert last[2, 2] == pytest.approx((240, 224, 192, 255), abs=0 if format in PATCHED else 3)
    assert min(share_of(RED, last, 8), share_of(BLUE, last, 8)) > 0.04
    assert np.abs(last - still_of(films[0])).mean() < 2.5


@pytest.mark.parametrize("style", ["dots", "swarm", "explain"])
def test_every_frame_agrees_between_formats_and_decoders(style):
    film = animate(drawing(), style=style, **QUICK | {"size": "101x77"})
    gif, webp, apng = (decode(film.save(f"a.{format}").path)[0] for format in PATCHED)
    assert (gif == webp).all()
    assert (gif == apng).all()
    assert (iio.imread("a.gif", index=None, mode="RGBA") == gif).all()


@pytest.mark.parametrize("format", FILMS)
def test_poster(format):
    animate(drawing(), poster=True, **QUICK).save(f"a.{format}")
    frames, seconds = decode(f"a.{format}")
    gaps = np.abs(frames - frames[-1]).mean(axis=(1, 2, 3))
    assert gaps[0] <= (0 if format in PATCHED else gaps.max() / 6)  # video is lossy
    assert format not in PATCHED or seconds == pytest.approx([1.5] + [0.04] * 8)


@pytest.mark.parametrize("format", [name for name, row in FORMATS.items() if row.transparency])
@pytest.mark.parametrize("style", ["dots", "swarm"])
def test_transparency_has_no_ghosts_and_no_halo(format, style):
    film = animate(
        drawing(BLUE, BLUE), style=style, background="transparent", **QUICK | {"size": 200}
    )
    last, truth = decode(film.save(f"a.{format}").path)[0][-1], still_of(film)
    assert (truth[..., 3] == 0).mean() > 0.5
    assert last[truth[..., 3] == 0, 3].max() <= (70 if format == "webm" else 0)
    assert last[truth[..., 3] == 255, 3].min() >= (200 if format == "webm" else 255)
    assert share_of(BLUE, last[last[..., 3] > 64], within=40) > 0.97


@pytest.mark.parametrize("format", PATCHED)
@pytest.mark.parametrize(
    "options", [{}, {"style": "swarm"}, {"style": "trails"}, {"poster": True, "ending": "logo"}]
)
def test_every_transparent_frame_is_the_picture_that_was_drawn(format, options):
    options = QUICK | {"size": "121x90", "frames": 24} | options
    film = animate(drawing(), background="transparent", **options)
    timeline = film._timeline(format, film.settings, film.settings)
    drawn = np.array([unpack(each.pixels)[..., 3].copy() for each in pictures(timeline, 100)])
    alphas = decode(film.save(f"a.{format}").path)[0][..., 3].astype(int)
    assert not alphas[drawn == 0].any()
    if format == "gif":
        assert ((alphas == 255) == (drawn >= LEAST_ALPHA)).all()
    else:
        assert np.abs(alphas - drawn).max() <= 64  # one shade


@pytest.mark.parametrize("format", ["gif", "webp"])
def test_transparent_dots_weigh_little_more_than_opaque_ones(format):
    opaque, clear = (
        animate(ASSETS / "fox.png", background=each, seed=1).save(f"{each}.{format}").bytes
        for each in ("white", "transparent")
    )
    assert clear <= 1.5 * opaque


def test_transparent_lines_have_no_halo_of_paper():
    film = animate(ASSETS / "logo.png", style="lines", background="transparent", seed=1)
    last = still_of(film)
    assert not ((last[..., :3].min(axis=-1) > 235) & (last[..., 3] > 60)).any()


def test_converting_only_changes_gives_the_yuv_of_the_whole_frame():
    film = animate(drawing(), style="swarm", **QUICK | {"size": "101x77"})
    timeline = film._timeline("mp4", film.settings, film.settings)
    running, whole = (Planes(101, 77, timeline.layout.background, False) for _ in range(2))
    for pixels, changed, _ in pictures(timeline, 25):
        running.update(pixels, changed)
        whole.update(pixels, np.arange(pixels.size))
        assert (running.data == whole.data).all()
    # BT.709 gives these levels for pure red.
    assert Planes(2, 2, pack((255, 0, 0)), False).data.tolist() == [63] * 4 + [102, 240]


@pytest.mark.parametrize(
    ("size", "fps", "warning"),
    [
        ("1920x1080", 60, ""),
        ("3840x2160", 30, ""),
        ("3840x2160", 60, "only up to 30 frames a second"),
        ("1000x2400", 25, "to 4096x2304"),
        ("40x40", 25, "48x48"),
    ],
)
def test_the_summary_says_if_powerpoint_will_not_play_it(cli, logo, size, fps, warning):
    quick = "--frames", "1", "--hold", "0", "-n", "50", "-o", "a.mp4"
    _, _, summary = cli(logo, "--size", size, "--fps", str(fps), *quick)
    assert ("PowerPoint" in summary) == bool(warning)
    assert warning in summary


def test_mp4_is_what_browsers_play():
    animate(drawing(), **QUICK | {"size": "101x77"}).save("a.mp4")
    meta, data = iio.immeta("a.mp4"), Path("a.mp4").read_bytes()
    assert (meta["codec"], meta["size"]) == ("h264", (102, 78))
    assert meta["pix_fmt"].startswith("yuv420p(tv, bt709")
    assert data.index(b"moov") < data.index(b"mdat")
    assert decode("a.mp4")[0][-1, -1, -1, :3] == pytest.approx(255, abs=3)


def test_mp4_refuses_transparency(refused, logo):
    assert "gif, webp, webm" in refused(2, logo, "--background", "transparent", "-o", "a.mp4")


@pytest.mark.parametrize("format", FORMATS)
def test_max_bytes_keeps_the_canvas_and_the_duration(format):
    film = animate(drawing(), size="200x150", frames=40, seed=1)
    full = film.save(f"a.{format}").bytes
    assert film.save(f"a.{format}", max_bytes=full)[1:] == (full, "", "")
    written = film.save(f"a.{format}", max_bytes=full * 2 // 3)
    frames, seconds = decode(written.path)
    assert written.bytes <= full * 2 // 3
    assert format not in FILMS or written.bytes > full / 5  # a still has few rungs to choose from
    assert "coarser colour" in written.concessions
    assert frames.shape[1:3] == (150, 200)
    assert format not in FILMS or sum(seconds) == pytest.approx(3.1, abs=0.03)


def test_max_bytes_says_what_it_gave_up_or_writes_nothing(cli, refused, logo):
    _, _, errors = cli(logo, "--max-bytes", "30kB", "-o", "a.gif", "--seed", "1")
    assert Path("a.gif").stat().st_size <= 30_000
    assert "frames instead of 100" in errors
    assert "pixels instead of 512" in errors
    assert "nothing fits in 500 bytes" in refused(1, logo, "--max-bytes", "500", "-o", "a.gif")


@unix_only
@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_leaves_the_old_output(logo, format):
    import resource

    Path(f"a.{format}").write_bytes(b"old")
    done = run(
        logo,
        "--overwrite",
        "-o",
        f"a.{format}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr
    assert f"a.{format}".encode() in done.stderr
    assert Path(f"a.{format}").read_bytes() == b"old"
    assert len(list(Path().iterdir())) == 2


@unix_only
@pytest.mark.parametrize(
    "script", ["exit 1", "exit 0", "kill -9 $$", "cat >/dev/null; echo full >&2"]
)
def test_a_dead_encoder_fails_every_output(refused, logo, monkeypatch, script):
    Path("ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
    Path("ffmpeg").chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(Path("ffmpeg").resolve()))
    assert "a.mp4: FFmpeg failed" in refused(1, logo, "-o", "a.gif", "-o", "a.mp4", "-n", "99")


def test_ctrl_c_leaves_nothing_behind(refused, logo, monkeypatch):
    def interrupted(timeline, path, format, encoding):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    Path("a.gif").write_bytes(b"old")
    monkeypatch.setattr(formats, "write", interrupted)
    assert "interrupted" in refused(130, logo, "-o", "a.gif", "--overwrite")


def test_a_report_does_not_replace_artwork(refused, logo):
    Path("logo.svg").write_text("<svg><title>mcmc-anim</title></svg>")
    assert "did not make" in refused(2, logo, "--report", "logo.svg")


def test_an_input_is_never_replaced(cli, refused, logo):
    cli(logo, "-o", "ours.png", *QUICKLY)
    os.link("ours.png", "alias.png")
    assert "replace an input" in refused(2, "ours.png", "-o", "./alias.png")
    with pytest.raises(AnimationError, match="replace an input"):
        animate("ours.png", **QUICK).save("ours.png")


@unix_only
def test_permissions_links_and_devices_survive(logo):
    film = animate(logo, **QUICK)
    film.save("new/folder/a.gif")
    assert Path("new/folder/a.gif").stat().st_mode == Path(logo).stat().st_mode
    Path("private.gif").touch(0o600)
    Path("link.gif").symlink_to("private.gif")
    film.save("link.gif")
    assert Path("link.gif").is_symlink()
    assert stat.S_IMODE(Path("private.gif").stat().st_mode) == 0o600
    assert len(decode("private.gif")[0]) == 8
    os.mkfifo("pipe.gif")
    reader = os.open("pipe.gif", os.O_RDONLY | os.O_NONBLOCK)
    film.save("pipe.gif")
    assert os.read(reader, 6) == b"GIF89a"
    os.close(reader)


@pytest.mark.parametrize("format", ["gif", "mp4"])
def test_standard_input_and_output(logo, format):
    done = run("-", "-o", "-", "--format", format, *QUICKLY, input=Path(logo).read_bytes())
    assert done.stdout == Path(animate(logo, **QUICK).save(f"a.{format}").path).read_bytes()


def test_a_terminal_gets_no_film(refused, logo, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "terminal" in refused(2, logo, "-o", "-")


@pytest.mark.parametrize("sampler", ["mh", "mh,hmc"])
def test_what_stays_is_not_drawn_again_and_looks_as_if_it_were(sampler, monkeypatch):
    options = {"style": "explain", "textbook": True, "samples": 60, "burn_in": 0, "size": 200}
    film = animate(formula="banana", sampler=sampler, frames=150, seed=1, **options)
    timeline = film._timeline("mp4", film.settings, film.settings)
    paint = Canvas.paint
    painted = []

    def counting(canvas, stencil, window):
        painted.append(len(stencil.places))
        paint(canvas, stencil, window)

    monkeypatch.setattr(Canvas, "paint", counting)
    skipping = [each.pixels.copy() for each in pictures(timeline, 10)]
    with_skipping = sum(painted)
    painted.clear()
    monkeypatch.setattr(screen, "_kept", lambda before, after: set())
    monkeypatch.setattr(screen, "_are_the_same", lambda now, before: False)
    assert np.array_equal(skipping, [each.pixels.copy() for each in pictures(timeline, 10)])
    assert with_skipping < 0.6 * sum(painted)


@pytest.mark.parametrize(("fps", "hold", "rate"), [(10, 1.5, 10), (10, 0.25, 20), (5, 1, 20)])
def test_a_video_repeats_frames_only_if_it_must(fps, hold, rate):
    film = animate(drawing(), **QUICK | {"fps": fps, "hold": hold})
    assert frame_rate(film._timeline("mp4", film.settings, film.settings)) == rate


def test_a_fault_in_drawing_a_video_is_reported_and_ends_ffmpeg(monkeypatch):
    def failing(*_):
        raise OSError(5, "the font is unreadable")

    film = animate(drawing(), **QUICK)
    monkeypatch.setattr(screen.Screen, "show", failing)
    with pytest.raises(AnimationError, match="the font is unreadable"):
        film.save("a.mp4")
    assert not list(Path().iterdir())
