"""How time and memory grow with frames, samples, chains, area and the size of the input."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator

from common import HERE, OURS, Command, logos, race, table

# Each run, and the run that it is compared with.
RUNS = {
    "--format gif": "--format gif",
    "--format mp4": "--format mp4",
    "--format webp": "--format webp",
    "--frames 1000": "--format gif",
    "--frames 1000 --format mp4": "--format mp4",
    "--frames 1000 --format webp": "--format webp",
    "--samples 100000": "--format gif",
    "--samples 1000000": "--format gif",
    "--samples 1000000 --sampler dmol": "--format gif",
    "--chains 1": "--format gif",
    "--chains 10000": "--format gif",
}
ENLARGE = """
import sys
from PIL import Image, ImageOps
logo = ImageOps.pad(Image.open(sys.argv[1]).convert("RGBA"), (7000, 7000))
page = Image.new("RGB", logo.size, "white")
page.paste(logo, mask=logo)
page.save(sys.argv[2], quality=90)
"""


def main() -> None:
    pictures = logos(__doc__, 5)
    with tempfile.TemporaryDirectory() as scratch:
        ours, photo = [*OURS, "-o", f"{scratch}/"], f"{scratch}/large.jpg"

        def rounds() -> Iterator[dict[str, Command]]:
            for logo in pictures:
                subprocess.run([sys.executable, "-c", ENLARGE, logo, photo], check=True)
                yield {
                    **{name: [*ours, logo, *name.split()] for name in RUNS},
                    "49-megapixel JPEG": [*ours, photo],
                    "our logo as PNG": [*ours, HERE.parent / "assets" / "logo.png"],
                    "our logo as SVG": [*ours, HERE.parent / "assets" / "logo.svg"],
                }

        costs, rows = race(rounds()), []
    for name, cost in costs.items():
        base = costs["our logo as PNG" if "logo" in name else RUNS.get(name, "--format gif")]
        rows.append([name, *cost, cost.seconds / base.seconds, cost.megabytes / base.megabytes])
    table(["Run", "Seconds", "Peak MB", "Time ÷ default", "Memory ÷ default"], rows)


if __name__ == "__main__":
    main()
