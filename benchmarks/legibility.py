"""How often Tesseract reads a wordmark in the last frame, of those that it reads in the artwork.

Each file is named for the word on it, as in `rethinkdb.png`. Both pictures are blurred by a pixel.
"""

import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import logos, table
from PIL import Image, ImageFilter

import mcmc_anim

RUNS = {
    "10,000 samples": {"samples": 10_000},
    "no options": {},
    "`--ending logo`": {"ending": "logo"},
}


def reads(image: Image.Image, name: str, scratch: Path) -> bool:
    image.convert("L").filter(ImageFilter.GaussianBlur(1)).save(scratch / "page.png")
    command = ["tesseract", scratch / "page.png", "-", "--psm", "7"]
    said = subprocess.run(command, capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    return re.sub("[^a-z0-9]", "", name) in re.sub("[^a-z0-9]", "", said.stdout.decode().lower())


def artwork_like(film: Image.Image, logo: Path) -> Image.Image:
    """The logo on white, at the size and in the place that it has in the film."""
    flat = Image.new("RGBA", Image.open(logo).size, "white")
    flat.alpha_composite(Image.open(logo).convert("RGBA"))
    flat = flat.crop(flat.convert("L").point(lambda level: level < 250).getbbox())
    width = round(film.width / 1.12)
    flat = flat.resize((width, round(flat.height * width / flat.width)), Image.Resampling.LANCZOS)
    page = Image.new("RGB", film.size, "white")
    page.paste(flat, ((film.width - flat.width) // 2, (film.height - flat.height) // 2))
    return page


def last_frame(logo: Path, options: dict, scratch: Path) -> tuple[Image.Image, int]:
    written = mcmc_anim.animate(logo, seed=1, **options).save(scratch / "film.gif")
    with Image.open(written.path) as film:
        film.seek(film.n_frames - 1)
        return film.convert("RGB"), written.bytes


def main() -> None:
    results = {name: [] for name in RUNS}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for logo in logos(__doc__, 100):
            canvas, _ = last_frame(logo, {"samples": 1, "frames": 1}, scratch)
            if reads(artwork_like(canvas, logo), logo.stem, scratch):
                for name, options in RUNS.items():
                    frame, size = last_frame(logo, options, scratch)
                    results[name].append((reads(frame, logo.stem, scratch), size / 1e3))
    rows = [
        [
            name,
            f"{sum(read for read, _ in each)} of {len(each)}",
            statistics.median(s for _, s in each),
        ]
        for name, each in results.items()
    ]
    table(["Run", "Read", "Median kB"], rows)


if __name__ == "__main__":
    main()
