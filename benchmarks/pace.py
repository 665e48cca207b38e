"""The share of the ink that each fifth of the default film adds, at its least and its most.

Ink is a frame's summed distance from the background, as a share of the last frame's.
"""

import statistics
import tempfile
from pathlib import Path

import numpy as np
from common import logos, table
from PIL import Image, ImageSequence

import mcmc_anim

SAMPLERS = "mh", "gibbs", "hmc", "rejection"
FILM = 4000  # milliseconds, without the hold


def fifths(path: Path) -> np.ndarray:
    inks, ends = [], [0]
    with Image.open(path) as film:
        for frame in ImageSequence.Iterator(film):
            pixels = np.asarray(frame.convert("RGB"), np.int16)
            inks.append(np.abs(pixels - pixels[0, 0]).sum())
            ends.append(ends[-1] + frame.info["duration"])
    shown = np.searchsorted(ends[1:], FILM * np.arange(1, 6) / 5)
    return np.diff(np.take(inks, shown, mode="clip"), prepend=0) / inks[-1]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for sampler in SAMPLERS:
            shares, sizes = [], []
            for logo in logos(__doc__, 20):
                film = mcmc_anim.animate(logo, sampler=sampler, seed=1)
                written = film.save(Path(folder) / "film.gif")
                shares.extend(100 * fifths(written.path))
                sizes.append(written.bytes / 1e3)
            rows.append([sampler, min(shares), max(shares), statistics.median(sizes)])
    table(["Sampler", "Least fifth, %", "Most, %", "Median kB"], rows)


if __name__ == "__main__":
    main()
