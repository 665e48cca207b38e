"""--color channels: the red, green and blue of a picture each become a target."""

import numpy as np
from PIL import Image

from ..common.arrays import Floats
from ..common.colors import to_image
from ..errors import AnimationError
from ..options.kinds import RGB
from ..options.stages import TargetOptions
from ..picture.paper import Separation, lay_on
from .artwork import Artwork
from .from_picture import Reading, make_input
from .input import Input
from .on_page import on_page

NAMES = "red", "green", "blue"


class ChannelArtwork(Artwork):
    """The paper, with one channel changed. It is framed, and ends, as the whole picture does."""

    def __init__(self, plate: Separation, page: Floats, channel: int, whole: Separation) -> None:
        super().__init__(plate, page)
        self.channel = channel
        self._whole = Artwork(whole, page)

    @property
    def frame(self) -> Floats:
        return self._whole.frame

    def for_ending(self, side: int) -> Artwork:
        return self._whole

    @property
    def is_painted(self) -> bool:
        """A gap in one channel would show as a speck of another colour."""
        return True

    def _gray(self) -> Image.Image:
        return self.image.getchannel(self.channel)


def color_channels(reading: Reading, options: TargetOptions, page: RGB | None) -> list[Input]:
    """An input for each channel that has ink, with a share of the samples to suit its amount."""
    whole = reading.separated
    if page and page != whole.paper:
        whole = _moved(whole, page)
    plates = [_plate(whole, channel) for channel in range(len(NAMES))]
    amounts = [float(plate.contrast.sum()) for plate in plates]
    if not any(amounts):
        raise AnimationError("nothing on it differs from the background")

    inputs = []
    for channel, (plate, amount) in enumerate(zip(plates, amounts, strict=True)):
        if amount:
            name = f"{reading.name}, {NAMES[channel]} channel"
            input = make_input(reading._replace(name=name, separated=plate), options)
            artwork = ChannelArtwork(plate, input.artwork.page, channel, whole)
            inputs.append(input._replace(artwork=artwork, share=amount / sum(amounts)))
    return inputs


def _plate(whole: Separation, channel: int) -> Separation:
    band = whole.image.getchannel(channel)
    distances = [abs(level - whole.paper[channel]) for level in range(256)]
    contrast = np.where(whole.contrast > 0, np.asarray(band.point(distances)), 0)
    bands = [Image.new("L", band.size, level) for level in whole.paper]
    bands[channel] = band
    return Separation(Image.merge("RGB", bands), whole.paper, contrast)


def _moved(separated: Separation, page: RGB) -> Separation:
    """The picture as it looks on a page, measured against that page."""
    own = Artwork(separated, np.array([(0, 0), separated.image.size]))
    cut_out = Image.new("RGBA", separated.image.size)
    corner = tuple(np.rint(own.corners[0]).astype(int))
    cut_out.paste(to_image(on_page(own, page).picture).convert("RGBA"), corner)
    moved = lay_on(cut_out, page)._replace(cut_out=cut_out)
    return moved if moved.contrast.any() else separated
