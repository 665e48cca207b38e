import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from helpers import SHARED, density_of, distance, drawing, needs_shared
from PIL import Image, ImageCms, PngImagePlugin

from mcmc_anim import AnimationError, animate, picture

BLACK = drawing("black", "black")


def pixels(source):
    return np.asarray(picture.load(source, 512).image.convert("RGBA")).astype(int)


def png(width, height, depth, color_type, rows, key=b""):
    file = io.BytesIO(b"\x89PNG\r\n\x1a\n")
    file.seek(0, 2)
    header = struct.pack(">IIBBxxx", width, height, depth, color_type)
    PngImagePlugin.putchunk(file, b"IHDR", header)
    if key:
        PngImagePlugin.putchunk(file, b"tRNS", key)
    PngImagePlugin.putchunk(file, b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows)))
    PngImagePlugin.putchunk(file, b"IEND")
    Path("made.png").write_bytes(file.getvalue())
    return "made.png"


def ink_as_alpha(mode):
    image = Image.new(mode, BLACK.size)
    image.putalpha(BLACK.convert("L").point(lambda level: 255 - level))
    return image


FORMS = {
    "gray.png": BLACK.convert("L"),
    "gray-alpha.png": ink_as_alpha("LA"),
    "palette.gif": BLACK.convert("P"),
    "16-bit.png": Image.fromarray(np.asarray(BLACK.convert("L")).astype(np.uint16) * 200 + 14535),
    "float.tif": Image.fromarray(np.asarray(BLACK.convert("L"), np.float32) / 255),
    "32-bit.tif": BLACK.convert("I"),
    "one-bit.bmp": BLACK.convert("1", dither=Image.Dither.NONE),
    "cmyk.jpg": BLACK.convert("CMYK"),
    "cmyk.tif": BLACK.convert("CMYK"),
    "lab.tif": BLACK.convert("LAB"),
    "lossy.webp": BLACK,
    "lossy.avif": BLACK,
    "clear.tga": ink_as_alpha("RGBA"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_clean_target(name):
    FORMS[name].save(name)
    assert distance(density_of(name), density_of(BLACK)) < 0.03


@pytest.mark.parametrize("name", ["logo", "logo.svg", "logo.jpg", "ü {stem} $x 100%.png"])
def test_the_name_does_not_matter(name):
    BLACK.save(name, "PNG")
    assert (pixels(name) == pixels(BLACK)).all()


@pytest.mark.parametrize("format", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, "FLIP_LEFT_RIGHT"),
        (3, "ROTATE_180"),
        (5, "TRANSPOSE"),
        (6, "ROTATE_90"),
        (8, "ROTATE_270"),
    ],
)
def test_exif_orientation(format, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    BLACK.transpose(Image.Transpose[stored]).save(f"turned.{format}", exif=exif)
    assert picture.load(f"turned.{format}", 512).size == BLACK.size
    assert distance(density_of(f"turned.{format}"), density_of(BLACK)) < 0.03


@pytest.mark.parametrize(
    ("depth", "color_type", "row", "key"),
    [
        (2, 0, b"\x60", b"\0\2"),
        (4, 0, b"\x5a", b"\0\x0a"),
        (16, 0, b"\x55\x55\xaa\xaa", b"\xaa\xaa"),
        (16, 2, b"\x55" * 6 + b"\xaa\xab" * 3, b"\xaa\xab" * 3),
    ],
)
def test_transparent_keys_at_every_depth(depth, color_type, row, key):
    shown, keyed = pixels(png(2, 1, depth, color_type, [row], key))[0]
    assert (shown.tolist(), keyed[3]) == ([85, 85, 85, 255], 0)


def test_a_dark_16_bit_picture_stays_dark():
    assert pixels(png(2, 1, 16, 0, [b"\x00\x00\x00\xff"]))[0, :, 0].tolist() == [0, 1]


def test_an_embedded_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    Image.new("RGBA", (4, 4), (255, 0, 0, 99)).save("wide.png", icc_profile=swapped)
    assert pixels("wide.png")[0, 0] == pytest.approx([0, 0, 255, 99], abs=2)
    Image.new("RGB", (4, 4), "red").save("broken.png", icc_profile=b"not a profile")
    assert pixels("broken.png")[0, 0].tolist() == [255, 0, 0, 255]


def test_icons_give_their_largest_size():
    BLACK.resize((64, 64)).save("app.ico", sizes=[(16, 16), (64, 64), (32, 32)])
    assert picture.load("app.ico", 512).size == (64, 64)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
@pytest.mark.parametrize("paper", ["white", "navy", (0, 0, 0, 0)])
def test_an_animation_gives_its_fullest_frame(format, paper):
    blank, half, whole = (
        drawing(left, right, paper, "RGBA")
        for left, right in ((paper, paper), ("red", paper), ("red", "red"))
    )
    blank.save("film", format, save_all=True, append_images=[half, whole, half], lossless=True)
    assert distance(density_of("film"), density_of(whole)) < 0.05


def test_a_search_that_stops_early_says_so(monkeypatch):
    monkeypatch.setattr(picture.raster, "MOST_FRAMES_READ", 2)
    first, *others = (BLACK.rotate(angle) for angle in (0, 10, 20))
    first.save("film.gif", save_all=True, append_images=others)
    assert "first 2 frames" in picture.load("film.gif", 512).notes[0]


def test_the_pages_of_a_tiff_are_not_frames():
    first = drawing("black", "white")
    first.save("pages.tiff", save_all=True, append_images=[BLACK.copy()])
    assert (pixels("pages.tiff") == pixels(first)).all()


def test_a_camera_jpeg_with_two_pictures_keeps_its_own_size():
    large = BLACK.resize((4000, 3000))
    large.save("camera.jpg", "MPO", save_all=True, append_images=[BLACK.copy()])
    loaded = picture.load("camera.jpg", 512)
    assert (loaded.size, loaded.image.size) == ((4000, 3000), (1000, 750))


def test_large_metadata_leaves_pillows_limit_alone():
    info, limit = PngImagePlugin.PngInfo(), PngImagePlugin.MAX_TEXT_CHUNK
    info.add_text("XML", "x" * 3_000_000, zip=True)
    BLACK.save("edited.png", pnginfo=info)
    assert (pixels("edited.png") == pixels(BLACK)).all()
    assert limit == PngImagePlugin.MAX_TEXT_CHUNK


def test_a_large_jpeg_is_reduced_unless_its_logo_is_small():
    BLACK.resize((4000, 3000)).save("large.jpg")
    loaded = picture.load("large.jpg", 512)
    assert (loaded.size, loaded.image.size) == ((4000, 3000), (1000, 750))
    page = Image.new("RGB", (4000, 3000), "white")
    page.paste(BLACK.resize((480, 360)), (2000, 2000))
    page.save("page.jpg")
    assert picture.load("page.jpg", 512).image.size == (4000, 3000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello", "not a picture"),
        (b"\n<!DOCTYPE html><html><body>404<br></body></html>", "web page"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64), "HEIC"),
        (b"%PDF-1.5 ...", "PDF"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n%%EndComments\n", "PostScript"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_what_is_no_picture_is_named(refused, content, cause):
    Path("logo.png").write_bytes(content)
    message = refused(1, "logo.png")
    assert "logo.png" in message
    assert cause in message


@pytest.mark.parametrize("format", ["png", "jpg", "gif", "webp", "tif", "bmp"])
def test_a_cut_off_file(refused, format):
    path = Path(f"half.{format}")
    drawing(scale=4).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "damaged" in refused(1, path)


@pytest.mark.parametrize("side", [13_100, 60_000])
def test_too_many_pixels_are_refused_from_the_header(refused, side):
    assert "170 megapixels" in refused(1, png(side, side, 8, 0, [b""]))


@pytest.mark.parametrize(
    "array",
    [
        np.zeros(5),
        np.zeros((0, 3)),
        np.zeros((4, 4, 7)),
        np.full((4, 4), np.nan),
        np.array([["a"]]),
    ],
)
def test_bad_arrays(array):
    with pytest.raises(AnimationError):
        animate(array)


@needs_shared
def test_public_files():
    clean = density_of(SHARED / "everyday" / "clean.png")
    for path in (SHARED / "everyday").iterdir():
        assert distance(density_of(path), clean) < 0.02, path
    upright = pixels(SHARED / "exif" / "Portrait_1.jpg")
    for path in (SHARED / "exif").glob("*.jpg"):
        assert np.abs(pixels(path) - upright).mean() < 2, path
    for path in (SHARED / "pngsuite").glob("*.png"):
        assert len(animate(path, samples=50).trace) == 50
    for name in ("tbbn0g04", "tbwn0g16", "tbbn2c16", "tbrn2c08"):
        assert (pixels(SHARED / "pngsuite" / f"{name}.png")[..., 3] == 0).sum() > 400
