import numpy as np
import pytest
from helpers import BLUE, RED
from scipy import ndimage

from mcmc_anim.common.colors import CLEAR, pack, unpack
from mcmc_anim.raster.canvas import Canvas
from mcmc_anim.scene.shapes import Bitmap, Dots, Fade, Flight, Group, Lines, Rectangles, Text

SHAPES = [
    Dots.of(np.array([(10, 10)]), 9, pack(RED)),
    Lines.of(np.array([(0, 0), (19, 19)]), 6, pack(RED)),
    Rectangles(np.array([[(2, 2), (18, 18)]]), pack(RED)),
    Text("MM", 0, 0, 16, pack(RED), bold=True),
    Bitmap(np.full((18, 18), pack(RED)), 1, 1),
]


def drawn(*shapes, side=20, background=CLEAR):
    canvas = Canvas(side, side, background)
    canvas.draw(shapes)
    return canvas.pixels


def test_dots_are_round_smooth_and_placed_to_a_fraction_of_a_pixel():
    cover = unpack(drawn(Dots.of(np.array([(9.3, 10.8)]), 4, pack(RED))))[..., 3] / 255
    assert cover.sum() == pytest.approx(16 * np.pi, rel=0.02)
    assert np.add(ndimage.center_of_mass(cover), 0.5) == pytest.approx((10.8, 9.3), abs=0.02)
    assert len(np.unique(cover)) > 10


def test_dots_past_the_edge_do_not_wrap():
    pixels = drawn(Dots.of(np.array([(-1, 5), (500, -500), (1e12, 3)]), 3, pack(RED)))
    assert pixels[:, :2].any()
    assert not pixels[:, 3:].any()


def test_a_line_has_its_width_and_does_not_darken_itself():
    path = np.array([(2, 10), (18, 10), (2, 10)])
    alpha = unpack(drawn(Lines.of(path, 4, pack(RED), 0.5)))[..., 3]
    assert alpha[:, 10].sum() / 255 == pytest.approx(2, rel=0.05)


def test_a_thick_line_has_a_straight_edge():
    line = Lines.of(np.array([(20, 40), (80, 40)]), 24, pack(RED))
    widths = unpack(drawn(line, side=100))[:, 25:75, 3].sum(axis=0) / 255
    assert np.ptp(widths) < 0.3


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
def test_groups_move_clip_and_keep_to_a_write_mask(shape):
    moved = drawn(Group([shape], (20, 15), np.array([(5, 5), (12, 14)])), side=40)
    assert (moved[20:29, 25:32] == drawn(shape)[5:14, 5:12]).all()
    assert np.count_nonzero(moved) == np.count_nonzero(moved[20:29, 25:32]) > 0
    plate = unpack(drawn(Group([shape], write_mask=0xFF), background=pack(BLUE)))
    assert (plate[..., 1:3] == BLUE[1:]).all()
    assert plate[..., 0].max() == RED[0]


def test_fading_moves_toward_the_background():
    assert unpack(drawn(SHAPES[0], Fade(0.5)))[10, 10, 3] == pytest.approx(128, abs=1)
    assert not drawn(SHAPES[0], Fade()).any()


def test_a_flight_passes_through_its_poses():
    poses = [Dots.of(np.array([(x, x * x)], float), x + 1, pack(RED)) for x in range(3)]
    flight = Flight([0, 0.2, 1], poses)
    assert flight.at(0.2).centres.tolist() == [[1, 1]]
    assert flight.at(0.6).radii == pytest.approx([2.5])


@pytest.mark.parametrize("share", [0.5, 1])
def test_a_fade_touches_the_ink_and_no_other_pixel(share):
    canvas = Canvas(20, 20, pack(BLUE))
    canvas.draw([Rectangles(np.array([[(2, 3), (9, 7)]]), pack(RED))])
    before = canvas.pixels.copy()
    canvas.touched[...] = False
    canvas.draw([Fade(share)])
    assert canvas.touched.sum() == 7 * 4
    assert np.array_equal(canvas.touched, canvas.pixels != before)


def test_a_bitmap_touches_only_where_it_is_not_clear():
    pixels = np.where(np.eye(8, dtype=bool), pack(RED), CLEAR)
    canvas = Canvas(20, 20, pack(BLUE))
    canvas.draw([Bitmap(pixels, -2, -2)])
    assert np.argwhere(canvas.touched).tolist() == [[k, k] for k in range(6)]
    assert np.array_equal(canvas.pixels, np.where(canvas.touched, pack(RED), pack(BLUE)))
