"""Pictures to test on, and readers for what was written."""

import signal
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageSequence

from mcmc_anim import Settings, picture
from mcmc_anim.scene.shapes import Group
from mcmc_anim.targets.from_picture import Reading, whole_picture

ROOT = Path(__file__).parent.parent
ASSETS = ROOT / "assets"
SHARED = ROOT.parent / "shared" / "files"
COMMAND = [sys.executable, "-m", "mcmc_anim"]
QUICK = {"samples": 1500, "frames": 8, "size": 96, "seed": 1}
QUICKLY = ["-n", "1500", "--frames", "8", "--size", "96", "--seed", "1"]
RED, BLUE = (220, 30, 40), (20, 70, 200)

needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the public test files are absent")
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals or limits")


def drawing(left=RED, right=BLUE, paper="white", mode="RGB", scale=1):
    """A disc and a block that share no row or column, anti-aliased, 120 × 90."""
    image = Image.new(mode, (480 * scale, 360 * scale), paper)
    pen = ImageDraw.Draw(image)
    pen.ellipse([scale * each for each in (40, 30, 200, 190)], left)
    pen.rectangle([scale * each for each in (260, 220, 439, 327)], right)
    return image.reduce(4)


def cut_out(left, right):
    return drawing(left, right, (0, 0, 0, 0), "RGBA")


def input_of(source, **options):
    settings = Settings(**options)
    return whole_picture(Reading.of(picture.load(source, 512), "test", settings), settings)


def paper_of(source):
    return input_of(source).artwork.paper


def target_of(source, **options):
    return input_of(source, **options).target


def density_of(source, size=(120, 90), **options):
    """The target's mass in each pixel of the source, once that is resized to `size`."""
    loaded = picture.load(source, 512)
    settings = Settings(**options)
    target = whole_picture(Reading.of(loaded, "test", settings), settings).target
    steps = (np.arange(4) + 0.5) / 4
    y, x = (np.add.outer(np.arange(length), steps).ravel() for length in target.grid.pmf.shape)
    points = target.grid.coordinates(np.dstack(np.meshgrid(x, y)).reshape(-1, 2))
    weights = target.grid.pmf.repeat(4, 0).repeat(4, 1).ravel() / 16
    extent = [(0, loaded.size[1]), (0, loaded.size[0])]
    return np.histogram2d(*points.T[::-1], size[::-1], extent, weights=weights)[0]


def distance(first, second):
    return np.abs(first - second).sum() / 2


def decode(path):
    """Return a film's (frames, height, width, 4) pixels and each frame's seconds."""
    path = Path(path)
    if path.suffix in (".mp4", ".webm", ".mov"):
        decoder = ["-c:v", "libvpx-vp9"] * (path.suffix == ".webm")  # the one that reads alpha
        reader = imageio_ffmpeg.read_frames(
            str(path),
            "rgba",
            bits_per_pixel=32,
            input_params=decoder,
            output_params=["-sws_flags", "bicubic+accurate_rnd+full_chroma_int"],
        )
        meta = next(reader)
        frames = [np.frombuffer(each, np.uint8).reshape(*meta["size"][::-1], 4) for each in reader]
        return np.array(frames).astype(int), [1 / meta["fps"]] * len(frames)
    frames, seconds = [], []
    with Image.open(path) as film:
        for frame in ImageSequence.Iterator(film):
            frames.append(np.asarray(frame.convert("RGBA")))
            seconds.append(frame.info.get("duration", 0) / 1000)
    return np.array(frames).astype(int), seconds


def frames_of(film):
    """The renderer's own frames, before any encoder."""
    film.save("frames.apng")
    return decode("frames.apng")[0]


def still_of(film):
    film.save("still.png")
    return decode("still.png")[0][0]


def share_of(color, pixels, within=12):
    return (np.abs(pixels[..., :3] - color).max(axis=-1) <= within).mean()


def start(*arguments):
    """Start the command as a terminal would, even if the tests run with signals ignored."""

    def restore_signals():
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, signal.SIG_DFL)

    return subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=restore_signals,
    )


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, **options)


def exact(target, settings, rng):
    """A sampler as a user would write it."""
    cells = rng.choice(target.pmf.size, settings.samples, p=target.pmf.ravel())
    return np.column_stack(np.divmod(cells, target.width)[::-1]) + rng.random((len(cells), 2))


def shapes_in(shapes, kind):
    """Those of one kind, however deep in groups."""
    for shape in shapes:
        if isinstance(shape, Group):
            yield from shapes_in(shape.shapes, kind)
        elif isinstance(shape, kind):
            yield shape
