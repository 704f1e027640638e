"""WCAG 2's contrast between two colours, and the nearest colour that has enough."""

from __future__ import annotations

import math
from functools import cache

from forge_hooks.gates.ui.colour import BLACK, WHITE, Colour, difference, in_space, oklch

# The least ratio for each level, by the size of the text.
LEVELS = {"AA": {"normal": 4.5, "large": 3.0}, "AAA": {"normal": 7.0, "large": 4.5}}
# Pixels: 18 points, and 14.
LARGE = 24
LARGE_IN_BOLD = 18.66
HALVINGS = 11  # enough to tell each of a channel's 256 steps from the next


@cache
def luminance(colour: Colour) -> float:
    """With WCAG's own rounded weights, which its published ratios follow."""
    red, green, blue = (_linear(channel / 255) for channel in colour[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _linear(channel: float) -> float:
    return channel / 12.92 if channel <= 0.04045 else math.pow((channel + 0.055) / 1.055, 2.4)


def contrast(text: Colour, background: Colour) -> float:
    darker, lighter = sorted(map(luminance, (text.over(background), background)))
    return (lighter + 0.05) / (darker + 0.05)


def show_ratio(ratio: float) -> str:
    """Never rounded up, so that a ratio that fails does not read as one that passes."""
    return f"{math.floor(ratio * 100 + 1e-9) / 100:g}:1"


def required_ratio(size: float, weight: float) -> float:
    """Level AA for text of this many pixels."""
    is_large = size >= (LARGE_IN_BOLD if weight >= 700 else LARGE)
    return LEVELS["AA"]["large" if is_large else "normal"]


@cache
def nearest_passing(text: Colour, background: Colour, ratio: float) -> Colour | None:
    """The closest colour of the same hue that reaches `ratio`, if any does."""
    shown = text.over(background)
    lightness, chroma, hue = oklch(shown)

    def toward(end: Colour) -> Colour:
        best = end
        passing = float(end == WHITE)
        failing = lightness
        for _ in range(HALVINGS):
            middle = (passing + failing) / 2
            shade = in_space("oklch", [middle, chroma, hue]).fit("srgb", method="raytrace")
            candidate = Colour.of(shade)
            if contrast(candidate, background) >= ratio:
                best = candidate
                passing = middle
            else:
                failing = middle
        return best

    found = [toward(end) for end in (BLACK, WHITE) if contrast(end, background) >= ratio]
    return min(found, key=lambda other: difference(other, shown), default=None)


def too_faint(text: Colour, background: Colour, required: float) -> tuple[str, str]:
    """What is wrong with a pair, and the repair."""
    if text in (WHITE, BLACK):  # as on a button, whose label is not the fault
        fix = f"use {nearest_passing(background, text, required)} for the background"
    else:
        fix = f"use {nearest_passing(text, background, required)} for the text"
    ratio = show_ratio(contrast(text, background))
    return f"{text} on {background} is {ratio}, below {required:g}:1", fix
