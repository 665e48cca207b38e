"""How well each sampler matches logos, and pictures built to trap it, with default options.

The figures come from the saved samples and the source's own pixels, not from our diagnostics.
"""

import time
from pathlib import Path

import numpy as np
from common import logos, table
from PIL import Image, ImageDraw
from scipy import ndimage

import mcmc_anim
from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.picture.paper import separate


def traps() -> dict[str, Image.Image]:
    blocks, specks, hairline = (Image.new("L", (512, 512), 255) for _ in range(3))
    for step in range(6):
        ImageDraw.Draw(blocks).rectangle([85 * step + 5] * 2 + [85 * step + 30 + 8 * step] * 2, 0)
    for x, y in np.random.default_rng(0).integers(10, 500, (120, 2)).tolist():
        ImageDraw.Draw(specks).rectangle((x, y, x + 1, y + 1), 0)
    ImageDraw.Draw(hairline).line((10, 30, 500, 470), 0)
    two_dots = Image.new("L", (3000, 3000), 255)
    for corner in (100, 2900):
        ImageDraw.Draw(two_dots).ellipse([corner] * 2 + [corner + 5] * 2, 0)
    return {"blocks": blocks, "specks": specks, "hairline": hairline, "two dots": two_dots}


def measure(picture: Path | Image.Image, sampler: str, seed: int) -> dict[str, float]:
    image = Image.open(picture) if isinstance(picture, Path) else picture
    weights = separate(image.convert("RGBA")).contrast.astype(float)
    weights /= weights.sum()
    started = time.perf_counter()
    film = mcmc_anim.animate(picture, sampler=sampler, seed=seed)
    seconds, trace = time.perf_counter() - started, film.trace
    row, column = trace.y.astype(int), trace.x.astype(int)

    rows, columns = weights.nonzero()
    side = max(np.ptp(rows), np.ptp(columns)) + 1

    def cell(y: np.ndarray, x: np.ndarray) -> np.ndarray:
        return (y - rows.min()) * 16 // side * 16 + (x - columns.min()) * 16 // side

    mass = np.bincount(cell(rows, columns), weights[rows, columns], 256)
    counts = np.bincount(cell(row, column), minlength=256)
    independent = np.random.default_rng(0).multinomial(len(trace), mass / mass.sum(), 200)
    tv, tv_iid = (np.abs(each / len(trace) - mass).sum(-1).mean() for each in (counts, independent))

    labels, _ = ndimage.label(weights > 0, np.ones((3, 3)))
    parts = np.flatnonzero(np.bincount(labels.ravel(), weights.ravel()) >= 0.005)
    order = np.lexsort((trace.draw, trace.chain))
    moves = np.hypot(np.diff(trace.x[order]), np.diff(trace.y[order]))[
        np.diff(trace.chain[order]) == 0
    ]
    walks = "walk" in SAMPLERS[sampler].records
    return {
        "ratio": tv / max(tv_iid, 1e-3),
        "on paper": (weights[row, column] == 0).sum(),
        "missed": len(np.setdiff1d(parts, labels[row, column])),
        "short": 100 * (moves[moves > 0] < side / 6).mean() if walks else np.nan,
        "new": 100 * (moves > 0).mean() if walks else np.nan,
        "failed": film.diagnostics.problem is not None,
        "ms": 1000 * seconds,
    }


def main() -> None:
    pictures, rows = logos(__doc__, 200), []
    for sampler in SAMPLERS:
        runs = [measure(picture, sampler, seed) for seed, picture in enumerate(pictures)]
        each = {name: np.array([run[name] for run in runs]) for name in runs[0]}
        least = (each[name].min() for name in ("short", "new"))
        rows.append(
            [
                sampler,
                np.median(each["ratio"]),
                each["ratio"].max(),
                *(each[name].sum() for name in ("on paper", "missed", "failed")),
                *("" if np.isnan(value) else value for value in least),
                np.median(each["ms"]),
            ]
        )
    header = ["Sampler", "TV ratio, median", "Worst", "Samples on paper", "Parts missed"]
    table([*header, "--check failed", "Short moves, least %", "New points, least %", "ms"], rows)

    rows = []
    for sampler in SAMPLERS:
        rows.append([sampler])
        for picture in traps().values():
            runs = [measure(picture, sampler, seed) for seed in range(5)]
            lost = sum(run["on paper"] + run["missed"] + run["failed"] for run in runs)
            worst, ms = max(run["ratio"] for run in runs), np.median([run["ms"] for run in runs])
            rows[-1].append(f"{worst:.1f} ({ms:.0f} ms)" + f", {lost} faults" * bool(lost))
    table(["Worst TV ratio of 5 seeds", *traps()], rows)


if __name__ == "__main__":
    main()
