"""The values that a design is made of, each in one spelling, and where they are used."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from forge_hooks.core.documents import check_version, load_object
from forge_hooks.core.errors import BadInput
from forge_hooks.gates.ui import colour
from forge_hooks.gates.ui.colour import Colour, same_hue
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import DARK, LIGHT, Declaration, StyleRule
from forge_hooks.gates.ui.values import colours, fonts, lengths, shadows, tokens

REFERENCE = ".forge/design.json"
VERSION = 1
# Each facet, and the type of its values in JSON. Lengths are in pixels.
FACETS: dict[str, Any] = {
    "palette": str,
    "darkPalette": str,
    "spacing": int | float,
    "fonts": str,
    "fontSizes": int | float,
    "fontWeights": int | float,
    "radii": int | float,
    "borders": int | float,
    "shadows": str,
}
PILL = 9999.0  # every radius that makes a pill or a circle
COLOURED = r"color|fill|stroke|(background|border|outline)(?!.*(radius|width|size|position)).*"
BORDER = r"border(-(top|right|bottom|left|block|inline)(-start|-end)?)?(-width)?"


class Fingerprint:
    """`fingerprint["radii"]` maps each radius to the declarations that use it."""

    def __init__(self) -> None:
        self._facets: dict[str, dict[Any, list[Declaration]]] = {facet: {} for facet in FACETS}

    def __getitem__(self, facet: str) -> dict[Any, list[Declaration]]:
        return self._facets[facet]

    @classmethod
    def of(cls, design: Design) -> Fingerprint:
        found = cls()
        for rule in design.rules():
            for use in rule.declarations if rule.is_on_screen else ():
                for facet, item in _in_each_scheme(design, rule, use):
                    found[facet].setdefault(item, []).append(use)
        return found

    @classmethod
    def parse(cls, content: bytes) -> Fingerprint:
        """The saved reference."""
        document = load_object(content, REFERENCE)
        found = cls()
        check_version(document.get("version"), VERSION, REFERENCE)
        for facet, kind in FACETS.items():
            items = document.get(facet, [])
            if not isinstance(items, list):
                raise BadInput(f"{REFERENCE}: {facet} must be a list")
            for item in items:
                value = _stored(facet, item) if isinstance(item, kind) else None
                if value is None:
                    raise BadInput(f"{REFERENCE}: {facet} cannot hold {item!r}")
                found[facet][value] = []
        return found

    def document(self) -> dict[str, object]:
        listed = {facet: [_plain(value) for value in sorted(self[facet])] for facet in FACETS}
        return {"version": VERSION, "spacingBase": spacing_base(self["spacing"]), **listed}

    def to_bytes(self) -> bytes:
        return json.dumps(self.document(), indent=2).encode() + b"\n"

    def listing(self) -> list[str]:
        """A line for each facet, for a person."""
        lines = []
        for facet in FACETS:
            separator = "; " if facet == "shadows" else ", "
            listed = separator.join(show(facet, value) for value in sorted(self[facet]))
            lines.append(f"{facet:12} {listed or 'none'}")
        return lines

    def without(self, other: Fingerprint) -> Fingerprint:
        rest = Fingerprint()
        for facet in FACETS:
            rest[facet].update(
                {v: uses for v, uses in self[facet].items() if v not in other[facet]}
            )
        return rest

    @property
    def size(self) -> int:
        return sum(map(len, self._facets.values()))

    @property
    def colours(self) -> dict[Colour, list[Declaration]]:
        both = (self["palette"], self["darkPalette"])
        return {c: [use for side in both for use in side.get(c, ())] for c in both[0] | both[1]}

    @property
    def accents(self) -> list[Colour]:
        return sorted(found for found in self.colours if not colour.is_neutral(found))

    @property
    def hues(self) -> list[Colour]:
        """One colour for each family of accents: the most used."""
        uses = self.colours
        leaders = list[Colour]()
        for accent in sorted(self.accents, key=lambda accent: -len(uses[accent])):
            if not any(same_hue(accent, leader) for leader in leaders):
                leaders.append(accent)
        return leaders


def spacing_base(sizes: Collection[float]) -> int:
    """The grid that fits the sizes best: 4, 5 or 8 pixels."""
    steps = [size for size in sizes if size > 4]
    fit = {base: sum(size % base == 0 for size in steps) for base in (4, 5, 8)}
    if fit[5] > fit[4] and fit[5] > 2:
        return 5
    return 8 if fit[8] == len(steps) > 2 else 4


def show(facet: str, value: Any) -> str:
    if facet == "fonts":
        name, _, kind = str(value).rpartition(", ")
        return f"{name} ({kind})" if name == "system-ui" and kind != "sans-serif" else name
    if facet == "fontWeights":
        return f"{value:g}"
    if isinstance(value, float):
        return "full" if value == PILL else f"{value:g}px"
    return str(value)


def _plain(value: Any) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    return str(value)


def _stored(facet: str, item: Any) -> object:
    if facet in ("palette", "darkPalette"):
        return colours.parse(item)
    if facet == "fonts":
        return item.lower() if ", " in item else fonts.family(item)
    return item if facet == "shadows" else float(item)


def _in_each_scheme(design: Design, rule: StyleRule, use: Declaration) -> Iterator[tuple[str, Any]]:
    """A colour is in the dark palette only where it differs from the light one."""

    def traits(scheme: str) -> frozenset[tuple[str, Any]]:
        return _traits(use.name, design.resolve(use.value, use.place.path, scheme, rule))

    light = traits(LIGHT) if rule.scheme == LIGHT else frozenset()
    yield from light
    if DARK in design.schemes:
        for facet, item in traits(DARK) - light:
            yield "darkPalette" if facet == "palette" else facet, item


@cache
def _traits(name: str, value: str) -> frozenset[tuple[str, Any]]:
    return frozenset((facet, item) for facet, item in _read(name, value) if item)


def _read(name: str, value: str) -> Iterator[tuple[str, Any]]:
    if name.startswith("--"):
        token = colours.parse(value)
        if token and token.alpha:
            yield "palette", token.opaque
    elif name == "font":
        for longhand in fonts.longhands(value).items():
            yield from _read(*longhand)
    elif name == "font-family":
        yield "fonts", fonts.family(value)
    elif name == "font-size":
        yield from (("fontSizes", size) for size in lengths.of(value))
    elif name == "font-weight":
        yield "fontWeights", fonts.weight(value)
    elif name == "box-shadow":
        yield "shadows", shadows.elevation(value)
    elif re.fullmatch(r"(margin|padding)(-.+)?|(grid-|row-|column-)?gap", name):
        yield from (("spacing", abs(size)) for size in lengths.of(value))
    elif re.fullmatch(r"border.*-radius", name):
        sizes = [PILL] if value in ("50%", "100%") else lengths.of(value)
        yield from (("radii", PILL if size >= 99 else max(size, 0)) for size in sizes)
    elif re.fullmatch(COLOURED, name):
        yield from (("palette", found.opaque) for found in colours.among(tokens.of(value)))
    if re.fullmatch(BORDER, name) and "transparent" not in value:
        yield from (("borders", size) for size in lengths.of(value))
