"""How even and how quick `--sampler stipple` is, beside SciPy's k-d tree and the script."""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import OURS, SCRIPT, cost, logos, race, table
from PIL import Image
from scipy import ndimage, spatial

import mcmc_anim
from mcmc_anim.picture.paper import separate
from mcmc_anim.sampling.samplers import stipple


def quality(logo: Path, seed: int) -> list[float]:
    """From the saved samples and the source's own pixels."""
    film = mcmc_anim.animate(logo, sampler="stipple", seed=seed)
    weights = separate(Image.open(logo).convert("RGBA")).contrast.astype(float)
    weights /= weights.sum()
    points = np.column_stack([film.trace.x, film.trace.y])
    column, row = points.astype(int).T
    nearest = spatial.cKDTree(points).query(points, 2)[0][:, 1]
    spacing = 1.075 / np.sqrt(len(points) * ndimage.maximum_filter(weights, 3)[row, column])
    labels, _ = ndimage.label(weights > 0, np.ones((3, 3)))
    parts = np.flatnonzero(np.bincount(labels.ravel(), weights.ravel()) >= 3 / len(points))
    missed = len(np.setdiff1d(parts, labels[row, column]))
    on_paper = (weights[row, column] == 0).sum()
    return [film.diagnostics.tv_ratio, np.median(nearest / spacing), on_paper, missed]


def with_a_tree(cloud, owner, points, _neighbours) -> None:
    tree = spatial.cKDTree(stipple._as_points(points))
    owner[:] = tree.query(stipple._as_points(cloud))[1]


def sampling_seconds(logo: Path) -> list[float]:
    run = mcmc_anim.animate(logo, sampler="stipple", samples=1)._runs
    arguments = (
        run.target,
        mcmc_anim.Settings(),
        np.random.default_rng(0),
        stipple.Request(False, None),
    )

    def seconds() -> float:
        started = time.perf_counter()
        stipple.sample(*arguments)
        return time.perf_counter() - started

    ours = seconds()
    with patch.multiple(stipple, _reassign=with_a_tree, _neighbours=lambda *_: []):
        return [ours, seconds()]


def main() -> None:
    pictures = logos(__doc__, 60)
    ratio, evenness, on_paper, missed = np.transpose(
        [quality(*each[::-1]) for each in enumerate(pictures)]
    )
    ours, tree = np.median([sampling_seconds(logo) for logo in pictures[::10]], axis=0)
    with tempfile.TemporaryDirectory() as scratch:
        command = [*OURS, "-s", "stipple", "-o", f"{scratch}/a.gif"]
        whole = race(
            {"ours": [*command, logo], "script": [*SCRIPT, logo, f"{scratch}/b.gif"]}
            for logo in pictures[::6]
        )
        larger = {n: cost([*command, pictures[0], "-n", str(n)]) for n in (10**5, 10**6)}
    rows = [
        ["TV ratio, median and worst", f"{np.median(ratio):.2f}, {ratio.max():.2f}"],
        ["Evenness, median and worst", f"{np.median(evenness):.2f}, {evenness.min():.2f}"],
        ["Samples on paper; parts missed", f"{on_paper.sum():.0f}; {missed.sum():.0f}"],
        ["Sampling alone; with a k-d tree", f"{ours:.2f} s; {tree:.2f} s"],
        [
            "Whole run; the script",
            f"{whole['ours'].seconds:.2f} s; {whole['script'].seconds:.2f} s",
        ],
        *(
            [f"Whole run of {n:,}", f"{each.seconds:.1f} s, {each.megabytes:.0f} MB"]
            for n, each in larger.items()
        ),
    ]
    table(["Figure", "Result"], rows)


if __name__ == "__main__":
    main()
