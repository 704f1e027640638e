"""How far a design is from the project's reference, and from the looks that generators default to.

Each distance runs from 0, the same, to 1, nothing in common.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from forge_hooks.gates.ui import colour
from forge_hooks.gates.ui.colour import Colour, same_hue
from forge_hooks.gates.ui.fingerprint import PILL, Fingerprint

SAME_COLOUR = 2.0
COMPARED = ("spacing", "fonts", "fontSizes", "radii", "shadows")
DEFAULT_FONTS = ("system-ui", "inter", "segoe ui", "roboto", "arial", "poppins")


@dataclass(frozen=True)
class Look:
    name: str
    accents: str  # its best-known colours, in hex
    greys: str
    radii: tuple[int, ...]


LOOKS = (
    Look(
        "default Tailwind",
        "3b82f6 2563eb 1d4ed8 2b7fff 155dfc 1447e6 6366f1 4f46e5 4338ca 615fff 4f39f6 432dd7",
        "f9fafb f3f4f6 e5e7eb d1d5db 9ca3af 6b7280 4b5563 374151 1f2937 111827 64748b 0f172a",
        (6, 8, 12, 16),
    ),
    Look(
        "default Bootstrap",
        "0d6efd 007bff 0056b3 0b5ed7 198754 28a745 dc3545 ffc107 0dcaf0 17a2b8",
        "f8f9fa e9ecef dee2e6 ced4da adb5bd 6c757d 495057 343a40 212529",
        (4, 6, 8),
    ),
    Look(
        "a purple-gradient landing page",
        "667eea 764ba2 8b5cf6 7c3aed a855f7 9333ea 6366f1 8e51ff 7f22fe ad46ff 9810fa",
        "f9fafb f8f9fa 333333 666666 6b7280 1f2937 111827 0f172a",
        (8, 10, 12, 15, 16, 20, 24),
    ),
)


def from_stock(design: Fingerprint) -> tuple[float, str]:
    """The distance to the nearest stock look, and its name."""
    return min((_from_look(design, look), look.name) for look in LOOKS)


def _from_look(design: Fingerprint, look: Look) -> float:
    accents = _colours(look.accents)
    greys = _colours(look.greys)
    own_greys = design.colours.keys() - {*design.accents, colour.WHITE, colour.BLACK}
    likeness = (
        0.55 * _stock_share(design, accents),
        0.15 * min(1, sum(is_among(grey, greys) for grey in own_greys) / 3),
        0.10 * all(font.partition(",")[0] in DEFAULT_FONTS for font in text_fonts(design)),
        0.12 * _mean([size in look.radii for size in design["radii"] if size != PILL]),
        0.08 * bool(design["shadows"]),
    )
    return round(1 - sum(likeness), 2)


def _stock_share(design: Fingerprint, stock: list[Colour]) -> float:
    """From 0 to 1, how much of the design uses stock accents or their tints."""
    taken = [accent for accent in design.accents if is_among(accent, stock)]
    if not taken:
        return 0
    uses = design.colours
    used = [accent for accent in design.accents for _ in uses[accent]]
    exact = _mean([accent in taken for accent in used])
    with_tints = _mean([any(same_hue(accent, other) for other in taken) for accent in used])
    return min(1, with_tints / 0.6, exact / 0.15) * (1 if len(taken) > 1 else 0.75)


def from_reference(design: Fingerprint, reference: Fingerprint) -> float:
    """The share of the design's values that the reference lacks. A subset of it scores 0."""
    known = reference.colours
    unknown = [[not is_among(found, known) for found in design.colours]]
    unknown += [[value not in reference[facet] for value in design[facet]] for facet in COMPARED]
    return round(_mean([_mean(facet) for facet in unknown if facet]), 2)


def text_fonts(design: Fingerprint) -> list[str]:
    """The fonts other than monospace ones, which are for code."""
    return [font for font in design["fonts"] if not font.endswith("monospace")]


def is_among(found: Colour, known: Collection[Colour]) -> bool:
    return found in known or any(colour.lookalikes(found, sorted(known), SAME_COLOUR))


def _mean(numbers: Sequence[float]) -> float:
    return sum(numbers) / len(numbers) if numbers else 0.0


def _colours(row: str) -> list[Colour]:
    return [Colour(*bytes.fromhex(digits)) for digits in row.split()]
