"""Time, memory and file size of whole processes, beside the baselines."""

import statistics
import tempfile
from pathlib import Path

from common import FLOOR, OURS, RECIPE, SCRIPT, Cost, default_samples, logos, race, table


def headline(pictures: list[Path], scratch: str) -> None:
    samples = default_samples(pictures)
    costs = race(
        {
            "imports alone": FLOOR,
            "GIF": [*OURS, logo, "-o", f"{scratch}/GIF/"],
            "script": [*SCRIPT, logo, f"{scratch}/script.gif", samples[logo]],
            "MP4": [*OURS, logo, "--format", "mp4", "-o", f"{scratch}/MP4/"],
            "script, MP4": [*SCRIPT, logo, f"{scratch}/script.mp4", samples[logo]],
            "recipe": [*RECIPE, logo, f"{scratch}/recipe.gif", samples[logo]],
        }
        for logo in pictures
    )
    report(costs, scratch)
    for slow, quick in (("recipe", "GIF"), ("GIF", "imports alone"), ("script, MP4", "MP4")):
        print(f"{slow} ÷ {quick}: {costs[slow].seconds / costs[quick].seconds:.2f}\n")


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


if __name__ == "__main__":
    main()
