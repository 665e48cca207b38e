"""Time, memory and file size of whole processes, beside the baselines."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import FLOOR, OURS, RECIPE, SCRIPT, Command, logos, race, table

VARIANTS = [
    *(f"--format {name}" for name in ("gif", "mp4", "webp", "webm", "apng", "png")),
    *(f"--sampler {name}" for name in ("rejection", "gibbs", "slice", "hmc", "dmol")),
    *(f"--style {name}" for name in ("trails", "lines", "density", "swarm", "explain")),
    "--style swarm --format mp4",
    "--style explain --sampler dmol",
    "--style lines --sampler gibbs",
    "--color channels",
    "--sampler rejection,gibbs,mh",
]


def main() -> None:
    pictures = logos(__doc__, 12)
    with tempfile.TemporaryDirectory() as scratch:

        def rounds() -> Iterator[dict[str, Command]]:
            for logo in pictures:
                yield {
                    "imports alone": FLOOR,
                    "script": [*SCRIPT, logo, f"{scratch}/script.gif"],
                    **{
                        name: [*OURS, logo, *name.split(), "-o", f"{scratch}/{name}/"]
                        for name in VARIANTS
                    },
                    "script, MP4": [*SCRIPT, logo, f"{scratch}/script.mp4"],
                    "recipe": [*RECIPE, logo, f"{scratch}/recipe.gif"],
                }

        costs, rows = race(rounds()), []
        for name, (seconds, megabytes) in costs.items():
            sizes = [file.stat().st_size / 1e3 for file in Path(scratch, name).glob("*")]
            size = [statistics.median(sizes), max(sizes)] if sizes else ["", ""]
            rows.append([name, seconds, costs["script"].seconds / seconds, megabytes, *size])
    table(["Run", "Seconds", "Script ÷ this", "Peak MB", "Median kB", "Largest kB"], rows)
    gif, mp4 = costs["--format gif"].seconds, costs["--format mp4"].seconds
    print(f"GIF: {costs['recipe'].seconds / gif:.1f}x as fast as the recipe")
    print(f"GIF: {gif / costs['imports alone'].seconds:.2f}x the time of the imports alone")
    print(f"MP4: {costs['script, MP4'].seconds / mp4:.2f}x as fast as the script's")


if __name__ == "__main__":
    main()
