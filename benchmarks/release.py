"""This checkout beside release 0.2.0: the same commands, run in turn."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import HERE, Command, cost, table

SAMPLERS = "rejection gibbs mh dmol annealed slice mala hmc nuts tempering importance stipple"
MORPHED = 20
# In a process of its own, since a child's peak memory starts at its parent's.
MAKE_DRAWS = """
import sys, numpy
x, y = numpy.random.default_rng(1).standard_normal((2, 1_000_000))
numpy.savez(sys.argv[1], x=x, y=y + x * x / 2)
"""


def cases(logos: list[Path], round_: int, scratch: str) -> dict[str, Command]:
    logo = logos[round_ % len(logos)]
    gif, mp4 = ["-o", f"{scratch}/film.gif"], ["-o", f"{scratch}/film.mp4"]
    lecture = ["--preset", "lecture", *mp4]
    banana = ["--formula", "banana", *lecture]
    return {
        "gif": [logo, *gif],
        "mp4": [logo, *mp4],
        **{f"lecture-{name}": [*banana, "-s", name] for name in SAMPLERS.split()},
        "lecture-picture": [logo, *lecture],
        "lecture-panels": [*banana, "-s", "mh,hmc"],
        "trails": [logo, "--style", "trails", *gif],
        "density": [logo, "--style", "density", *gif],
        "lines": ["--draws", f"{scratch}/draws.npz", "--style", "lines", *gif],
        "morph": [*(logos * MORPHED)[:MORPHED], "--morph", *gif],
    }


def measure(checkout: Path, arguments: Command) -> tuple[float, float, float]:
    """Wall seconds, processor seconds with FFmpeg's, and peak megabytes."""
    program = ["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "mcmc_anim"]
    before = _childrens_seconds()
    seconds, megabytes = cost([*program, "-q", "--seed", "1", *arguments])
    return seconds, _childrens_seconds() - before, megabytes


def _childrens_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def compare(old: Path, rounds: list[Command]) -> list[float]:
    """For each measure, the old median, the new one, and their ratio."""
    runs = [(measure(old, each), measure(HERE.resolve().parent, each)) for each in rounds]
    olds, news = (
        [statistics.median(values) for values in zip(*side, strict=True)]
        for side in zip(*runs, strict=True)
    )
    return [cell for a, b in zip(olds, news, strict=True) for cell in (a, b, a / b)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="a checkout of 0.2.0")
    parser.add_argument("folder", type=Path, help="of PNG logos; each round takes the next")
    parser.add_argument("--only", default="", help="how the cases' names begin, with commas")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    logos = sorted(arguments.folder.resolve().glob("*.png"))
    if not logos:
        parser.error(f"no PNG files in {arguments.folder}")
    if not (arguments.old / "mcmc_anim").is_dir():
        parser.error(f"{arguments.old} is no checkout of mcmc-anim")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory() as scratch:
        rounds = [cases(logos, number, scratch) for number in range(arguments.rounds)]
        names = [name for name in rounds[0] if name.startswith(tuple(arguments.only.split(",")))]
        if not names:
            parser.error(f"the cases are {', '.join(rounds[0])}")
        if "lines" in names:
            subprocess.run([sys.executable, "-c", MAKE_DRAWS, f"{scratch}/draws.npz"], check=True)
        header = [
            column
            for unit in ("seconds", "CPU seconds", "peak MB")
            for column in (f"Old {unit}", f"New {unit}", "Old ÷ new")
        ]
        old = arguments.old.resolve()
        rows = ([name, *compare(old, [each[name] for each in rounds])] for name in names)
        table(["Case", *header], rows)


if __name__ == "__main__":
    main()
