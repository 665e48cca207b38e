"""What the renderer hands to the encoders, so that neither imports the other."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ..common.arrays import Ints
from ..common.colors import Colors
from ..common.progress import track

LONGEST_FRAME = 60  # seconds; a longer hold is shown again, since formats limit a frame's delay


class Frame(NamedTuple):
    pixels: Colors  # (height, width)
    # Flat places, in any order, outside which it equals the frame before. None if not known.
    touched: Ints | None = None


Frames = Callable[[], Iterator[Frame]]
"""Plays the film from the start. A frame is valid only until the next."""


@dataclass(frozen=True, eq=False)
class Animation:
    width: int
    height: int
    frames: Frames
    count: int
    background: Colors  # one colour, or 0 for none
    inks: Colors  # a fair sample of the colours that get drawn, for formats with a palette
    marks: Colors  # a few more that must be in the palette: of heads, tails and text
    shades: int  # steps that each ink needs between the background and itself
    fps: float
    hold: float
    loop: bool
    poster: bool

    def last_frame(self) -> Colors:
        return deque(track("drawing", self.frames(), self.count), maxlen=1)[0].pixels

    def ticks(self, rate: float) -> int:
        return max(1, round((self.count / self.fps + self.hold) * rate))

    def timeline(self, rate: float, least: int = 1) -> Iterator[tuple[Frame, int]]:
        """Yield each frame with its length in ticks of 1 / `rate` seconds.

        Rounding never adds up, and a frame of less than `least` ticks gives its time to the next.
        """
        total, shown, most = max(self.ticks(rate), least), 0, round(LONGEST_FRAME * rate)
        before = None  # the number of the frame last shown
        for number, frame, end in self._ends():
            tick = total if end is None else min(round(end * rate), total - least)
            while (left := tick - shown) >= least:
                ticks = left if left <= most else most // 2
                shown += ticks
                yield (frame if before == number - 1 else Frame(frame.pixels)), ticks
                before = number

    def _ends(self) -> Iterator[tuple[int, Frame, float | None]]:
        """Yield each frame's number, itself, and when it ends; None for the end of the film."""
        start, skipped = 0.0, 0
        if self.poster and self.count > 1:
            # With no hold to spend, the poster takes the place of the first frame.
            start, skipped = self.hold, int(self.hold < 1 / self.fps)
            yield self.count, Frame(self.last_frame()), start + skipped / self.fps
        numbered = enumerate(track("drawing", self.frames(), self.count), 1)
        for number, frame in islice(numbered, skipped, None):
            yield number, frame, (start + number / self.fps if number < self.count else None)
