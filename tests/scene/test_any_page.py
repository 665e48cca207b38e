"""One transparent file reads on a light and a dark page, and a theme changes each ink once."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mcmc_anim import animate
from mcmc_anim.common.readability import mid_tone

PAGES = (255, 255, 255), (13, 17, 23)
QUICK = {"samples": 3000, "frames": 6, "seed": 1}
EXACT = QUICK | {"ending": "logo", "size": 300, "trim": False}
OWN_RULES = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 100"><style>
circle{fill:#036} @media (prefers-color-scheme:dark){circle{fill:#fc0}}
</style><circle cx="50" cy="50" r="40"/></svg>"""


def contrast(colors, page):
    """As WCAG 2 defines it."""

    def luminance(rgb):
        levels = np.divide(rgb, 255)
        linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    ratio = luminance(colors) / luminance(page)
    return np.maximum(ratio, 1 / ratio)


def bars(*colors):
    picture = Image.new("RGBA", (300, 100))
    for number, color in enumerate(colors):
        ImageDraw.Draw(picture).rectangle((10 + 70 * number, 10, 60 + 70 * number, 90), color)
    return picture


def held(film):
    with Image.open(film.save("a.png").path) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


def test_every_mid_tone_reads_on_both_pages():
    colors = mid_tone(np.random.default_rng(0).integers(0, 256, (3000, 3)))
    assert min(contrast(colors, page).min() for page in PAGES) >= 3


@pytest.mark.parametrize("ink", ["black", "navy", "white"])
@pytest.mark.parametrize(
    "options",
    [{}, {"caption": "Words"}, {"ending": "samples"}, {"ending": "samples", "style": "swarm"}],
    ids=str,
)
def test_a_transparent_banner_reads_on_both_pages(ink, options):
    look = {"preset": "banner", "background": "transparent", "size": "400x200"}
    picture = bars(ink, ink).resize((1200, 400), Image.Resampling.NEAREST)
    pixels = held(animate(picture, **look | QUICK | options))
    solid = pixels[pixels[..., 3] == 255][:, :3]
    assert min(contrast(solid, page).min() for page in PAGES) >= 3


def test_a_colour_that_reads_on_both_stays_exact_and_footage_keeps_its_black():
    film = animate(bars("black", "#e8452c"), background="transparent", **EXACT)
    assert held(film)[50, 35].tolist() == [0, 0, 0, 255]
    emoji = held(film.restyled(preset="emoji"))
    assert emoji[50, 35, 0] > 97
    assert emoji[50, 105].tolist() == [0xE8, 0x45, 0x2C, 255]


@pytest.mark.parametrize("ending", ["logo", "samples"])
def test_an_svg_keeps_its_own_dark_rules(ending):
    Path("own.svg").write_text(OWN_RULES)
    film = animate("own.svg", theme="light", **EXACT | {"ending": ending, "dot_size": 9})
    assert held(film)[50, 50, :3].tolist() == [0, 0x33, 0x66]
    assert held(film.restyled(theme="dark"))[50, 50, :3].tolist() == [255, 0xCC, 0]
    both = film.restyled(theme=None, background="transparent").save("a.svg")
    light, dark = Path(both.path).read_text("utf-8").split("prefers-color-scheme")
    assert "#ffcc00" in dark
    assert "#ffcc00" not in light


def test_one_colour_stays_one_colour():
    picture = bars(*["#11557c"] * 4)
    ImageDraw.Draw(picture).ellipse((115, 30, 165, 70), "white")
    pixels = held(animate(picture, theme="dark", **EXACT))
    (color,) = np.unique(pixels[20, 35::70, :3], axis=0)
    assert contrast(color, PAGES[1]) > 3


def test_white_counters_open_on_a_dark_page():
    picture = bars(*["black"] * 4)
    for left in range(25, 300, 70):
        ImageDraw.Draw(picture).rectangle((left, 35, left + 20, 65), "white")
    pixels = held(animate(picture, theme="dark", **EXACT))
    assert (pixels[50, 35::70, :3] == PAGES[1]).all()
    assert pixels[20, 35::70].min() > 200


def test_white_letters_on_a_rounded_tile_stay_white():
    picture = Image.new("RGBA", (300, 100))
    ImageDraw.Draw(picture).rounded_rectangle((0, 0, 299, 99), 10, "#c22")
    ImageDraw.Draw(picture).rectangle((40, 48, 260, 52), "white")
    assert held(animate(picture, theme="dark", **EXACT))[50, 45:255].min() > 240


def test_the_hole_of_a_letter_keeps_its_colour_with_its_tile():
    picture = Image.new("RGBA", (300, 100))
    ImageDraw.Draw(picture).rectangle((10, 10, 290, 90), "#123")
    ImageDraw.Draw(picture).ellipse((125, 25, 175, 75), outline="white", width=8)
    pixels = held(animate(picture, theme="dark", **EXACT))
    assert pixels[50, 150].tolist() == pixels[50, 50].tolist() == [0x11, 0x22, 0x33, 255]


def named_tile(body, content, letters):
    picture = Image.new("RGBA", (900, 300))
    draw = ImageDraw.Draw(picture)
    draw.rectangle((30, 30, 270, 270), body)
    draw.rectangle((75, 75, 225, 225), content)
    for left in range(330, 850, 90):
        draw.rectangle((left, 60, left + 60, 240), letters)
    return picture


@pytest.mark.parametrize(
    ("theme", "body", "content"),
    [("dark", (71, 1, 55), (255, 97, 246)), ("light", (255, 255, 255), (40, 180, 70))],
)
def test_a_body_keeps_its_colour_and_gets_a_rim_while_its_name_is_reversed(theme, body, content):
    pixels = held(animate(named_tile(body, content, body), theme=theme, **EXACT | {"size": 900}))
    row = pixels[150, :, :3]
    assert tuple(row[55]) == body
    assert tuple(row[150]) == content
    assert contrast(row[31], body) > 1.2
    assert contrast(row[360], row[5]) > 4.5


def test_a_black_that_is_a_few_levels_off_is_reversed_without_a_tint():
    pixels = held(animate(bars(*["#020500"] * 4), theme="dark", **EXACT))
    assert pixels[50, 35, :3].min() == pixels[50, 35, :3].max() > 200


def test_a_nearly_opaque_fill_is_not_dulled_by_a_dark_page():
    pixels = held(animate(bars("black", (255, 255, 0, 220)), theme="dark", **EXACT))
    assert pixels[50, 105, :3].tolist() == [255, 255, 35]


def test_a_dark_line_round_a_colour_is_light_outside_and_keeps_its_own_inside():
    picture = named_tile("black", "yellow", "black")
    ImageDraw.Draw(picture).rectangle((30, 30, 270, 270), "yellow", outline="black", width=8)
    row = held(animate(picture, theme="dark", **EXACT | {"size": 900}))[150, :, :3]
    assert contrast(row[31:33], PAGES[1]).min() > 3
    assert row[35:37].max() == 0


def test_a_black_facet_does_not_look_like_a_hole_in_a_dark_page():
    picture = Image.new("RGBA", (300, 300))
    ImageDraw.Draw(picture).rectangle((30, 30, 150, 270), "black")
    ImageDraw.Draw(picture).rectangle((150, 30, 270, 270), "orange")
    facet = held(animate(picture, theme="dark", **EXACT | {"size": 300}))[150, 31:148, :3]
    assert 2 < contrast(facet[0], PAGES[1]) < 3
    assert (facet == facet[0]).all()  # it has no rim


def test_four_clear_pixels_do_not_make_a_page_a_tile():
    picture = Image.new("RGBA", (200, 200), "navy")
    ImageDraw.Draw(picture).ellipse((80, 80, 120, 120), "red")
    for corner in (0, 0), (0, 199), (199, 0), (199, 199):
        picture.putpixel(corner, (0, 0, 0, 0))
    trace = animate(picture, **QUICK).trace
    assert (np.hypot(trace.x - 100, trace.y - 100) < 23).mean() > 0.99


def test_a_tile_with_slightly_round_corners_is_part_of_the_logo():
    Path("tile.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 240">'
        '<rect width="300" height="239.2" rx="5" fill="navy"/>'
        '<rect x="30" y="30" width="60" height="30" fill="white"/></svg>'
    )
    pixels = held(animate("tile.svg", background="transparent", theme="light", **EXACT))
    assert pixels[200, 200].tolist() == [0, 0, 128, 255]


def test_the_dim_end_of_a_gradient_that_reads_gets_no_rim():
    picture = Image.new("RGBA", (300, 300))
    for left in range(30, 270):
        ImageDraw.Draw(picture).line((left, 30, left, 270), (60, 60 + left * 2 // 3, 95))
    row = held(animate(picture, theme="dark", **EXACT))[150, 30:270, :3]
    assert np.abs(row - np.asarray(picture)[150, 30:270, :3]).max() <= 1


def test_a_stroke_too_thin_for_a_rim_is_lightened_all_through():
    picture = Image.new("RGBA", (900, 300))
    ImageDraw.Draw(picture).rectangle((100, 30, 112, 270), "black")
    ImageDraw.Draw(picture).rectangle((112, 30, 800, 270), "orange")
    row = held(animate(picture, theme="dark", **EXACT | {"size": 900}))[150, :, :3]
    assert contrast(row[101:110], PAGES[1]).min() > 3


def test_the_shading_of_a_dark_shape_survives_a_dark_page():
    picture = Image.new("RGBA", (300, 300))
    facets = {30: (0, 60, 0), 110: (0, 90, 20), 190: (120, 210, 120)}
    for left, color in facets.items():
        ImageDraw.Draw(picture).rectangle((left, 30, left + 80, 270), color)
    row = held(animate(picture, theme="dark", **EXACT | {"size": 300}))[150, :, :3]
    darkest, middle, lightest = (row[left + 40] for left in facets)
    assert contrast(darkest, PAGES[1]) > 2
    assert darkest[1] + 10 < middle[1] < lightest[1]
    assert tuple(lightest) == facets[190]


def test_a_dark_frame_does_not_merge_with_the_white_disc_in_it():
    picture = Image.new("RGBA", (300, 300))
    ImageDraw.Draw(picture).ellipse((10, 10, 290, 290), "white", "black", 20)
    pixels = held(animate(picture, theme="dark", **EXACT))
    assert pixels[150, 150, 0] == 255
    assert pixels[150, 20, 0] < 40


def test_a_muted_colour_keeps_its_hue_on_a_dark_page():
    red, green, blue, _ = held(animate(bars("#4b5e40", "#4b5e40"), theme="dark", **EXACT))[50, 35]
    assert 110 < green < 170
    assert green - blue > 28
    assert green - red > 17


def test_a_light_letter_and_its_hole_turn_with_a_small_tile():
    picture = Image.new("RGBA", (300, 100))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((10, 20, 70, 80), "black")
    pen.ellipse((20, 30, 60, 70), "black", "white", 10)
    for left in (90, 160, 230):
        pen.rectangle((left, 20, left + 55, 80), "black")
    tile, letter, hole = held(animate(picture, theme="dark", **EXACT))[50, [14, 25, 40], 0]
    assert letter < 40
    assert tile == hole > 200
