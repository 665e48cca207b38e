"""Draw the sample logos and the landscape. Run: python assets/draw_logos.py"""

from pathlib import Path

import numpy as np
import resvg_py
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from PIL import Image
from scipy.ndimage import gaussian_filter

HERE = Path(__file__).parent
NAVY, BLUE, TEAL, YELLOW, ORANGE, RED = (
    "#17233f",
    "#2470d6",
    "#12a594",
    "#ffd23f",
    "#f5872e",
    "#e5484d",
)


def words(text: str, x: float, y: float, size: float, color: str, weight: str = "bold") -> str:
    """Outlines centred on x, so that the SVG needs no font."""
    path = TextPath((0, 0), text, size, FontProperties(family="DejaVu Sans", weight=weight))
    left = x - path.get_extents().intervalx.mean()
    commands = (
        "Z" if code == 79 else " MLQC"[code] + " ".join(f"{value:.1f}" for value in points)
        for points, code in path.iter_segments()
    )
    place = f"translate({left:.1f} {y}) scale(1 -1)"
    return f'<path fill="{color}" transform="{place}" d="{"".join(commands)}"/>'


def shape(outline: str, color: str) -> str:
    return f'<path fill="{color}" d="{outline}"/>'


def disc(x: float, y: float, radius: float, color: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{color}"/>'


def save(name: str, width: int, height: int, *parts: str) -> None:
    root = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
    svg = "\n".join([root, *parts, "</svg>\n"])
    (HERE / f"{name}.svg").write_text(svg)
    (HERE / f"{name}.png").write_bytes(resvg_py.svg_to_bytes(svg))


def logos() -> None:
    bars = zip((46, 96, 140, 96, 46), (TEAL, BLUE, "#7c4ddb", RED, ORANGE), strict=True)
    save(
        "logo",
        760,
        180,
        *(
            f'<rect x="{14 + 34 * i}" y="{160 - tall}" width="26" height="{tall}" rx="13" '
            f'fill="{color}"/>'
            for i, (tall, color) in enumerate(bars)
        ),
        words("mcmc-anim", 478, 128, 84, NAVY),
    )
    save(  # small lettering, and pieces that do not touch
        "orbit",
        512,
        512,
        f'<circle cx="256" cy="190" r="132" fill="none" stroke="{BLUE}" stroke-width="13" '
        'stroke-dasharray="318 96.7" stroke-linecap="round" transform="rotate(-22 256 190)"/>',
        disc(256, 190, 54, ORANGE),
        disc(352, 99, 23, RED),
        disc(160, 281, 17, TEAL),
        words("ORBIT", 256, 424, 88, NAVY),
        words("separate pieces, small print", 256, 472, 27, NAVY),
    )
    save(  # a pale half
        "tide",
        512,
        512,
        shape("M96 250a160 160 0 0 1 320 0z", YELLOW),
        *(
            f'<path d="M{x} {y}q32 {bend} 64 0{"t64 0" * waves}" fill="none" stroke="{BLUE}" '
            'stroke-width="42" stroke-linecap="round" stroke-linejoin="round"/>'
            for x, y, bend, waves in ((64, 306, -30, 5), (128, 372, 30, 3), (192, 438, -30, 1))
        ),
    )
    save(
        "fox",
        512,
        512,
        shape("M70 50l140 100-120 86zM442 50l-140 100 120 86z", RED),
        shape("M222 160h34v232L176 300 62 274z", ORANGE),
        shape("M290 160h-34v232l80-92 114-26z", "#e2691b"),
        shape("M66 294l100 24 62 76zM446 294l-100 24-62 76z", YELLOW),
        shape("M222 412h68l-34 46zM170 240l54 22-34 16zM342 240l-54 22 34 16z", NAVY),
    )


def landscape() -> None:
    """A stand-in for a photograph: smooth tones from edge to edge, with some grain."""
    rng, (y, x) = np.random.default_rng(4), np.mgrid[0:1:400j, 0:1.5:600j]

    def noise(*blur: float) -> np.ndarray:
        field = gaussian_filter(rng.normal(size=x.shape), blur)
        return field / field.std()

    stops = [(38, 48, 120), (150, 80, 150), (245, 120, 90), (255, 205, 110)]
    heights = y + 0.03 * noise(5, 45)
    rgb = np.dstack([np.interp(heights, (0, 0.22, 0.42, 0.58), c) for c in np.transpose(stops)])
    sun = np.hypot(x - 0.95, y - 0.4)[..., None]
    rgb += (np.array((255, 238, 170)) - rgb) * np.exp(-((sun.clip(0.08) - 0.08) / 0.05))
    for base, color in ((0.54, (150, 70, 115)), (0.62, (75, 50, 105))):
        ridge = base + 0.045 * noise(1, 36)[0] + 0.006 * noise(1, 5)[0] - 0.17 * (x - 0.95) ** 2
        rgb = np.where((y > ridge)[..., None], color + 90 * (y - ridge)[..., None], rgb)
    shore = 276
    ripple = 2 * shore - np.arange(400)[:, None] * 1.0 - 1.2 * (y * 400 - shore) + 7 * noise(1, 22)
    mirrored = np.take_along_axis(rgb, ripple.clip(0, shore).astype(int)[..., None], axis=0)
    rgb[shore:] = (0.75 * mirrored + (0, 22, 30))[shore:]
    rgb += 3 * noise(0.7, 0.7)[..., None]
    Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).save(HERE / "dusk.jpg", quality=88)


if __name__ == "__main__":
    logos()
    landscape()
