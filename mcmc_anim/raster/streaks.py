"""A streak is a row of dots, which get finer and fainter from its head to its end."""

import numpy as np

from ..scene.shapes import Dots
from ..scene.streaks import Streaks

SPACING = 0.9  # pixels between the dots...
FINE = 1.6  # ...of a streak of up to this width. A broader one looks as smooth with fewer.
END_WIDTH = 0.3  # as a share of the head's
END_OPACITY = 0.4
VANISHING = 3  # steps of its path, over which a streak narrows to nothing as it goes out of sight


def streak_dots(streaks: Streaks) -> Dots:
    gust, time = streaks
    appears, gone = gust.spans
    flying = np.flatnonzero((appears < time) & (time < gone))
    heads = gust.distances(time, flying)
    lengths = gust.distances(time - gust.exposures[flying], flying) - heads
    spacing = SPACING * np.sqrt(gust.widths[flying] / FINE).clip(min=1)
    counts = np.ceil(np.abs(lengths) / spacing).astype(np.intp) + 1
    owner = np.repeat(np.arange(len(flying)), counts)
    behind = (np.arange(len(owner)) - (counts.cumsum() - counts)[owner]) / counts[owner]
    distances = heads[owner] + behind * lengths[owner]
    seen = distances < gust.sights[flying[owner]]
    which = flying[owner][seen]
    behind = behind[seen]
    distances = distances[seen]
    centres = gust.places(distances, which)
    radii = gust.widths[which] / 2 * (END_WIDTH + (1 - END_WIDTH) * (1 - behind) ** 1.5)
    radii *= ((gust.sights[which] - distances) / (VANISHING * gust.step)).clip(max=1)
    return Dots(centres, radii, gust.colors[which], 1 - (1 - END_OPACITY) * behind)
