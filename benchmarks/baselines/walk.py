"""The loader and the plain random-walk Metropolis sampler that both baselines use."""

import numpy as np
from PIL import Image

BURN_IN = 500


def load_logo(image: Image.Image, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the logo on white, scaled to even sides, and its darkness."""
    scale = size / max(image.size)
    shape = [max(2, 2 * round(side * scale / 2)) for side in image.size]
    flat = Image.new("RGBA", image.size, "white")
    flat.alpha_composite(image.convert("RGBA"))
    flat = flat.convert("RGB").resize(shape)
    return np.asarray(flat), 255.0 - np.asarray(flat.convert("L"))


def random_walk(darkness: np.ndarray, samples: int) -> tuple[np.ndarray, np.ndarray]:
    """Run one chain with a Normal proposal, starting on the darkest pixel."""
    rng = np.random.default_rng(0)
    height, width = darkness.shape
    steps = rng.normal(0, max(height, width) / 32, (BURN_IN + samples, 2)).round().astype(int)
    y, x = map(int, np.unravel_index(darkness.argmax(), darkness.shape))
    path = []
    for (dx, dy), coin in zip(steps.tolist(), rng.random(len(steps)).tolist(), strict=True):
        inside = 0 <= x + dx < width and 0 <= y + dy < height
        if inside and coin * darkness[y, x] < darkness[y + dy, x + dx]:
            x, y = x + dx, y + dy
        path.append((x, y))
    kept = np.array(path[BURN_IN:])
    return kept[:, 0], kept[:, 1]
