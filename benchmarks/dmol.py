"""The fit of the logistic mixture, beside scikit-learn's Gaussian mixture."""

import time
import warnings
from pathlib import Path

import numpy as np
from common import logos, table
from scipy import ndimage
from sklearn.mixture import GaussianMixture

from mcmc_anim import Settings, picture
from mcmc_anim.common.colors import unpack
from mcmc_anim.sampling.dmol.positions import fit_positions, kl_divergence, position_pmf
from mcmc_anim.sampling.run import Run, run_panel
from mcmc_anim.sampling.tiles import Tiles
from mcmc_anim.targets.from_picture import Reading, whole_picture
from mcmc_anim.targets.grid import Grid
from mcmc_anim.targets.input import Input
from mcmc_anim.targets.plot import Plot

RIVALLED = 5  # logos; the rival is slow
RIVAL_COMPONENTS, RIVAL_SAMPLES = (256, 1024), 30_000


def input_of(logo: Path) -> Input:
    return whole_picture(Reading.of(picture.load(logo, 1024), logo.name, Settings()), Settings())


def quality(logo: Input) -> list[float]:
    panels = (Settings(sampler="dmol", raw=each, seed=1).panels[0] for each in (True, False))
    raw, corrected = (run_panel(panel, [[logo]], events=False) for panel in panels)
    x, y = raw.plotted.points.astype(int).T
    pixels_from_ink = ndimage.distance_transform_edt(logo.plot.pmf == 0)[y, x] * logo.target.cell
    on_ink = logo.plot.density(raw.plotted.points) > 0
    raw_error, error = color_error(raw)[on_ink], color_error(corrected)
    return [
        raw.trace.record.kl,
        100 * (pixels_from_ink > 2).mean(),
        100 * (raw_error > 60).mean(),
        error.mean(),
        float(error.max()),
        float(np.unique(corrected.trace.points[:, 0], return_counts=True)[1].max()),
    ]


def color_error(run: Run) -> np.ndarray:
    ink = unpack(run.artwork.color_at(run.plotted.points))
    return np.abs(unpack(run.colors).astype(int) - ink).max(axis=1)


def fit(target: Plot, rival_components: int | None) -> tuple[float, float]:
    """Return the KL divergence and the seconds that fitting took."""
    points = Tiles(Grid(target.pmf), target.pmf).draw(RIVAL_SAMPLES, np.random.default_rng(0))
    started = time.perf_counter()
    if rival_components is None:
        model = fit_positions(target.pmf, Settings.components)
        seconds = time.perf_counter() - started
        return kl_divergence(target.pmf, position_pmf(model, target.pmf.shape)), seconds
    with warnings.catch_warnings(action="ignore"):
        rival = GaussianMixture(rival_components, covariance_type="diag", random_state=0).fit(
            points
        )
    seconds, ink = time.perf_counter() - started, target.pmf > 0
    log_density = rival.score_samples(np.argwhere(ink)[:, ::-1] + 0.5)
    return (target.pmf[ink] * (np.log(target.pmf[ink]) - log_density)).sum(), seconds


def main() -> None:
    inputs = [input_of(logo) for logo in logos(__doc__, 60)]
    targets, figures = [each.plot for each in inputs], np.array(list(map(quality, inputs)))
    names = (
        "KL, nats",
        "Raw draws over 2 px from ink, %",
        "Raw draws on ink over 60 levels off, %",
        "Colour error, mean",
        "Colour error, largest",
        "Most samples at one point",
    )
    rows = zip(names, np.median(figures, axis=0), figures.max(axis=0), strict=True)
    table(["Figure", "Median logo", "Worst logo"], rows)

    few = targets[:: max(1, len(targets) // RIVALLED)][:RIVALLED]
    rows = [
        [f"GaussianMixture({size})" if size else "ours", *np.median([fit(t, size) for t in few], 0)]
        for size in (None, *RIVAL_COMPONENTS)
    ]
    table(["Fit", "KL, nats", "Seconds"], rows)


if __name__ == "__main__":
    main()
