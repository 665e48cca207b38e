"""The words and numbers along an axis, for films and reports alike."""

import math
import unicodedata
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple, Self

MOST_SHARED_DIGITS = 3  # that all of an axis's numbers may start with, before they get an offset
PLAIN_POWERS = range(-2, 5)  # of ten; numbers outside them get a factor
PLAIN_OFFSETS = range(-4, 13)  # likewise, for the offset itself
MOST_TICKS = 12
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Tick(NamedTuple):
    value: float  # as shown
    label: str


class Scale(NamedTuple):
    """An axis with short numbers: a true value is shown × 10^power + offset."""

    start: float  # as shown, as is the end
    end: float
    power: int
    offset: Decimal
    whole_numbers: bool = False  # whether ticks stand only at those

    @classmethod
    def of(cls, start: float, end: float) -> Self:
        ends = [Decimal(start), Decimal(end)]
        offset = Decimal(0)
        span_power = (ends[1] - ends[0]).adjusted()
        if max(map(abs, ends)).adjusted() - span_power > MOST_SHARED_DIGITS:
            # Rounded toward zero, so that the digits shown carry on from the offset's.
            place = Decimal(1).scaleb(span_power + 1)
            offset = max(ends, key=abs).quantize(place, ROUND_DOWN).normalize()
        ends = [each - offset for each in ends]
        power = max(map(abs, ends)).adjusted()
        if power in PLAIN_POWERS:
            power = 0
        return cls(float(ends[0].scaleb(-power)), float(ends[1].scaleb(-power)), power, offset)

    @property
    def note(self) -> str:
        """What follows the axis's name, such as " − 2459123.456 (×10⁻⁴)"."""
        note = ""
        if self.offset:
            size = abs(self.offset)
            power = self.offset.adjusted()
            number = f"{size:f}"
            if power not in PLAIN_OFFSETS:
                number = f"{size.scaleb(-power):f}{_times_ten_to(power)}"
            note += f" {'−' if self.offset > 0 else '+'} {number}"
        if self.power:
            note += f" ({_times_ten_to(self.power)})"
        return note

    def tick_choices(self) -> list[list[Tick]]:
        """Rows of round values, 1, 2 or 5 times a power of ten apart, from many down to two."""
        low, high = sorted((self.start, self.end))
        finest = math.floor(math.log10((high - low) / MOST_TICKS))
        if self.whole_numbers:
            finest = max(finest, -self.power)
        choices = []
        for power in range(finest, finest + 3):
            decimals = max(-power, 0)
            for step in (each * 10.0**power for each in (1, 2, 5)):
                multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
                if 2 <= len(multiples) <= MOST_TICKS:
                    values = [step * each for each in multiples]
                    choices.append(
                        [Tick(each, f"{each:.{decimals}f}".replace("-", "−")) for each in values]
                    )
        return choices


def _times_ten_to(power: int) -> str:
    return f"×10{str(power).translate(SUPERSCRIPTS)}"


def printable(name: str) -> str:
    """On one line, and with a question mark for each character that XML or a font cannot hold."""
    return "".join(
        "?" if unicodedata.category(each) in ("Cc", "Cs", "Cn") else each
        for each in " ".join(name.split())
    )


def counted(count: int, noun: str) -> str:
    """Such as "1 chain" or "2,000 chains"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def counted_divergences(count: int) -> str:
    return counted(count, "divergence")
