"""Where the time of a default GIF and of a large MP4 goes, each time in a fresh process."""

import json
import os
import statistics
import subprocess
import sys

from common import logos, table

RUN = """
import json, sys, time
times, last = {}, time.perf_counter()
def done(stage):
    global last
    times[stage], last = time.perf_counter() - last, time.perf_counter()

import click, numpy, PIL.Image
done("Import Click, NumPy and Pillow")
import tempfile, numpy.random, mcmc_anim.cli.command, mcmc_anim.batch.batch
from mcmc_anim import Settings, api
from mcmc_anim.output import palette, patches, yuv
from mcmc_anim.raster.frames import pictures
from mcmc_anim.output.formats import gif
from mcmc_anim.scene.compose import make_timeline
done("Import `numpy.random`, Pillow's plugins, and our modules")
size = sys.argv[2]
film = api.make_film(sys.argv[1:2], Settings.choose({"seed": 1, "size": size}))
done("Read the picture, and sample")
film.check()
done("Check the samples")
timeline = make_timeline(film._runs, film.settings, film.settings)
done("Lay out the scene")
if size == "512":
    stream = list(patches.patches(timeline, palette.Palette(timeline, 0), 100, 2))
else:
    layout = timeline.layout
    planes = yuv.Planes(layout.width, layout.height, layout.background, False)
    for pixels, changed, _ in pictures(timeline, 25):
        planes.update(pixels, changed)
done("Draw the frames, and convert what changed")
if size == "512":
    with tempfile.TemporaryFile() as scratch:
        for patch in stream:
            gif._lzw(scratch, patch.entries)
    done("Compress with Pillow (in a real run, beside the drawing)")
print(json.dumps(times))
"""


def main() -> None:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    pictures, columns = logos(__doc__, 10), []
    for size in ("512", "1920x1080", "3840x2160"):
        commands = [[sys.executable, "-c", RUN, logo, size] for logo in pictures]
        runs = [json.loads(subprocess.check_output(each, env=environment)) for each in commands]
        columns.append(
            {
                stage: round(1000 * statistics.median(run[stage] for run in runs))
                for stage in runs[0]
            }
        )
    rows = [[stage, *(each.get(stage, "") for each in columns)] for stage in columns[0]]
    table(["Stage, in ms", "Default GIF", "1080p MP4", "4K MP4"], rows)


if __name__ == "__main__":
    main()
