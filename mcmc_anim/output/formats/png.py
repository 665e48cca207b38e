"""The last frame, as a still PNG."""

from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ...common.colors import to_image
from ...options.tables import SIGNATURE
from ...raster.frames import last_picture
from ...scene.timing.timeline import Timeline
from ..palette import Palette
from . import Encoding


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    frame = last_picture(timeline)
    if encoding.loss:
        palette = Palette(timeline, encoding.loss)
        image = Image.fromarray(palette.entries(frame.ravel()).reshape(frame.shape))
        image.putpalette(palette.straight().tobytes(), "RGBA")
    else:
        image = (
            to_image(frame)
            .convert("RGBA")
            .convert("RGBA" if timeline.layout.transparent else "RGB")
        )
    info = PngInfo()
    info.add_text("Software", SIGNATURE)
    image.save(path, "PNG", pnginfo=info)
