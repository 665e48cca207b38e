"""Draw portrait.jpg, a horned owl in continuous tones, for the gallery's stippling example."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

Field = NDArray[np.float64]
WIDTH, HEIGHT, SCALE = 560, 700, 3
# Coordinates are in output pixels, with x = 0 on the owl's midline.
Y, X = np.mgrid[: HEIGHT * SCALE, : WIDTH * SCALE] / SCALE
X -= WIDTH / 2
EYE_X, EYE_Y = 80, 272


def ramp(value: Field, start: float, end: float) -> Field:
    """Rise smoothly from 0 at start to 1 at end."""
    t = np.clip((value - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def oval(x: Field, cx: float, cy: float, rx: float, ry: float) -> Field:
    """Distance from an ellipse's centre, 1 on its outline."""
    return np.hypot((x - cx) / rx, (Y - cy) / ry)


def mix(under: Field, over: Field | float, alpha: Field) -> Field:
    return under + (over - under) * alpha


def feather(
    pen: ImageDraw.ImageDraw, rng: np.random.Generator, root: complex, span: complex, tone: float
) -> None:
    """Draw a barred feather as barbs that fan out from its shaft."""
    phase = rng.uniform(0, 6)
    for t in np.linspace(0, 0.8, int(abs(span) * 1.8)):
        bar = 0.85 + 0.22 * np.sin(t * 17 + phase)
        for side in (-1, 1):
            start = root + span * t
            end = start + span * 0.27 * np.exp(1j * side * (0.85 - 0.8 * t + rng.normal(0, 0.1)))
            stroke(pen, [start, end], tone * bar * (0.6 + 0.7 * t) * rng.uniform(0.8, 1.15), 2)
    stroke(pen, [root, root + span * 0.7], tone * 0.25, int(abs(span) / 12))


def stroke(pen: ImageDraw.ImageDraw, points: list[complex], tone: float, width: int) -> None:
    line = [((p.real + WIDTH / 2) * SCALE, p.imag * SCALE) for p in points]
    pen.line(line, fill=(int(255 * min(tone, 1)), 255), width=width)


def hair(pen: ImageDraw.ImageDraw, root: complex, span: complex, bend: float, tone: float) -> None:
    stroke(pen, [root + span * t * np.exp(1j * bend * t) for t in np.linspace(0, 1, 7)], tone, 2)


def plumage(rng: np.random.Generator) -> tuple[Field, Field]:
    """Return the unlit tone of the feathers and their coverage."""
    body, head = oval(X, 14, 730, 246, 480) < 1, oval(X, 0, 290, 180, 162) < 1
    layer = Image.fromarray(np.uint8(np.dstack([np.full_like(X, 70), 255 * (body | head)])))
    pen = ImageDraw.Draw(layer)
    for y in range(720, 300, -19):  # Bottom up, so that each row overlaps the one below.
        half = 252 * np.sqrt(1 - ((y - 730) / 480) ** 2)
        for u in rng.permutation(np.linspace(-1, 1, int(half / 10))):
            root = complex(14 + half * u + rng.normal(0, 4), y + rng.normal(0, 6))
            span = (y / 8 + 4) * np.exp(1j * (np.pi / 2 - 0.25 * u**3 + rng.normal(0, 0.09)))
            feather(pen, rng, root, span, (0.52 + 0.6 * np.exp(-5 * u**4)) * rng.uniform(0.8, 1.1))
    for r in np.linspace(0.97, 0.1, 22):
        for a in rng.uniform(0, 2 * np.pi, int(220 * r)):
            root = complex(176 * r * np.cos(a), 290 + 156 * r * np.sin(a))
            heading = np.exp(1j * a) + 0.9j * abs(np.cos(a))
            feather(pen, rng, root, 19 * heading / abs(heading), rng.uniform(0.25, 0.72))
    for t in np.linspace(1, 0, 3000):  # The white throat.
        u = rng.uniform(-1, 1)
        root = complex(105 * u, 400 - 6 * u * u + 48 * t * (1 - u * u))
        span = rng.uniform(12, 34) * np.exp(1j * (np.pi / 2 - 0.5 * u))
        hair(pen, root, span, rng.normal(0, 0.2), rng.uniform(0.7, 1.2) * (0.8 + 0.7 * t))
    for side in (-1, 1):
        eye = complex(side * EYE_X, EYE_Y)
        for r in np.linspace(1, 0.3, 26):  # The facial disc: a dark rim around pale rays.
            for a in rng.uniform(-0.85, 2.4 if r > 0.87 else 3.6, 330):
                ray = complex(side * np.cos(a), np.sin(a))
                root = eye + r * complex(80 * ray.real, 102 * ray.imag)
                tone = 0.1 if r > 0.87 else 1.12 - 0.55 * np.sin(np.pi * r) + 0.05 * np.cos(40 * r)
                hair(pen, root, ray * rng.uniform(9, 19), side * 0.15, tone * rng.uniform(0.8, 1.2))
        for t in np.sort(rng.random(2200))[::-1]:  # The brow sweeps up into the ear tuft.
            across = rng.uniform(-1, 1)
            root = complex(side * (5 + 138 * t), 261 - 86 * t - 30 * t * t + (14 + 12 * t) * across)
            span = (22 + 62 * t * t * rng.random()) * complex(side * 0.72, -0.6 - 0.2 * t)
            tone = 0.1 + 0.95 * np.exp(-4 * t**4 - 1.6 * (across - 0.6) ** 2)
            hair(pen, root, span, -side * rng.normal(0.15, 0.12), tone * rng.uniform(0.7, 1.3))
        for _ in range(650):  # Bristles beside the beak.
            t = rng.random()
            span = rng.uniform(15, 30 + 35 * t) * np.exp(1j * (np.pi / 2 - side * (1.3 - 0.7 * t)))
            root = complex(side * rng.uniform(-3, 14), 268 + 84 * t)
            hair(pen, root, span, side * rng.normal(0.1, 0.2), rng.uniform(0.7, 1.2))
    pixels = np.asarray(layer) / 255
    return pixels[..., 0], pixels[..., 1]


def add_eye(picture: Field, cx: float, rng: np.random.Generator) -> Field:
    r, angle = oval(X, cx, EYE_Y, 1, 1), np.arctan2(Y - EYE_Y, X - cx)
    below_lid = Y - (EYE_Y - 29 - 0.36 * (abs(X) - EYE_X) + 0.005 * (X - cx) ** 2)
    picture = picture * (1 - 0.95 * ramp(r, 54, 40) * ramp(below_lid, -10, -2))
    fibres = np.interp(angle, np.linspace(-np.pi, np.pi, 170), rng.uniform(0.85, 1.1, 170))
    # The cornea gathers light on the side of the iris that is far from the lamp.
    iris = fibres * (0.68 + 0.22 * np.cos(angle - 1.1)) * ramp(r, 41, 32) * ramp(r, 18.5, 22)
    picture = mix(picture, iris * ramp(below_lid, -4, 20), ramp(r, 40, 39) * ramp(below_lid, 0, 2))
    picture = mix(picture, 0.22, ramp(oval(X, cx + 6, EYE_Y + 9, 11, 7), 1, 0))
    return mix(picture, 1, ramp(oval(X, cx - 9, EYE_Y - 9, 7.5, 6.5), 1.15, 0.8))


def add_beak(picture: Field) -> Field:
    t = np.clip((Y - 306) / 88, 0, 1)
    across = X / (27 * t**0.4 * (1 - t) ** 0.65 * 1.35 + 1e-6)
    picture = picture * (1 - 0.65 * ramp(oval(X, 8, 376, 28, 42), 1.1, 0.2))
    horn = 0.07 + 0.62 * np.exp(-14 * (across + 0.35) ** 2 - 12 * (t - 0.4) ** 2)
    return mix(picture, horn, ramp(abs(across), 1, 0.88) * ramp(t, 0, 0.12) * ramp(t, 1, 0.98))


def draw() -> Image.Image:
    rng = np.random.default_rng(4)
    tone, coverage = plumage(rng)
    # The lamp is at the upper left, so the head shades the right shoulder.
    head_light = 0.45 + 0.75 * ramp(oval(X, -85, 240, 310, 300), 1.05, 0.1)
    body_light = 0.3 + 0.85 * ramp(oval(X, -85, 560, 350, 360), 1.05, 0)
    body_light *= 1 - 0.65 * ramp(oval(X, 35, 385, 215, 140), 1.1, 0.6)
    on_head = np.maximum(ramp(oval(X, 0, 285, 205, 170), 1.06, 0.92), ramp(Y, 340, 290))
    backdrop = 0.97 - 0.15 * ramp(oval(X, 130, 170, 560, 700), 0.1, 1.1)
    picture = mix(backdrop, tone * mix(body_light, head_light, on_head), coverage)
    for cx in (-EYE_X, EYE_X):
        picture = add_eye(picture, cx, rng)
    image = Image.fromarray(np.uint8(255 * np.clip(add_beak(picture), 0, 1)))
    image = image.filter(ImageFilter.GaussianBlur(1.2))
    return image.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    draw().save(Path(__file__).with_name("portrait.jpg"), quality=74, optimize=True)
