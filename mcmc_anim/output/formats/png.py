"""The last frame, as a still PNG."""

from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ...common.colors import to_image
from ...scene.timeline import Animation
from ..palette import Palette
from ..signature import SIGNATURE


def write(animation: Animation, path: Path, loss: int) -> None:
    frame = animation.last_frame()
    if loss:
        palette = Palette(animation, loss)
        image = Image.fromarray(palette.entries(frame.ravel()).reshape(frame.shape))
        image.putpalette(palette.straight().tobytes(), "RGBA")
    else:
        image = to_image(frame).convert("RGBA").convert("RGB" if animation.background else "RGBA")
    info = PngInfo()
    info.add_text("Software", SIGNATURE)
    image.save(path, "PNG", pnginfo=info)
