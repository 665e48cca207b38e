"""Follow a lattice's local maxima uphill, to peaks of any width."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Points, dilate, erode
from .effort import effort_for
from .region import Region

CLOUD = 48  # points that a climber tries in each round
BEST = 6  # of those, that it learns from
MOST_ROUNDS = 70
LEVEL = 0.01  # nats between a cloud's best points, at which it has arrived
DROP = 0.5  # nats below a peak, at the distance that counts as its width
DISTANCES = 2.0 ** np.arange(-110, 340, 2)  # at which that is looked for
NEGLIGIBLE = 200  # nats below the heaviest peak
FEWER_FOR_A_CLUE = 8  # times fewer climbers follow a clue than the density itself


class Peak(NamedTuple):
    place: Floats
    width: Floats  # along each axis, with the other held
    log_mass: float  # very roughly


def find_peaks(region: Region, axes: list[Floats], logs: Floats) -> list[Peak]:
    """The heaviest comes first. `logs` is the log density on the lattice of `axes`."""
    most = effort_for(region.density).climbers
    clouds = [_climb(region.log_density, *_local_maxima(axes, logs, most))]
    for clue in region.density.clues:
        hinted = region._replace(density=region.density._replace(log=clue))
        starts = _local_maxima(axes, hinted.on_lattice(axes), most // FEWER_FOR_A_CLUE)
        clouds.append(_climb(hinted.log_density, *starts))
    peaks = _measured(region, _best_in_support(region, np.concatenate(clouds)))
    peaks.sort(key=lambda peak: -peak.log_mass)
    return [peak for peak in peaks if peak.log_mass >= peaks[0].log_mass - NEGLIGIBLE]


def _local_maxima(axes: list[Floats], logs: Floats, most: int) -> tuple[Points, Points]:
    """The highest of them, with the lattice's spacing at each. A plateau counts at its rim."""
    is_maximum = (logs == dilate(logs)) & (logs > erode(logs))
    is_maximum.flat[logs.argmax()] = logs.max() > -np.inf
    found = np.flatnonzero(is_maximum)
    highest = found[np.argsort(-logs.flat[found], kind="stable")[:most]]
    pairs = list(zip(axes, np.unravel_index(highest, logs.shape), strict=True))
    places = np.column_stack([values[index] for values, index in pairs])
    spacings = np.column_stack([np.gradient(values)[index] for values, index in pairs])
    return places, spacings


def _climb(log_p: Callable[..., Floats], starts: Points, spacings: Points) -> Points:
    """The cross-entropy method: each round's cloud has the shape of the last one's best points.

    That shape is taken about the old centre, so a cloud stretches along a slope or a ridge.
    Returns each climber's last cloud, with its best point first.
    """
    rng = np.random.default_rng(0)
    dimensions = starts.shape[1]
    ranked = starts[:, None].repeat(CLOUD, axis=1)
    active = np.arange(len(starts))
    offsets = spacings[:, None] * rng.standard_normal((CLOUD, dimensions))
    for _ in range(MOST_ROUNDS):
        if not len(active):
            break
        offsets[:, 0] = 0  # so that a climber never goes down
        clouds = ranked[active, :1] + offsets
        logs = log_p(*clouds.transpose(2, 0, 1))
        rows = np.arange(len(active))[:, None]
        order = (-logs).argsort(kind="stable")
        ranked[active] = clouds[rows, order]
        best = order[:, :BEST]
        best_logs = logs[rows, best]
        steps = offsets[rows, best]
        lost = np.isneginf(best_logs)  # the cloud is wider than the support, and must shrink
        steps[lost] /= BEST
        going = best_logs[:, 0] - best_logs[:, -1] > LEVEL
        active = active[going]
        offsets = rng.standard_normal((CLOUD, BEST)) / np.sqrt(BEST) @ steps[going]
    return ranked


def _best_in_support(region: Region, clouds: Points) -> Points:
    """A clue may lead to an edge of the support, and its best point may lie just outside."""
    inside = region.log_density(*clouds.transpose(2, 0, 1)) > -np.inf
    best: Points = clouds[np.arange(len(clouds)), inside.argmax(axis=1)]
    return best


def _measured(region: Region, places: Points) -> list[Peak]:
    heights = region.log_density(*places.T)
    places = places[heights > -np.inf]
    heights = heights[heights > -np.inf]
    widths: Points = np.empty(places.shape)
    for axis, (low, high) in enumerate(region.bounds):
        distances = DISTANCES[: DISTANCES.searchsorted(high - low) + 1]
        coordinates = list(places.T[..., None, None])
        coordinates[axis] = coordinates[axis] + np.array([distances, -distances])
        dropped = region.log_density(*coordinates) < heights[:, None, None] - DROP
        dropped[..., -1] = True
        # At the edge of the support, the other side tells the width.
        widths[:, axis] = distances[dropped.argmax(axis=-1)].max(axis=-1) / 4
    log_masses = heights + np.log(widths).sum(axis=1)
    return [Peak(*each) for each in zip(places, widths, log_masses.tolist(), strict=True)]
