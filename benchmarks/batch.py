"""Throughput of a batch, beside the script run once for each logo on the same cores."""

import os
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import OURS, SCRIPT, cost, logos, table

REPEATS = 10  # for the memory check


def main() -> None:
    pictures, cores = logos(__doc__, 200), os.cpu_count() or 1
    with tempfile.TemporaryDirectory() as scratch:
        for copy in range(REPEATS):
            folder = Path(scratch, "in", str(copy))
            folder.mkdir(parents=True)
            for picture in pictures:
                shutil.copy(picture, folder)
        ours, once = [*OURS, "-o", f"{scratch}/out/"], f"{scratch}/in/0"
        rows = []

        def measure(name: str, count: int, seconds: float, megabytes: float) -> None:
            rows.append([name, count, seconds, count / seconds, megabytes])

        if shutil.which("taskset"):  # a lone worker would borrow the other core to compress
            measure("one core", len(pictures), *cost(["taskset", "-c", "0", *ours, once]))
        measure("--jobs 1", len(pictures), *cost([*ours, once, "--jobs", "1"]))
        measure(f"--jobs {cores}", len(pictures), *cost([*ours, once]))

        started = time.perf_counter()
        with ThreadPoolExecutor(cores) as pool:
            commands = [[*SCRIPT, logo, f"{scratch}/{logo.stem}.gif"] for logo in pictures]
            peak = max(each.megabytes for each in pool.map(cost, commands))
        measure(f"script, {cores} at once", len(pictures), time.perf_counter() - started, peak)
        measure(f"--jobs {cores}", REPEATS * len(pictures), *cost([*ours, f"{scratch}/in"]))
    table(["Run", "Logos", "Seconds", "Logos a second", "Peak MB"], rows)


if __name__ == "__main__":
    main()
