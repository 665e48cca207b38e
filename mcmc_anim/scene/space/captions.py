"""Captions as a block of centred lines: a title, and smaller, softer lines under it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...picture.text import at_size, font_file, lines_of
from ...picture.wrapping import wrapped

TITLE_SIZE = 0.094  # as a share of the room's mean side
TITLE_IN_WIDTH, TITLE_IN_HEIGHT = 0.068, 0.16  # the most, as shares of those sides
UNDER_A_NAME = 0.75  # of the title's size, where the logo has words of its own to lead
LATER_SIZE = 0.05  # of later captions, as a share of the room's mean side
SMALLER = 0.72  # the most that they are of the title's size
LEAST_SIZE = 12  # pixels, unless the words would not fit
TITLE_TINT, SOFTER_TINT = 232, 172  # of 256, from the paper to the text
LINE_HEIGHT = 1.25  # in font sizes
TITLE_GAP, LATER_GAP = 0.3, 0.12  # under the title and under each later caption, in title sizes
LOGO_GAP, MOST_LOGO_GAP = 0.09, 0.9  # as a share of the room's height, and in title sizes
MOST_WIDTH, MOST_HEIGHT = 0.94, 0.58  # shares of the room that the block may take
LONGEST_LINE = 30  # font sizes: about 65 letters
LEAST_WIDTH = 0.7  # the share of the room's width that a line may take, however small its letters
SHRINKING = 0.93  # at each try, until the block fits
MEASURING_SIZE = 100


class Line(NamedTuple):
    words: str
    top: float  # from the block's
    size: float
    tint: int
    font: str


class Block(NamedTuple):
    lines: list[Line]
    gap: float  # to keep from the logo
    height: float  # with the gap


def set_captions(captions: Sequence[str], font: str | None, room: Floats, named: bool) -> Block:
    """In proportion to the room, but no larger than fits."""
    words = "".join(captions)
    files = font_file(words, font, "Semibold"), font_file(words, font, "Regular")
    size = TITLE_SIZE * float(np.sqrt(room.prod()))
    if named:
        size *= UNDER_A_NAME
    size = max(min(size, TITLE_IN_WIDTH * room[0], TITLE_IN_HEIGHT * room[1]), LEAST_SIZE)
    later = min(SMALLER, max(LATER_SIZE * np.sqrt(room.prod()), LEAST_SIZE) / size)
    while True:
        block = _at_size(captions, files, size, later * size, room)
        if block.height <= MOST_HEIGHT * room[1] or size < 1:
            return block
        # Smaller words also take fewer lines, so the height falls with the square of the size.
        size *= min(SHRINKING, np.sqrt(MOST_HEIGHT * room[1] / block.height))


def _at_size(
    captions: Sequence[str], files: tuple[str, str], title: float, later: float, room: Floats
) -> Block:
    lines = []
    top = 0.0
    gap = 0.0
    for index, caption in enumerate(captions):
        top += gap * title
        if index == 0:
            size = title
            tint = TITLE_TINT
            file = files[0]
            gap = TITLE_GAP
        else:
            size = later
            tint = SOFTER_TINT
            file = files[1]
            gap = LATER_GAP
        font = at_size(file, MEASURING_SIZE)
        width = np.clip(LONGEST_LINE * size, LEAST_WIDTH * room[0], MOST_WIDTH * room[0])
        longest = MEASURING_SIZE * width / size
        # Fonts differ in the room that they keep above and below their letters.
        inset = (LINE_HEIGHT - sum(font.getmetrics()) / MEASURING_SIZE) / 2
        for given in lines_of(caption):
            for words in wrapped(given, font.getlength, longest):
                lines.append(Line(words, top + inset * size, size, tint, file))
                top += LINE_HEIGHT * size
    clearance = min(LOGO_GAP * room[1], MOST_LOGO_GAP * title)
    return Block(lines, clearance, top + clearance)
