"""A magnified window on a relaxation: each point's cell, and its move to the cell's centroid."""

import numpy as np

from ....common.arrays import at
from ....sampling.facts import Centroids
from ...shapes import Bitmap, Dots, Group, Lines, Shape
from ...space.layout import View
from .diagram import Diagram
from .marks import ACCEPTED, PROPOSED

CELLS = 40  # in the window, about
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def inset(diagram: Diagram, fact: Centroids) -> list[Shape]:
    plot = diagram.run.plot
    layout = diagram.layout
    unit = diagram.unit
    all_points = plot.place(fact.points)
    all_centroids = plot.place(fact.centroids)
    centre = plot.typical_points[750]
    side = min(np.sqrt(CELLS / len(fact.points) / at(plot.plateaus, centre)), plot.side)
    size = max(
        4,
        int(
            min(0.5 * np.ptp(diagram.corners, axis=0).max(), np.ptp(diagram.corners, axis=0).min())
        ),
    )
    # It goes in the corner of the plot that is furthest from what it magnifies.
    near_start = diagram.view(centre) < diagram.corners.mean(axis=0)
    corner = np.rint(np.where(near_start, diagram.corners[1] - size, diagram.corners[0]))
    zoom = View.fitting(np.array([centre - side / 2, centre + side / 2]), corner, (size, size))

    near = np.argsort(np.abs(all_points - centre).max(axis=1))[: 4 * CELLS]
    points = zoom(all_points[near])
    centroids = zoom(all_centroids[near])
    x, y = (corner + np.arange(size)[:, None] + 0.5).T
    nearest = np.full((size, size), np.inf)
    owner = np.zeros((size, size), int)
    for index, point in enumerate(points):
        distance = np.add.outer((y - point[1]) ** 2, (x - point[0]) ** 2)
        owner[distance < nearest], nearest = index, np.minimum(nearest, distance)
    border = (owner != np.roll(owner, 1, axis=0)) | (owner != np.roll(owner, 1, axis=1))
    density = plot.density((np.dstack(np.meshgrid(x, y)) - zoom.shift) / zoom.scale)
    shade = np.where(border & (density > 0), 130, 36 * density / (density.max() or 1))
    cells = layout.tint(shade)

    within: list[Shape] = [
        Bitmap(cells, int(corner[0]), int(corner[1])),
        Dots.of(points, 2.6 * unit, layout.text_color),
        Lines.of(np.stack([points, centroids], axis=1), 1.6 * unit, ACCEPTED),
        Dots.of(centroids, 1.7 * unit, ACCEPTED),
    ]
    outlines = [diagram.view(centre + side * (SQUARE - 0.5)), corner + size * SQUARE]
    return [
        Group(within, clip=np.array([corner, corner + size], int)),
        Lines.of(np.array(outlines), 1.6 * unit, PROPOSED),
    ]
