"""The pairs of colours in markup: each text, with the styles of the elements around it."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.gates.ui.cascade import BACKGROUND, Cascade
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import COMPUTED, DARK, Element, StyleRule, StyleSource
from forge_hooks.gates.ui.read import tailwind
from forge_hooks.gates.ui.rules.contrast.pair import BODY_SIZE, Pair, Sureness
from forge_hooks.gates.ui.values import colours

HAS_OWN_COLOURS = ("a", "button", "input", "select", "textarea", "option", "mark", "dialog")
NEVER_SHOWN = ("head", "svg", "template", "noscript")
HEADINGS = {"h1": 32.0, "h2": 24.0, "h3": 18.72}  # a browser's sizes
EFFECTS = ("opacity", "clip-path", "background-clip", "background-image", "text-shadow")


def pairs(design: Design, source: StyleSource, scheme: str, page: StyleRule) -> Iterator[Pair]:
    cascade = Cascade(design, source)
    for element in source.elements:
        shows_text = element.has_text or element.tag == "input"
        if not shows_text or any(map(_is_exempt, element.lineage())):
            continue
        hovers = any(rule.selectors == ("&:hover",) for rule in element.rules)
        for state in ("", ":hover") if hovers else ("",):
            pair = _pair(cascade, list(element.lineage()), scheme, state, page)
            if pair:
                yield pair


def _pair(
    cascade: Cascade, lineage: list[Element], scheme: str, state: str, page: StyleRule
) -> Pair | None:
    element, *around = lineage
    styles = [cascade.style(element, scheme, state), *(cascade.style(e, scheme) for e in around)]
    sureness = _sureness(cascade, lineage, styles, scheme)
    if sureness is None:
        return None
    # Whether `dark:` or `hover:` wins depends on Tailwind's setup.
    if scheme == DARK and (state or not _is_dark_aware(lineage)):
        sureness = min(sureness, Sureness.LIKELY)
    pair = Pair(f"{element}{state}", [*styles, page], scheme, sureness, element=element.place)
    if cascade.sees_everything or all(map(cascade.is_certain, lineage)):
        pair.size = BODY_SIZE
        heading = next((e for e in lineage if e.tag in HEADINGS), None)
        if heading:
            pair.size = HEADINGS[heading.tag]
            if not any(map(tailwind.is_utility, heading.classes)):  # Tailwind's are not bold
                pair.weight = 700
    return pair


def _sureness(
    cascade: Cascade, lineage: list[Element], styles: list[StyleRule], scheme: str
) -> Sureness | None:
    """Walk outwards to a text colour and an opaque background. None where none can be known."""
    has_foreground = False
    has_background = False
    sureness = Sureness.CERTAIN
    for element, style in zip(lineage, styles, strict=True):
        has_foreground = has_foreground or bool(style.last("color"))
        has_background = has_background or _is_opaque(cascade, styles, style, scheme)
        if style.last(*EFFECTS):
            sureness = min(sureness, Sureness.LIKELY)
        if has_foreground and has_background:
            return sureness
        position = style.last("position")
        is_out_of_flow = position and position.value != "relative"
        if is_out_of_flow or (element.tag in HAS_OWN_COLOURS and not has_foreground):
            return None
        if not cascade.is_certain(element) or element in cascade.over_backdrops:
            sureness = Sureness.GUESS
    if cascade.sees_everything:
        return sureness
    return Sureness.GUESS if has_foreground else None


def _is_opaque(cascade: Cascade, styles: list[StyleRule], style: StyleRule, scheme: str) -> bool:
    background = style.last(*BACKGROUND)
    if not background:
        return False
    value = cascade.design.resolve(background.value, cascade.source.path, scheme, *styles)
    return colours.flatten([value]) is not None


def _is_exempt(element: Element) -> bool:
    attributes = element.attributes
    return (
        element.tag in NEVER_SHOWN
        or "sr-only" in element.classes
        or attributes.get("disabled", COMPUTED) != COMPUTED
        or "true" in (attributes.get("aria-hidden"), attributes.get("aria-disabled"))
        or attributes.get("type") in ("checkbox", "radio", "range", "hidden", "color")
    )


def _is_dark_aware(lineage: list[Element]) -> bool:
    return any(rule.scheme == DARK for element in lineage for rule in element.rules)
