"""The little that a picture's targets depend on, of how its film will look."""

from typing import NamedTuple, Self

from ..options.kinds import RGB
from ..options.stages import LookOptions


class Showing(NamedTuple):
    """Looks that give equal values can be drawn from one run, as a light and a dark theme can."""

    fills: bool = False  # whether solid parts in the paper's colour get samples
    keeps_tiles: bool = False  # whether the coloured paper of a square picture is such a part
    in_channels: bool = False  # whether each colour channel is a target
    mixed_on: RGB | None = None  # the page on which the channels must add up to the picture

    @classmethod
    def of(cls, look: LookOptions) -> Self:
        if look.color == "channels":
            return cls(in_channels=True, mixed_on=look.page)
        if look.color != "logo":  # in other colours, white letters on a tile show only as gaps
            return cls()
        if isinstance(look.background, tuple):
            return cls(fills=True)
        if look.theme:
            return cls(fills=True, keeps_tiles=True)
        return cls(fills=look.transparent)
