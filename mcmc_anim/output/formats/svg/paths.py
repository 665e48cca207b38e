"""Path data, as short as it can simply be: whole numbers, each measured from the last."""

import numpy as np

from ....common.arrays import Bools, Points

TURN = 0.3  # radians that a line may bend before it gets another point


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def dots_path(points: Points) -> str:
    """A piece of no length has round ends, and so is a dot."""
    return _steps(points, ["m"] * len(points), "h0")


def lines_path(starts: Points, ends: Points) -> str:
    """Join pieces that follow on from each other, and drop the points at which they hardly turn."""
    joined: Bools = np.append(False, np.abs(starts[1:] - ends[:-1]).max(axis=1) < 1e-3)
    headings = np.arctan2(*(ends - starts).T)
    turns = np.abs((np.diff(headings, prepend=0) + np.pi) % (2 * np.pi) - np.pi)
    bends = np.diff(np.where(joined, turns, 0).cumsum() // TURN, prepend=0) > 0
    # Each piece gives its start if a line begins there, and its end unless it goes straight on.
    kept = np.column_stack([~joined, np.append((~joined | bends)[1:], True)]).ravel()
    commands = np.tile(["m", "l"], len(starts))[kept].tolist()
    return _steps(np.stack([starts, ends], axis=1).reshape(-1, 2)[kept], commands)


def curve_path(points: Points) -> str:
    """A smooth curve from the first point toward the last, which cuts the corners at the others."""
    start = np.rint(points[0])
    # `t` mirrors the last corner. With even corners, the middles of their sides need no rounding.
    corners = 2 * np.rint(points[1:] / 2)
    middles = (corners[:-1] + corners[1:]) / 2
    first, others = (
        " ".join(map(str, each.astype(int).ravel().tolist()))
        for each in (np.array([corners[0], middles[0]]) - start, np.diff(middles, axis=0))
    )
    return f"M{start[0]:.0f} {start[1]:.0f}q{first}t{others}".rstrip("t").replace(" -", "-")


def ring_path(points: Points) -> str:
    return "M" + _steps(points, ["", "l", *" " * len(points)][: len(points)]) + "z"


def _steps(points: Points, commands: list[str], after: str = "") -> str:
    steps = np.diff(np.rint(points).astype(int), axis=0, prepend=0).tolist()
    text = "".join(
        f"{command}{x} {y}{after}" for command, (x, y) in zip(commands, steps, strict=True)
    )
    return text.replace(" -", "-")
