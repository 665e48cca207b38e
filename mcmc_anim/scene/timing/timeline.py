"""A scene with its ending, hold and poster. This is what every format writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...common.progress import track
from ...options.stages import TimingOptions
from ..scene import Frame, Leaving, Scene
from ..shapes import Group, Mask, Shape, Uncovered
from ..space.layout import Layout
from .ending import Ending

DISSOLVE_SHARE = 0.14  # of the frames
DISSOLVE_SPACING = 9  # units between the dots that the poster shrinks into
ROW_HEIGHT = 0.866  # of a hexagonal lattice, in spacings
JITTER = 0.28  # spacings by which a dot may leave its place in the lattice
COVERING_RADIUS = 0.72  # spacings, at which the dots leave next to no gaps
SOFT_RIM = 1.2  # pixels more, for their anti-aliased edges
SHRINKING = 0.9  # an exponent on time; below 1, the poster breaks up a little sooner


@dataclass(frozen=True, eq=False)
class Timeline:
    scene: Scene  # may have fewer frames than the film, which leaves the rest to the endings
    endings: Sequence[Ending]
    layout: Layout
    timing: TimingOptions
    in_the_dark: Timeline | None = None  # the same shapes, for a format that can hold two themes

    @property
    def finished(self) -> Group:
        """The picture that the film ends on."""
        return Group(_Finished(self))

    @property
    def frame_count(self) -> int:
        """A poster is one more frame, if it has a hold to spend."""
        if self._has_poster and self._has_hold:
            return self.timing.frames + 1
        return self.timing.frames

    @property
    def _has_poster(self) -> bool:
        return self.timing.poster and self.timing.frames > 1

    @property
    def _has_hold(self) -> bool:
        return self.timing.hold >= 1 / self.timing.fps

    def frames(self) -> Iterator[tuple[Frame, float]]:
        """Yield each frame, and the second at which it ends."""
        timing = self.timing
        start = 0.0
        frames = self.play()
        skipped = []
        if self._has_poster:
            if not self._has_hold:
                # With no hold to spend, the poster takes the place of the first frame.
                skipped = [next(frames)]
            start = timing.hold
            poster = self.finished
            yield Frame(passing=[poster]), start + len(skipped) / timing.fps
            yield from ((frame, 0.0) for frame in skipped)
            frames = self._dissolving(poster, frames)
        for number, frame in enumerate(frames, 1 + len(skipped)):
            yield frame, start + number / timing.fps if number < timing.frames else timing.seconds

    def play(self) -> Iterator[Frame]:
        """The scene's frames with the endings over them. Its last one stays, without pointers."""
        count = self.layout.frames
        for number, frame in enumerate(track("drawing", self.scene.play(), count)):
            if number < count - 1:
                yield self._with_endings(frame, number)
        lasting = frame.lasting
        for number in range(count - 1, self.timing.frames):
            yield self._with_endings(Frame(lasting, frame.passing), number)
            lasting = ()

    def _with_endings(self, frame: Frame, number: int) -> Frame:
        endings = [shape for each in self.endings for shape in each.at(number)]
        return frame._replace(passing=[*frame.passing, *endings])

    def _dissolving(self, poster: Group, frames: Iterator[Frame]) -> Iterator[Frame]:
        """The poster breaks into scattered dots, which shrink away over the first frames."""
        spacing = DISSOLVE_SPACING * self.layout.unit
        rows, columns = np.mgrid[
            : self.layout.height / (ROW_HEIGHT * spacing) + 1, : self.layout.width / spacing + 1
        ]
        lattice = spacing * np.dstack([columns + rows % 2 / 2, ROW_HEIGHT * rows]).reshape(-1, 2)
        lattice += np.random.default_rng(0).uniform(-JITTER, JITTER, lattice.shape) * spacing
        shares, over, sweep = self.scene.leaving or self._leaving_in_place()
        mask = Mask([poster], lattice, COVERING_RADIUS * spacing + SOFT_RIM, sweep)
        for share, shapes, frame in zip(shares.tolist(), over, frames, strict=False):
            yield frame._replace(pointers=[Uncovered(mask, share), *frame.pointers, *shapes])
        yield from frames

    def _leaving_in_place(self) -> Leaving:
        count = int(DISSOLVE_SHARE * self.timing.frames)
        return Leaving(1 - (np.arange(1, count + 1) / (count + 1)) ** SHRINKING, [()] * count)


@dataclass(frozen=True)
class _Finished:
    """All lasting shapes and the last passing ones, made again whenever they are needed."""

    timeline: Timeline

    def __iter__(self) -> Iterator[Shape]:
        for frame in self.timeline.play():
            yield from frame.lasting
        yield from frame.passing
