import base64
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import QUICK, drawing
from PIL import Image

from mcmc_anim import animate_many, picture
from mcmc_anim.picture import isolated

# 64 × 32, red on the left and blue on the right. ImageMagick made it.
HEIC = base64.b64decode(
    "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAaptZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA"
    "AAAAAAAAAA5waXRtAAAAAAACAAAAEGlkYXQAAAAAAEAAIAAAADhpbG9jAQAAAERAAAIAAQAAAAAAAAHOAAEAAAAAAAAA"
    "agACAAEAAAAAAAAAAQAAAAAAAAAIAAAAOGlpbmYAAAAAAAIAAAAVaW5mZQIAAAEAAQAAaHZjMQAAAAAVaW5mZQIAAAAA"
    "AgAAZ3JpZAAAAADVaXBycAAAALNpcGNvAAAAc2h2Y0MBA3AAAAAAAAAAAAAe8AD8/fj4AAAPAyAAAQAYQAEMAf//A3AA"
    "AAMAkAAAAwAAAwAeugJAIQABACdCAQEDcAAAAwCQAAADAAADAB6gIIEFlurkprmwIAAAAwAgAAADACEiAAEABkQBwXPA"
    "iQAAABRpc3BlAAAAAAAAAEAAAABAAAAAFGlzcGUAAAAAAAAAQAAAACAAAAAQcGl4aQAAAAADCAgIAAAAGmlwbWEAAAAA"
    "AAAAAgABAoECAAICA4QAAAAaaXJlZgAAAAAAAAAOZGltZwACAAEAAQAAAHJtZGF0AAAAZigBrxOA+BDhp//8TSj/+rHP"
    "D9PMiYn/+tNSR/ho2//WicPySkWzrHl9nv8H4h1KpEq3xpK+HfM2sf+d4tvFAhneIy6JZXLEP+zlxMa+qdw77mN6fapR"
    "bf83mqG4xuGn3Gx6O58SuA=="
)
BLOCK = "1 0 0 rg 20 10 60 40 re f"


def pdf(content=BLOCK, page="", trailer="", pages=1):
    """A page of 200 × 100 points. PDFium makes its own table of the objects."""
    Path("logo.ai").write_text(
        f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[{"3 0 R " * pages}]/Count {pages}>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R{page}
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(content)}>> stream
{content}
endstream endobj
trailer <</Root 1 0 R{trailer}>>
""",
        newline="\n",
    )
    return "logo.ai"


def test_a_pdf_is_clear_where_nothing_is_painted_and_measured_in_points():
    image, size, notes, *_ = picture.load(pdf("1 0 0 rg 20 10 160 40 re f"), 400)
    assert (image.size, size, notes) == ((400, 200), (200, 100), ())
    assert image.getbbox() == (40, 100, 360, 180)
    assert image.getpixel((99, 150)) == (255, 0, 0, 255)


def test_a_small_drawing_on_a_pdf_page_keeps_its_detail():
    left, _, right, _ = picture.load(pdf(), 400).image.getbbox()
    assert right - left == pytest.approx(400, abs=8)


def test_a_page_is_turned_and_later_ones_are_mentioned():
    loaded = picture.load(pdf(page="/Rotate 90", pages=2), 400)
    assert loaded.size == (100, 200)
    assert loaded.notes == ("the PDF has 2 pages, and the first is used",)


def test_an_encrypted_pdf(refused):
    keys = f"/O<{'11' * 32}>/U<{'22' * 32}>"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>/ID[<00><00>]"
    assert "encrypted" in refused(1, pdf(trailer=lock))


@pytest.mark.parametrize(
    ("notice", "page"),
    [
        ("an Illustrator File that was saved without PDF Content", ""),
        ("Illustrator-Datei ohne PDF-Inhalt", "/PieceInfo<</AIPrivateData1 4 0 R>>"),
    ],
)
def test_an_illustrator_file_with_no_pdf_content(refused, notice, page):
    assert "PDF Compatible" in refused(1, pdf(f"BT /F 6 Tf 5 50 Td ({notice}) Tj ET", page))


def test_a_slow_pdf_names_its_limit(refused, monkeypatch):
    monkeypatch.setattr(isolated, "MOST_SECONDS", 0.4)
    assert "limit of 0.4 s" in refused(1, pdf("0 0 m 200 0 l 99 100 l f " * 50_000))


def test_heic_opens_and_pillow_is_left_as_it_was(monkeypatch):
    monkeypatch.delitem(Image.EXTENSION, ".heic", raising=False)  # which imageio may have added
    Path("photo.jpg").write_bytes(HEIC)
    image, size, *_ = picture.load("photo.jpg", 512)
    assert size == image.size == (64, 32)
    assert image.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=6)
    assert image.getpixel((55, 9)) == pytest.approx((0, 0, 255), abs=6)
    assert ".heic" not in Image.registered_extensions()


def test_a_cut_off_heic(refused):
    Path("photo.heic").write_bytes(HEIC[:-60])
    assert "HEIC is damaged" in refused(1, "photo.heic")


def test_without_the_extra_a_heic_names_it_and_the_rest_of_a_folder_is_made(refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    Path("in").mkdir()
    Path("in/photo.heic").write_bytes(HEIC)
    drawing().save("in/logo.png")
    assert "pip install pillow-heif" in refused(1, "in/photo.heic")
    with ThreadPoolExecutor(1) as executor:
        animate_many("in", "out/", executor=executor, **QUICK)
    assert [path.name for path in Path("out").iterdir()] == ["logo-mh.gif"]


def test_crop_marks_outside_the_trim_box_are_left_out():
    marks = "0 0 0 rg 0 0 5 5 re 195 95 5 5 re f "
    image, size, *_ = picture.load(pdf(marks + BLOCK, "/TrimBox[10 10 90 60]"), 160)
    assert (size, image.getbbox()) == ((80, 50), (20, 20, 140, 100))
    assert picture.load(pdf(BLOCK, "/TrimBox[0 0 0 0]"), 160).size == (200, 100)


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("0 w 15 50 m 185 50 l S", 1),
        ("0.1 0 0 0.1 0 0 cm 1 w 150 500 m 1850 500 l S", 1),
        ("0.5 w 15 50 m 185 50 l S", 0.5),
    ],
)
def test_only_a_hairline_is_widened(line, points):
    alpha = picture.load(pdf(line), 1000).image.getchannel("A")
    ink = sum(alpha.crop((alpha.width // 2, 0, alpha.width // 2 + 1, alpha.height)).tobytes())
    assert ink / 255 * 200 / alpha.width == pytest.approx(points, abs=0.1)
