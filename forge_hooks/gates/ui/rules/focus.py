"""A focus outline that is taken away, with nothing in its place."""

from __future__ import annotations

import re
from itertools import islice

from forge_hooks.core.verdict import ERROR, WARNING, Finding, Severity
from forge_hooks.gates.ui import selectors
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import MIXIN, Declaration, Element, StyleRule

CONTROLS = {"a", "button", "select", "summary"}
TEXT_FIELDS = {"input", "textarea"}  # their caret still shows, if only just
OUTLINE = ("outline", "outline-style", "outline-width")
NOTHING = r"(none|0|0px|transparent)( (none|0|0px|transparent))*"
VISIBLE = rf"{MIXIN}|box-shadow|outline(?!-offset).*|border.*|background.*|text-decoration.*|color"
NOT_FOR_THE_KEYBOARD = r"^&|:not\(.*focus-visible|tabindex|::|:hover|:active|disabled"
ANSWERS_TO_FOCUS = r"focus-within|(has|group|peer)-\[?:?focus"
EVERY_ELEMENT = "*"
MOST_NEIGHBOURS = 300
FIX = "keep the outline, or draw another on :focus-visible"


def check(design: Design) -> list[Finding]:
    candidates = ((rule, _removal(rule)) for rule in design.rules())
    removals = [(rule, removal) for rule, removal in candidates if removal]
    if not removals:
        return []
    shown = _shown(design.known_rules)
    findings = [_of_rule(rule, removal, shown) for rule, removal in removals]
    findings += [_of_element(element, shown) for element in design.elements()]
    return [finding for finding in findings if finding]


def _removal(rule: StyleRule) -> Declaration | None:
    last = rule.last(*OUTLINE)
    return last if last and re.fullmatch(NOTHING, last.value.lower()) else None


def _shown(rules: list[StyleRule]) -> set[str]:
    """The tags, classes and ids for which some rule makes focus visible."""
    names: set[str] = set()
    for rule in filter(_is_visible, rules):
        for selector in rule.selectors:
            before, found, _ = selectors.without_negations(selector).partition(":focus")
            if found or ":focus" in selector.partition(":has(")[2]:
                names |= selectors.all_names(before) or {EVERY_ELEMENT}
    return names


def _is_visible(rule: StyleRule) -> bool:
    drawn = (d.value for d in rule.declarations if re.fullmatch(VISIBLE, d.name))
    return any(not re.fullmatch(NOTHING, value) for value in drawn)


def _is_replaced(names: set[str], shown: set[str]) -> bool:
    return EVERY_ELEMENT in shown or bool(names & shown)


def _of_rule(rule: StyleRule, removal: Declaration, shown: set[str]) -> Finding | None:
    for selector in rule.selectors:
        severity = _severity(selector)
        names = selectors.all_names(selector)
        if not severity or _is_replaced(names, shown):
            continue
        rest = "nothing replaces it"
        if shown and not names:
            severity = WARNING
            rest = "only some controls get another"
        message = f"{selector} removes the focus outline, and {rest}"
        return removal.place.finding("focus-removed", severity, message, FIX, selector)
    return None


def _severity(selector: str) -> Severity | None:
    """ERROR if a keyboard can surely focus what it styles, WARNING if it may, else None."""
    if re.search(NOT_FOR_THE_KEYBOARD, selector):
        return None
    names = selectors.names(selector)
    if not names or names & CONTROLS:
        return ERROR
    if names & TEXT_FIELDS or re.search(r"input|field|search", selector):
        return WARNING
    if ":focus" in selector:
        return ERROR
    return WARNING if re.search(r"btn|button|link", selector) else None


def _of_element(element: Element, shown: set[str]) -> Finding | None:
    removal = next(filter(None, map(_removal, element.rules)), None)
    if not removal or element.tag not in CONTROLS | TEXT_FIELDS or element.has_unseen_styles:
        return None
    if element.attributes.get("tabindex") == "-1" or _has_focus_classes(element):
        return None
    if _is_replaced(element.names, shown):
        return None
    message = f"{element} removes its focus outline, and nothing replaces it"
    severity = ERROR if element.tag in CONTROLS else WARNING
    fix = "add focus-visible:ring-2" if removal.value == "none" and element.classes else FIX
    return removal.place.finding("focus-removed", severity, message, fix, str(element))


def _has_focus_classes(element: Element) -> bool:
    """Whether a utility class, of its own or of an element near it, shows that it has focus."""
    own = (word for word in element.classes if "outline-" not in word or word[-1].isdigit())
    if any("focus" in word for word in own):
        return True
    near = [*element.lineage(), *islice((element.parent or element).subtree(), MOST_NEIGHBOURS)]
    return any(re.search(ANSWERS_TO_FOCUS, other.attributes.get("class", "")) for other in near)
