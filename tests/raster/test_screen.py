import weakref

import numpy as np
from helpers import BLUE, RED

from mcmc_anim.common.colors import WHITE, pack
from mcmc_anim.raster.canvas import Canvas
from mcmc_anim.raster.screen import MOST_KEPT, Screen
from mcmc_anim.scene.shapes import Dots, Group, Mask, Uncovered

CROWD = Dots.of(np.full((MOST_KEPT + 1, 2), 5), 2, pack(RED))


def showing_the_crowd():
    lasting = Canvas(20, 20, pack(WHITE))
    screen = Screen(lasting, Canvas(20, 20, pack(WHITE)))
    screen.show([Group([CROWD])])
    return lasting, screen


def test_a_pause_draws_nothing_again(monkeypatch):
    _, screen = showing_the_crowd()
    monkeypatch.delattr(Canvas, "draw")
    assert not len(screen.show([Group([CROWD])]))


def test_the_same_shapes_in_another_place_are_no_pause():
    _, screen = showing_the_crowd()
    screen.show([Group([CROWD], offset=(10, 0))])
    assert screen.pixels[5, [5, 15]].tolist() == pack([WHITE, RED]).tolist()


def test_new_ink_under_the_same_shapes_is_no_pause():
    lasting, screen = showing_the_crowd()
    lasting.draw([Dots.of(np.array([(15, 5)]), 2, pack(BLUE))])
    screen.show([Group([CROWD])])
    assert screen.pixels[5, [5, 15]].tolist() == pack([RED, BLUE]).tolist()


def test_a_mask_is_forgotten_once_another_has_taken_its_place():
    _, screen = showing_the_crowd()
    masks = [Mask([CROWD], CROWD.centres, 3) for _ in range(2)]
    first = weakref.ref(masks[0])
    while masks:
        screen.show([Uncovered(masks.pop(0), 1)])
    assert first() is None
