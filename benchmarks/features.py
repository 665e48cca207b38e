"""Every sampler, style, preset, target and format: as a command, through the API and in a batch."""

import shlex
import subprocess
import sys
import tempfile
from statistics import median

from common import OURS, SCRIPT, cost, default_samples, logos, table

from mcmc_anim.options.tables import FORMATS, PRESETS, SAMPLERS, STYLES

RUNS = [
    *(f"--sampler {name}" for name in SAMPLERS),
    *(f"--style {name}" for name in STYLES if name != "dots"),
    *(f"--preset {name}" for name in PRESETS),
    *(f"--format {name}" for name in FORMATS if name != "gif"),
    "--background transparent",
    "--color channels",
    "--sampler rejection,gibbs,mh",
]
OTHER_TARGETS = ["--text Sampling", "--formula banana", "--formula exp(-x^2)", "--draws {draws}"]
# Prints the seconds of a second call, as in a notebook or a server.
API = """
import sys, time, mcmc_anim
folder, *pictures, option, value = sys.argv[1:]
for _ in range(2):
    started = time.perf_counter()
    (result,) = mcmc_anim.animate_many(pictures, folder, seed=1, **{option[2:]: value})
    assert not result.error
print(time.perf_counter() - started)
"""


def main() -> None:
    pictures, rows = logos(__doc__, 4), []
    with tempfile.TemporaryDirectory() as scratch:
        ours, draws = [*OURS, "-o", f"{scratch}/"], f"{scratch}/draws.csv"
        cost([*ours, pictures[0], "--save-samples", draws, "-n", "10000"])
        script = median(
            cost([*SCRIPT, logo, f"{scratch}/script.gif", samples]).seconds
            for logo, samples in default_samples(pictures).items()
        )
        for run in RUNS + OTHER_TARGETS:
            options = [each.format(draws=draws) for each in shlex.split(run)]
            inputs = [[each] for each in pictures] if run in RUNS else [[]]
            alone = [cost([*ours, *each, *options]) for each in inputs]
            seconds, first = median(each.seconds for each in alone), alone[0].seconds
            call = [sys.executable, "-c", API, f"{scratch}/", *inputs[0], *options]
            api = float(subprocess.check_output(call))
            batch = cost([*ours, *pictures, *options]).seconds if run in RUNS else 0
            # Ten times the area. A preset has a size of its own.
            larger = "preset" not in run and cost([*ours, *inputs[0], *options, "--size", "1620"])
            rows.append(
                [
                    f"`{run.format(draws='FILE')}`",
                    seconds,
                    script / seconds if run in RUNS else "",
                    median(each.megabytes for each in alone),
                    api / first,
                    batch / sum(each.seconds for each in alone) or "",
                    larger.seconds / first if larger else "",
                ]
            )
    header = ["Run", "Seconds", "Script ÷ this", "Peak MB", "API", "Batch", "Ten times the area"]
    table(header, rows)


if __name__ == "__main__":
    main()
