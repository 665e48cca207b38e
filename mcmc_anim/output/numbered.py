"""A PNG for each frame, at a constant rate."""

import os
from itertools import count
from pathlib import Path

import imageio.v3 as iio
from PIL.PngImagePlugin import PngInfo

from ..errors import UsageError, errors_named
from ..options.tables import SIGNATURE
from ..scene.timing.timeline import Timeline
from .files import Drafts, Identity, Written, require_replaceable
from .footage import at_rate
from .names import frame_name

COMPRESSION = 3  # of zlib's 9; the higher ones are several times slower


def draft_frames(
    timeline: Timeline, drafts: Drafts, pattern: str, inputs: set[Identity]
) -> Written:
    info = PngInfo()
    info.add_text("Software", SIGNATURE)
    number = 0
    size = 0
    for frame, repeats in at_rate(timeline, timeline.timing.fps):
        levels = frame if timeline.layout.transparent else frame[..., :3]
        data = iio.imwrite(
            "<bytes>", levels, extension=".png", pnginfo=info, compress_level=COMPRESSION
        )
        for _ in range(repeats):
            number += 1
            name = frame_name(pattern, number)
            path = drafts.new(name)
            with errors_named(name):
                size += path.write_bytes(data)
    return Written(pattern, size, warning=_drop_stale(drafts, pattern, number + 1, inputs))


def _drop_stale(drafts: Drafts, pattern: str, first: int, inputs: set[Identity]) -> str:
    """An editor would play on into a longer, earlier run. Warn of frames that are not ours."""
    warning = ""
    for number in count(first):
        name = frame_name(pattern, number)
        if not os.path.isfile(name):  # noqa: PTH113, never raises
            break
        try:
            require_replaceable(name, inputs, overwrite=False)
            drafts.stale.append(Path(name))
        except UsageError:
            warning = warning or f"{name} is no frame of this film, and was left as it is"
    return warning
