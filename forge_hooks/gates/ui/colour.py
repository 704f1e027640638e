"""Colours as a screen shows them, and how alike two of them look."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from coloraide import Color

NEUTRAL_CHROMA = 0.05  # in OKLCH; tinted greys such as slate stay below it
STEPS_PER_DIFFERENCE = 16  # colours that are further apart in sRGB differ by more than 1
HUE_WIDTH = 30  # degrees


class Colour(NamedTuple):
    """sRGB in whole steps from 0 to 255, so that every spelling of a colour is one value."""

    red: int
    green: int
    blue: int
    alpha: float = 1.0

    @classmethod
    def from_srgb(cls, channels: Sequence[float], alpha: float) -> Colour:
        """From channels of 0 to 1. Browsers clip what the screen cannot show."""
        red, green, blue = (int(min(max(channel, 0), 1) * 255 + 0.5001) for channel in channels)
        return cls(red, green, blue, round(alpha, 2))

    @classmethod
    def of(cls, color: Color) -> Colour:
        return cls.from_srgb(color.convert("srgb").coords(nans=False), color.alpha(nans=False))

    @property
    def color(self) -> Color:
        return in_space("srgb", [channel / 255 for channel in self[:3]], self.alpha)

    @property
    def opaque(self) -> Colour:
        return self._replace(alpha=1.0)

    def over(self, backdrop: Colour) -> Colour:
        """What shows when this colour is painted on an opaque one."""
        pairs = zip(self[:3], backdrop[:3], strict=True)
        return Colour(*(round(a * self.alpha + b * (1 - self.alpha)) for a, b in pairs))

    def __str__(self) -> str:
        channels = self[:3] if self.alpha == 1 else (*self[:3], round(self.alpha * 255))
        return "#" + bytes(channels).hex()


WHITE = Colour(255, 255, 255)
BLACK = Colour(0, 0, 0)


def in_space(space: str, coordinates: Sequence[float], alpha: float = 1.0) -> Color:
    """A colour to calculate with. coloraide takes 45 ms to load, and most changes never need it."""
    from coloraide import Color

    return Color(space, coordinates, alpha)


@cache
def oklch(colour: Colour) -> tuple[float, float, float]:
    lightness, chroma, hue = colour.color.convert("oklch").coords(nans=False)
    return lightness, chroma, hue


def is_neutral(colour: Colour) -> bool:
    return oklch(colour)[1] < NEUTRAL_CHROMA


def same_hue(one: Colour, other: Colour) -> bool:
    gap = abs(oklch(one)[2] - oklch(other)[2])
    return min(gap, 360 - gap) <= HUE_WIDTH


def difference(one: Colour, other: Colour) -> float:
    """CIEDE2000: below 1, the eye cannot tell two colours apart."""
    return _in_lab(one).delta_e(_in_lab(other), method="2000")


def lookalikes(colour: Colour, palette: Sequence[Colour], within: float) -> Iterator[Colour]:
    """The others of a sorted palette that differ by less than `within`."""
    reach = within * STEPS_PER_DIFFERENCE
    first, last = (bisect(palette, (colour.red + step,)) for step in (-reach, reach))
    for other in palette[first:last]:
        is_near = other != colour and math.dist(colour[:3], other[:3]) < reach
        if is_near and difference(colour, other) < within:
            yield other


@cache
def _in_lab(colour: Colour) -> Color:
    return colour.color.convert("lab-d65")
