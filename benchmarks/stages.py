"""Where the time of a default run goes, stage by stage, each time in a fresh process."""

import json
import os
import statistics
import subprocess
import sys

from common import logos, table

RUN = """
import gc, json, sys, time
gc.set_threshold(200_000)
times, last = {}, time.perf_counter()
def done(stage):
    global last
    times[stage], last = time.perf_counter() - last, time.perf_counter()

import click, numpy, PIL.Image
done("Import Click, NumPy and Pillow")
import tempfile, numpy.random, mcmc_anim.cli.command, mcmc_anim.batch.batch
from mcmc_anim import Settings, api
from mcmc_anim.output import palette, patches
from mcmc_anim.output.formats import gif
from mcmc_anim.scene.compose import make_timeline
done("Import `numpy.random`, Pillow's plugins, and our modules")
film = api.make_film(sys.argv[1:], Settings.choose({"seed": 1}))
done("Read the picture, and sample")
film.check()
done("Check the samples")
timeline = make_timeline(film._runs, film.settings, film.settings)
stream = list(patches.patches(timeline, palette.Palette(timeline, 0), 100, 2))
done("Draw the frames and find what changed")
with tempfile.TemporaryFile() as scratch:
    for patch in stream:
        gif._lzw(scratch, patch.entries)
done("Compress with Pillow (in a real run, beside the drawing)")
print(json.dumps(times))
"""


def main() -> None:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    commands = [[sys.executable, "-c", RUN, logo] for logo in logos(__doc__, 30)]
    runs = [json.loads(subprocess.check_output(each, env=environment)) for each in commands]
    medians = {stage: statistics.median(run[stage] for run in runs) for stage in runs[0]}
    table(["Stage", "ms"], [[stage, round(1000 * seconds)] for stage, seconds in medians.items()])


if __name__ == "__main__":
    main()
