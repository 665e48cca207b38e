"""A scene with its ending, hold and poster. This is what every format writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ..common.progress import track
from ..options.stages import TimingOptions
from .layout import Layout
from .scene import Frame, Scene
from .shapes import Group, Shape


@dataclass(frozen=True, eq=False)
class Timeline:
    scene: Scene
    layout: Layout
    timing: TimingOptions

    @property
    def finished(self) -> Group:
        """The picture that the film ends on."""
        return Group(_Finished(self))

    def frames(self) -> Iterator[tuple[Frame, float]]:
        """Yield each frame, and the second at which it ends."""
        timing, start, frames = self.timing, 0.0, enumerate(self._play(), 1)
        if timing.poster and timing.frames > 1:
            # With no hold to spend, the poster takes the place of the first frame.
            skipped = [frame for _, frame in islice(frames, int(timing.hold < 1 / timing.fps))]
            start = timing.hold
            yield Frame(passing=[self.finished]), start + len(skipped) / timing.fps
            yield from ((frame, 0.0) for frame in skipped)
        for number, frame in frames:
            yield frame, start + number / timing.fps if number < timing.frames else timing.seconds

    def _play(self) -> Iterator[Frame]:
        count = self.timing.frames
        for number, frame in enumerate(track("drawing", self.scene.play(), count), 1):
            yield frame if number < count else frame._replace(pointers=())


@dataclass(frozen=True)
class _Finished:
    """All lasting shapes and the last passing ones, made again whenever they are needed."""

    timeline: Timeline

    def __iter__(self) -> Iterator[Shape]:
        for frame in self.timeline._play():
            yield from frame.lasting
        yield from frame.passing
