"""Everything that Pillow opens, as the pixels that a viewer would show."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, ImageSequence, PngImagePlugin, UnidentifiedImageError

from ..common.arrays import Array
from ..common.global_state import global_state_lock
from ..errors import AnimationError
from . import isolated
from .file_types import is_heic

MOST_PIXELS = 170_000_000
MOST_PIXELS_KEPT = 17_000_000  # larger pictures are reduced once they are decoded
TOO_LARGE = f"the picture has more than {MOST_PIXELS // 10**6} megapixels; scale it down"
HEIC_SECONDS = 30
LEAST_DECODED = 1.5  # times the wanted side, down to which a JPEG may be decoded smaller
ANIMATIONS = ("GIF", "PNG", "WEBP", "AVIF")  # other formats' frames are pages, layers or previews
MOST_FRAMES_READ = 1000
MOST_FRAME_PIXELS_READ = 400_000_000
MOST_PNG_TEXT = 64 << 20  # bytes of metadata
INK_GRID = 128  # pixels a side, on which an animation's frames are compared
ORIENTATION = 0x0112  # the EXIF tag
ON_ITS_SIDE = (5, 6, 7, 8)  # the orientations that swap width and height
GRAY_STEPS = {"L;2": 85, "L;4": 17}  # levels between the grays of a PNG with so few bits
OVERSHOOT = 0.1  # of a usual range, by which values may lie outside it

# Files that people take for pictures, by a mark in their first bytes.
MARKED_BYTES = 32
NOT_READ = {
    (b"%!PS", b"\xc5\xd0\xd3\xc6"): "PostScript (EPS or old Illustrator); export it as PDF or SVG",
    (b"version https://git-lfs",): "a Git LFS pointer; run `git lfs pull`",
}

type Loaded = tuple[Image.Image, tuple[int, int]]  # the pixels, and the source's upright size


def decode(
    file: BinaryIO, head: bytes, side: int
) -> tuple[Image.Image, tuple[int, int], tuple[str, ...]]:
    """Return the pixels, the source's upright size, and notes for the user."""
    notes: tuple[str, ...] = ()
    if not head:
        raise AnimationError("the file is empty")
    with _pillow_errors(head):
        image = _open_heic(file) if is_heic(head) else Image.open(file)
        if image.format == "EPS":  # Pillow would run it through Ghostscript
            raise UnidentifiedImageError
        size = _checked_size(image)
        if image.format in ANIMATIONS and getattr(image, "is_animated", False):
            image, notes = _fullest_frame(image)
        shrinkage = max(size) / (LEAST_DECODED * side)
        image.draft(None, (math.ceil(size[0] / shrinkage), math.ceil(size[1] / shrinkage)))
        return *_upright_srgb(image, size), notes


def adopt(image: Image.Image) -> Loaded:
    """Take the caller's image, and leave it as it is."""
    with _pillow_errors(b""):
        return _upright_srgb(image, _checked_size(image))


def from_array(array: Array) -> Image.Image:
    """Take gray, RGB or RGBA values: floats from 0 to 1, or integers of 8 or 16 bits."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and 2 <= array.shape[2] <= 4)
    if not shaped or not array.size or array.dtype.kind not in "buif":
        raise AnimationError(
            "expected numbers shaped (height, width) or (height, width, 3 or 4), "
            f"not {array.dtype} shaped {array.shape}"
        )
    if array.shape[0] * array.shape[1] > MOST_PIXELS:
        raise AnimationError(TOO_LARGE)
    levels = _to_bytes(array)
    if array.dtype.kind == "f" and np.ptp(levels) < 3 and np.ptp(array) > 0:
        raise AnimationError(
            "as a picture, this array is one flat level; to sample its values, pass it as weights="
        )
    return Image.fromarray(levels)


@contextmanager
def _pillow_errors(head: bytes) -> Iterator[None]:
    """Silence Pillow, lift its limit on PNG metadata, and put what it raises in plain words."""
    with global_state_lock():
        limit = PngImagePlugin.MAX_TEXT_CHUNK
        PngImagePlugin.MAX_TEXT_CHUNK = MOST_PNG_TEXT
        try:
            yield
        except AnimationError, MemoryError:
            raise
        except Image.DecompressionBombError as error:
            raise AnimationError(TOO_LARGE) from error
        except Exception as error:  # damaged files make decoders raise nearly every type
            for marks, what in NOT_READ.items():
                if any(mark in head[:MARKED_BYTES] for mark in marks):
                    raise AnimationError(f"this is {what}") from error
            if isinstance(error, UnidentifiedImageError):
                raise AnimationError("not a picture, or its header is damaged") from error
            raise AnimationError(f"the picture is damaged or cut off ({error})") from error
        finally:
            PngImagePlugin.MAX_TEXT_CHUNK = limit


def _open_heic(file: BinaryIO) -> Image.Image:
    """In a child process: the decoder handles no signal, and takes seconds over a large photo."""
    if not find_spec("pillow_heif"):
        raise AnimationError("reading HEIC needs the heic extra: pip install pillow-heif")
    try:
        decoded = isolated.call("the HEIC", "heic", file.read(), MOST_PIXELS, seconds=HEIC_SECONDS)
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise AnimationError(f"the HEIC is damaged or cut off ({cause})") from error
    if decoded is None:
        raise AnimationError(TOO_LARGE)
    mode, size, pixels, profile = decoded
    image = Image.frombytes(mode, size, pixels)
    image.info["icc_profile"] = profile
    return image


def _fullest_frame(film: Image.Image) -> tuple[Image.Image, tuple[str, ...]]:
    """The frame with the most ink, and a note if there were too many to look at them all."""
    affordable = min(MOST_FRAMES_READ, MOST_FRAME_PIXELS_READ // (film.width * film.height))
    fullest = film
    most = -1.0
    for number, frame in enumerate(ImageSequence.Iterator(film)):
        if number == affordable:
            return fullest, (f"the fullest of the animation's first {number} frames is used",)
        if (ink := _ink(frame)) > most:
            fullest = frame.copy()
            most = ink
    return fullest, ()


def _ink(frame: Image.Image) -> float:
    """How far a grid of pixels is from the paper, which is the median colour of the border."""
    grid = frame.resize((INK_GRID, INK_GRID), Image.Resampling.NEAREST).convert("RGBA")
    pixels = np.asarray(grid, np.float32)
    pixels[..., :3] *= pixels[..., 3:] / 255
    paper = np.median(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]), axis=0)
    return float(np.abs(pixels - paper).max(axis=-1).sum())


def _checked_size(image: Image.Image) -> tuple[int, int]:
    if image.width * image.height > MOST_PIXELS:
        raise AnimationError(TOO_LARGE)
    if not image.width * image.height:
        raise AnimationError("the picture has no pixels")
    return image.size


def _upright_srgb(source: Image.Image, size: tuple[int, int]) -> Loaded:
    image = _eight_bits(source)
    if source.format not in ("JPEG", "MPO"):
        size = image.size  # icons and TIFFs settle theirs as they load; only a JPEG is drafted
    if image.width * image.height > MOST_PIXELS_KEPT:
        image = image.reduce(math.ceil(math.sqrt(image.width * image.height / MOST_PIXELS_KEPT)))
    image = _in_srgb(image, source.info.get("icc_profile"))
    orientation = source.getexif().get(ORIENTATION, 1)
    if orientation != 1:
        image = image.copy()
        image.getexif()[ORIENTATION] = orientation
        ImageOps.exif_transpose(image, in_place=True)
    return image, (size[::-1] if orientation in ON_ITS_SIDE else size)


def _eight_bits(image: Image.Image) -> Image.Image:
    """Return L, LA, RGB, RGBA, CMYK or LAB, with any transparent key turned into alpha."""
    tiles = getattr(image, "tile", None)
    packing = tiles[0][3] if tiles and image.format == "PNG" else None
    image.load()
    key = image.info.get("transparency")
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        gray = Image.fromarray(_to_bytes(values))
        if key is not None:
            gray.putalpha(Image.fromarray(values != key))
        return gray
    # Pillow scales such pixels to 8 bits, but not the key that it compares them with.
    if key is not None and packing in ("L;2", "L;4", "RGB;16B"):
        image = image.copy()
        if packing == "RGB;16B":
            image.info["transparency"] = tuple(level >> 8 for level in key)
        elif key < GRAY_STEPS[packing]:  # a newer Pillow has scaled this one already
            image.info["transparency"] = key * GRAY_STEPS[packing]
    if key is None and image.mode in ("L", "LA", "RGB", "RGBA", "CMYK", "LAB"):
        return image
    gray_modes = ("1", "L", "La")
    mode = "L" if image.mode in gray_modes else "RGB"
    return image.convert(mode + "A" if image.has_transparency_data else mode)


def _to_bytes(values: Array) -> Array:
    """Scale to 0..255 from the smallest usual range that holds the values."""
    if values.dtype == np.uint8:
        return values
    low = float(values.min())
    high = float(values.max())
    if not math.isfinite(high - low):
        raise AnimationError("the picture has values that are not finite numbers")
    usual = [65535] if values.dtype.str[1:] == "u2" else [1, 255, 65535]
    fitting = [top for top in usual if low >= -OVERSHOOT * top and high <= (1 + OVERSHOOT) * top]
    if fitting:
        black = 0.0
        white = float(fitting[0])
    elif high > low:
        black = low
        white = high
    else:
        black = low
        white = low + 1
    levels = (values.astype(np.float32) - black) * (255 / (white - black))
    scaled: Array = levels.clip(0, 255).round().astype(np.uint8)
    return scaled


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.mode in ("LA", "RGBA") else "RGB"
    if profile:
        from PIL import ImageCms

        color = image.convert(image.mode[:-1]) if mode == "RGBA" else image
        try:
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                color, io.BytesIO(profile), srgb, outputMode="RGB"
            )
        except ImageCms.PyCMSError:
            converted = None  # viewers ignore a profile that is broken or for another colour space
        if converted:
            if mode == "RGBA":
                converted.putalpha(image.getchannel("A"))
            return converted
    return image if image.mode == mode else image.convert(mode)
