"""What the benchmarks share: finding logos, timing whole processes, and printing tables."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
OURS = [sys.executable, "-m", "mcmc_anim", "-q", "--seed", "1"]
SCRIPT = [sys.executable, str(HERE / "baselines" / "pillow_script.py")]
RECIPE = [sys.executable, str(HERE / "baselines" / "matplotlib_recipe.py")]
FLOOR = [sys.executable, "-c", "import click, numpy, PIL.Image"]

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory of the largest process


def logos(description: str | None, default_count: int) -> list[Path]:
    """Read the command line: a folder of PNG logos, and how many of them to use."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parent / "assets")
    parser.add_argument("--count", type=int, default=default_count)
    arguments = parser.parse_args()
    found = sorted(arguments.folder.resolve().glob("*.png"))
    if not found:
        parser.error(f"no PNG files in {arguments.folder}")
    return found[:: max(1, len(found) // arguments.count)][: arguments.count]


def cost(command: Command) -> Cost:
    """Needs Unix. A child's peak starts at its parent's, so callers import nothing large."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"failed: {command}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - started, usage.ru_maxrss * unit / 1e6)


def default_samples(pictures: Sequence[Path]) -> dict[Path, str]:
    """How many samples a default run draws for each, so that the baselines can draw as many."""
    with tempfile.TemporaryDirectory() as scratch:
        command: Command = [*OURS, *pictures, "--json", "--format", "png", "-o", scratch]
        lines = subprocess.check_output(command).splitlines()
    return {
        logo: str(json.loads(line)["samples"]) for logo, line in zip(pictures, lines, strict=True)
    }


def race(rounds: Iterable[Mapping[str, Command]]) -> dict[str, Cost]:
    """Run each round's commands in turn, so that a noisy moment hits all alike. Return medians."""
    costs: dict[str, list[Cost]] = {}
    for commands in rounds:
        for name, command in commands.items():
            costs.setdefault(name, []).append(cost(command))
    return {
        name: Cost(*map(statistics.median, zip(*runs, strict=True))) for name, runs in costs.items()
    }


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3g}" if isinstance(cell, float) and cell < 999 else cell for cell in row)
        print("|", " | ".join(f"{c:,.0f}" if isinstance(c, float) else str(c) for c in cells), "|")
    print(flush=True)
