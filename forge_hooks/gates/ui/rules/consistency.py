"""Values that a design system would not have: off the scale, near duplicates, or too many."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.gates.ui import colour, distance, tastes
from forge_hooks.gates.ui.colour import Colour, same_hue
from forge_hooks.gates.ui.fingerprint import PILL, REFERENCE, Fingerprint, show, spacing_base
from forge_hooks.gates.ui.model import Declaration
from forge_hooks.gates.ui.rules.direction import NAMES
from forge_hooks.gates.ui.rules.subject import RuleInput, first_place
from forge_hooks.gates.ui.values import shadows

ESTABLISHED_USES = 3  # a size that is used in this many places is part of the scale
NUDGE = 4  # pixels; a space up to this size is an optical correction
LAYOUT = 40  # pixels; a larger space makes room for something of a certain size
# Closer colours are near duplicates. One with its own variable is more likely intended.
DUPLICATE_WITHIN = 1.0
NAMED_DUPLICATE_WITHIN = 0.4


def check(subject: RuleInput) -> Iterator[Finding]:
    yield from _spacing(subject)
    yield from _colours(subject)
    if subject.reference:
        yield from _off_reference(subject, subject.reference)
    for key, most in subject.taste.most.items():
        yield from _too_many(subject, key, most)


def _spacing(subject: RuleInput) -> Iterator[Finding]:
    scale = (subject.reference or subject.values)["spacing"]
    base = spacing_base(scale)
    for size, uses in subject.new["spacing"].items():
        is_half_step = size < 16 and size % 2 == 0
        is_on_scale = size % base == 0 or size % 4 == 0 or is_half_step
        is_established = subject.reference is None and len(uses) >= ESTABLISHED_USES
        if is_on_scale or is_established or not NUDGE < size <= LAYOUT:
            continue
        # `var(--gap)` was chosen on purpose, and `-13px` offsets some other size.
        strays = [use for use in uses if not _is_derived(use)]
        if strays:
            step = min(base, 5) if size < 16 else base
            message = f"{size:g}px of space is off the {base}px scale"
            fix = f"use {int(size / step + 0.5) * step}px"
            yield first_place(strays).finding("off-scale-spacing", WARNING, message, fix, f"{size}")


def _is_derived(use: Declaration) -> bool:
    return "(" in use.value or "-" in use.value


def _colours(subject: RuleInput) -> Iterator[Finding]:
    own = subject.values.colours
    new = subject.new.colours
    if not new:
        return
    saved = subject.reference.colours if subject.reference else {}
    project = subject.elsewhere.colours if subject.earlier is not None else {}
    uses = saved | project | own
    palette = sorted(uses)

    def precedence(found: Colour) -> tuple[object, ...]:
        is_settled = found not in new or found in project
        return is_settled, _token(uses[found]) is not None, len(uses[found]), found

    for found in sorted(new.keys() - project.keys()):
        written = [use for use in new[found] if "var(" not in use.value]
        within = NAMED_DUPLICATE_WITHIN if _token(new[found]) else DUPLICATE_WITHIN
        twin = max(colour.lookalikes(found, palette, within), key=precedence, default=found)
        if written and precedence(twin) > precedence(found):
            message = f"{found} cannot be told from {twin}"
            fix = f"use {_token(uses[twin]) or twin}"
            place = first_place(written)
            yield place.finding("near-duplicate-colour", WARNING, message, fix, str(found))
        elif saved and not distance.is_among(found, saved):
            nearest = min(saved, key=lambda other: colour.difference(found, other))
            yield _stray(f"the colour {found}", new[found], _token(uses[nearest]) or str(nearest))


def _token(uses: list[Declaration]) -> str | None:
    return next((f"var({use.name})" for use in uses if use.name.startswith("--")), None)


def _off_reference(subject: RuleInput, reference: Fingerprint) -> Iterator[Finding]:
    for facet in ("fonts", "fontSizes", "radii", "shadows"):
        for value, uses in subject.new[facet].items():
            instead = " or ".join(show(facet, other) for other in _nearest(value, reference[facet]))
            yield _stray(f"the {NAMES[facet]} {show(facet, value)}", uses, instead)


def _nearest(value: Any, saved: Iterable[Any]) -> list[Any]:
    if isinstance(value, float):
        return sorted(saved, key=lambda size: (abs(size - value), size))[:1]
    return sorted(saved)[:3]


def _stray(what: str, uses: list[Declaration], instead: str) -> Finding:
    fix = f"use {instead}" if instead else "leave it out"
    message = f"{what} is not in {REFERENCE}"
    return first_place(uses).finding("off-reference", WARNING, message, fix, what)


def _too_many(subject: RuleInput, key: str, most: int) -> Iterator[Finding]:
    kinds = _kinds(subject.values, key)
    new = _kinds(subject.new, key)
    if key == "hues":  # a new shade is no new hue
        old = subject.values.without(subject.new).accents
        new = {hue: uses for hue, uses in new.items() if not any(same_hue(hue, c) for c in old)}
    if len(kinds) <= most or not new:
        return
    rarest = min(new, key=lambda value: (len(new[value]), value))
    listed = "" if key == "shadows" else ": " + ", ".join(show(key, v) for v in sorted(kinds))
    limit = f"the {subject.taste.name} taste allows" if subject.taste.name else "the limit is"
    message = f"{tastes.count(len(kinds), key)}, and {limit} {most}{listed}"
    fix = f"start with {show(key, rarest)}, which is used least: put one of the others in its place"
    severity = ERROR if subject.taste.name else WARNING
    yield first_place(new[rarest]).finding(f"too-many-{key}", severity, message, fix, key)


def _kinds(design: Fingerprint, key: str) -> dict[Any, list[Declaration]]:
    if key == "hues":
        uses = design.colours
        return {hue: uses[hue] for hue in design.hues}
    if key == "fonts":
        return {font: design[key][font] for font in distance.text_fonts(design)}
    if key == "shadows":  # one shape in two colours, as for two schemes, is one level
        levels = {shadows.shape(shadow): shadow for shadow in sorted(design[key])}
        return {shadow: design[key][shadow] for shadow in levels.values()}
    return {size: uses for size, uses in design[key].items() if size != PILL}
