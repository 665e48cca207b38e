"""Draw the classic test densities, with darkness as density. Run: python assets/draw_targets.py"""

from pathlib import Path

import numpy as np
from PIL import Image


def normal(value: np.ndarray, mean: np.ndarray | float, width: np.ndarray | float) -> np.ndarray:
    return np.exp(-0.5 * ((value - mean) / width) ** 2) / width


y, x = np.mgrid[1:-1:400j, -1:1:400j]
TARGETS = {
    "banana": normal(x, 0, 0.28) * normal(y, 1.7 * x**2 - 0.55, 0.1),
    "ring": normal(np.hypot(x, y), 0.62, 0.085),
    # A mild Neal's funnel: 255 gray levels cannot hold the neck of the usual one and its mouth.
    "funnel": normal(y, 0.15, 0.32) * normal(x, 0, 0.09 * np.exp(2.2 * y)),
    "modes": sum(
        height * np.exp(-0.5 * (np.hypot(x - across, y - up) / width) ** 2)
        for across, up, width, height in (
            (-0.52, 0.5, 0.11, 1),
            (0.58, 0.32, 0.08, 0.9),
            (0, -0.55, 0.11, 0.6),
        )
    ),
}

if __name__ == "__main__":
    folder = Path(__file__).parent / "targets"
    folder.mkdir(exist_ok=True)
    for name, density in TARGETS.items():
        gray = np.rint(255 * (1 - density / density.max())).astype(np.uint8)
        Image.fromarray(gray).save(folder / f"{name}.png", optimize=True)
