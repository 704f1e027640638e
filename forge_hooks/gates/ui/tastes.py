"""The visual directions: what each forbids, and what it needs."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from forge_hooks.gates.ui.fingerprint import PILL, Fingerprint
from forge_hooks.gates.ui.values import shadows

NOUNS = {
    "fonts": ("font family", "font families"),
    "radii": ("corner radius", "corner radii"),
    "shadows": ("shadow", "shadows"),
    "hues": ("accent hue", "accent hues"),
}


@dataclass(frozen=True)
class Ban:
    """Holds for every single value, so it applies to the smallest change."""

    facet: str
    covers: Callable[[Any], bool]
    instead: str


@dataclass(frozen=True)
class Need:
    """Holds for a page as a whole."""

    what: str
    is_met: Callable[[Fingerprint], bool]


@dataclass(frozen=True)
class Taste:
    name: str
    summary: str
    most: dict[str, int] = field(default_factory=dict)  # how many of each of `NOUNS`
    bans: tuple[Ban, ...] = ()
    needs: tuple[Need, ...] = ()
    least_from_stock: float = 0.35
    most_from_reference: float = 0.5


def _radius_up_to(most: int) -> Ban:
    return Ban("radii", lambda size: most < size < PILL, f"keep corners to {most}px or less")


def _border_up_to(most: int) -> Ban:
    return Ban("borders", lambda size: size > most, f"keep borders to {most}px or less")


def _reaches(facet: str, least: float, most: float = math.inf) -> Callable[[Fingerprint], bool]:
    return lambda design: any(least <= size <= most for size in design[facet])


def _is_serif(font: str) -> bool:
    return font.endswith(", serif")


def _is_blunt(design: Fingerprint) -> bool:
    fonts = design["fonts"]
    is_heavy = _reaches("fontWeights", 800)(design)
    return is_heavy or any(f.endswith("monospace") for f in fonts) or not any(map(_is_serif, fonts))


SOFT_SHADOWS = Ban("shadows", lambda s: not shadows.blur(s), "use only soft, blurred shadows")
SANS_ONLY = Ban("fonts", _is_serif, "set text in a sans-serif")

NO_TASTE = Taste("", "", {"fonts": 3, "radii": 6, "shadows": 5})
TASTES = {
    taste.name: taste
    for taste in (
        Taste(
            "brutalist",
            "raw structure: square corners, heavy borders, flat colour",
            {"fonts": 2, "shadows": 2, "hues": 2},
            (
                Ban("radii", bool, "keep every corner square"),
                Ban("shadows", lambda s: shadows.blur(s) > 0, "use only hard, unblurred shadows"),
            ),
            (
                Need("a border of 2px or more", _reaches("borders", 2)),
                Need("blunt type: a monospace, a weight of 800 or more, or no serif", _is_blunt),
            ),
            least_from_stock=0.5,
        ),
        Taste(
            "corporate",
            "calm and orderly: one sans-serif, small radii, soft depth, a brand colour",
            {"fonts": 1, "radii": 3, "shadows": 3, "hues": 4},
            (_radius_up_to(12), _border_up_to(4), SOFT_SHADOWS, SANS_ONLY),
            (
                Need("gently rounded corners, from 2px to 12px", _reaches("radii", 2, 12)),
                Need("a brand colour", lambda design: bool(design.accents)),
                Need(
                    "a soft shadow or a status colour, to set things apart",
                    lambda design: bool(design["shadows"]) or len(design.hues) > 1,
                ),
            ),
            least_from_stock=0.2,
            most_from_reference=0.4,
        ),
        Taste(
            "editorial",
            "a printed page: serif type, strong headlines, fine rules, little colour",
            {"fonts": 2, "radii": 1, "shadows": 1, "hues": 2},
            (_radius_up_to(4), _border_up_to(4), SOFT_SHADOWS),
            (
                Need("a serif typeface", lambda design: any(map(_is_serif, design["fonts"]))),
                Need("headlines of 32px or more", _reaches("fontSizes", 32)),
            ),
            least_from_stock=0.4,
        ),
        Taste(
            "minimalist",
            "space and type alone: one font, one accent, no shadows",
            {"fonts": 1, "radii": 1, "hues": 1},
            (
                _radius_up_to(8),
                _border_up_to(1),
                Ban("shadows", bool, "set things apart with space, not shadows"),
                Ban("fontWeights", lambda weight: weight > 700, "keep weights to 700 or less"),
                SANS_ONLY,
            ),
            (Need("generous space, of 48px or more", _reaches("spacing", 48)),),
            most_from_reference=0.4,
        ),
        Taste(
            "playful",
            "bright and bouncy: round shapes, several bold hues, heavy type",
            {"fonts": 2, "radii": 4, "shadows": 3, "hues": 6},
            (Ban("radii", lambda size: size < 8, "round corners by 8px or more"),),
            (
                Need("round shapes, with a radius of 16px or more", _reaches("radii", 16)),
                Need("three accent hues or more", lambda design: len(design.hues) >= 3),
            ),
            least_from_stock=0.3,
        ),
    )
}


def count(number: int, key: str) -> str:
    one, several = NOUNS[key]
    return f"{number} {one if number == 1 else several}"
