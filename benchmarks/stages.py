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
import numpy.random, mcmc_anim.cli, mcmc_anim.batch, mcmc_anim.samplers.mh, mcmc_anim.render.dots
from mcmc_anim import Settings, picture, render, samplers, target, trace
from mcmc_anim.encode import gif, palette, patches
done("Import `numpy.random`, Pillow's plugins, and our modules")
settings = Settings.choose({"seed": 1})
subject = target.make_subject(picture.load(sys.argv[1], 512), "logo", settings)
done("Read the picture and make the target")
goal = subject.layers[0].target
samples = samplers.run_sampler("mh", goal, settings, numpy.random.default_rng(1))
done("Sample")
film = render.render([[trace.Run("mh", goal, samples, subject.paper, "logo")]], settings)
stream = list(patches.patches(film, palette.Palette(film, 0), 100, 2))
done("Draw the frames and find what changed")
with gif._compressor(None) as compress:
    for patch in stream:
        compress(patch.entries)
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
