"""Time, memory and file size of whole processes, beside the baselines."""

import statistics
import tempfile
from pathlib import Path

from common import FLOOR, OURS, RECIPE, SCRIPT, Cost, logos, race, table

VARIANTS = [
    *(f"--format {name}" for name in ("webp", "webm", "apng", "png")),
    *(f"--sampler {name}" for name in ("rejection", "gibbs", "slice", "hmc", "dmol")),
    *(f"--style {name}" for name in ("trails", "lines", "density", "swarm", "explain")),
    "--style swarm --format mp4",
    "--style explain --sampler dmol",
    "--style lines --sampler gibbs",
    "--color channels",
    "--sampler rejection,gibbs,mh",
]


def headline(pictures: list[Path], scratch: str) -> None:
    costs = race(
        {
            "imports alone": FLOOR,
            "GIF": [*OURS, logo, "-o", f"{scratch}/GIF/"],
            "script": [*SCRIPT, logo, f"{scratch}/script.gif"],
            "MP4": [*OURS, logo, "--format", "mp4", "-o", f"{scratch}/MP4/"],
            "script, MP4": [*SCRIPT, logo, f"{scratch}/script.mp4"],
            "recipe": [*RECIPE, logo, f"{scratch}/recipe.gif"],
        }
        for logo in pictures
    )
    report(costs, scratch)
    for slow, quick in (("recipe", "GIF"), ("GIF", "imports alone"), ("script, MP4", "MP4")):
        print(f"{slow} ÷ {quick}: {costs[slow].seconds / costs[quick].seconds:.2f}\n")


def variants(pictures: list[Path], scratch: str) -> None:
    costs = race(
        {
            "script": [*SCRIPT, logo, f"{scratch}/script.gif"],
            **{name: [*OURS, logo, *name.split(), "-o", f"{scratch}/{name}/"] for name in VARIANTS},
        }
        for logo in pictures
    )
    report(costs, scratch)


def report(costs: dict[str, Cost], scratch: str) -> None:
    rows = []
    for name, (seconds, megabytes) in costs.items():
        sizes = [file.stat().st_size / 1e3 for file in Path(scratch, name).glob("*")]
        size = [statistics.median(sizes), max(sizes)] if sizes else ["", ""]
        rows.append([name, seconds, costs["script"].seconds / seconds, megabytes, *size])
    table(["Run", "Seconds", "Script ÷ this", "Peak MB", "Median kB", "Largest kB"], rows)


def main() -> None:
    pictures = logos(__doc__, 30)
    with tempfile.TemporaryDirectory() as scratch:
        headline(pictures, scratch)
        variants(pictures[::3], scratch)


if __name__ == "__main__":
    main()
