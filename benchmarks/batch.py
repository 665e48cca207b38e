"""Throughput of a batch, beside the script run once for each logo on the same cores."""

import os
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import OURS, SCRIPT, Cost, cost, default_samples, logos, table

ROUNDS = 4  # each runs the script on its share of the logos, so that noise hits all alike
REPEATS = 10  # for the memory check


def script_on(pictures: list[Path], samples: dict[Path, str], cores: int, folder: str) -> Cost:
    started = time.perf_counter()
    with ThreadPoolExecutor(cores) as pool:
        commands = [
            [*SCRIPT, logo, f"{folder}/{logo.stem}.gif", samples[logo]] for logo in pictures
        ]
        peak = max((each.megabytes for each in pool.map(cost, commands)), default=0)
    return Cost(time.perf_counter() - started, peak)


def main() -> None:
    pictures, cores = logos(__doc__, 200), os.cpu_count() or 1
    samples = default_samples(pictures)
    with tempfile.TemporaryDirectory() as scratch:
        for copy in range(REPEATS):
            folder = Path(scratch, "in", str(copy))
            folder.mkdir(parents=True)
            for picture in pictures:
                shutil.copy(picture, folder)
        ours, once = [*OURS, "-o", f"{scratch}/out/"], f"{scratch}/in/0"
        script, alone, together = [], [], []
        for share in range(ROUNDS):
            script.append(script_on(pictures[share::ROUNDS], samples, cores, scratch))
            together.append(cost([*ours, once]))
            alone.append(cost([*ours, once, "--jobs", "1"]))
        many = cost([*ours, f"{scratch}/in"])

    count, whole = len(pictures), sum(run.seconds for run in script)

    def row(name: str, runs: list[Cost], copies: int = 1) -> list[object]:
        seconds, peak = [run.seconds for run in runs], max(run.megabytes for run in runs)
        mean, spread = statistics.mean(seconds), f"{min(seconds):.3g} to {max(seconds):.3g}"
        return [name, copies * count, mean, spread * (len(runs) > 1), copies * whole / mean, peak]

    rows = [
        row(f"script, {cores} at once", [Cost(whole, max(run.megabytes for run in script))]),
        row("`--jobs 1`", alone),
        row(f"`--jobs {cores}`", together),
        row(f"`--jobs {cores}`", [many], REPEATS),
    ]
    table(["Run", "Logos", "Seconds", "Range", "Throughput ÷ script's", "Peak MB"], rows)


if __name__ == "__main__":
    main()
