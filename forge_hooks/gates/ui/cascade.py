"""Which declarations hold for an element, as far as its source tells."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from forge_hooks.gates.ui import selectors
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import LIGHT, Declaration, Element, StyleRule, StyleSource
from forge_hooks.gates.ui.read import tailwind
from forge_hooks.gates.ui.values import fonts

BACKGROUND = ("background", "background-color", "background-image")
Ranked = tuple[tuple[int, ...], StyleRule]


def merged(rules: Iterable[StyleRule]) -> StyleRule:
    """Several rules as one, with `!important` declarations last."""
    declarations = [declaration for rule in rules for declaration in rule.declarations]
    return StyleRule(("&",), declarations=sorted(declarations, key=lambda d: d.important))


def font_part(style: StyleRule, name: str) -> Declaration | None:
    """`font-size` or `font-weight`, which the `font` shorthand sets too."""
    found = style.last(name, "font")
    if found and found.name == "font":
        return found._replace(value=fonts.longhands(found.value).get(name, ""))
    return found


class Cascade:
    """The styles of one file's elements, from its own rules and the stylesheets that it links."""

    def __init__(self, design: Design, source: StyleSource) -> None:
        self.design = design
        self.source = source
        self._reaching: dict[Element, tuple[list[Ranked], bool]] = {}
        self._styles: dict[tuple[Element, str, str], StyleRule] = {}
        linked = [design.by_path.get(path) for path in source.stylesheets()]
        self.sheets = [*filter(None, linked), source]
        is_page = any(element.tag == "body" for element in source.elements)
        self.sees_everything = is_page and all(linked) and not source.has_computed_head
        # An absolutely positioned child, such as a hero image, may cover its parent's background.
        self.over_backdrops = {e.parent for e in source.elements if "absolute" in e.classes}

    def style(self, element: Element, scheme: str, state: str = "") -> StyleRule:
        """The element's merged declarations. `state`, such as `:hover`, picks utility classes."""
        key = (element, scheme, state)
        if key not in self._styles:
            self._styles[key] = self._merge(*key)
        return self._styles[key]

    def _merge(self, element: Element, scheme: str, state: str) -> StyleRule:
        ranked = [(rank, rule.scheme != LIGHT, rule) for rank, rule in self._match(element)[0]]
        sheet = [rule for *_, rule in sorted(ranked, key=lambda entry: entry[:2])]
        own = [
            rule
            for selector in dict.fromkeys(("&", f"&{state}"))
            for rule in sorted(element.rules, key=lambda rule: rule.scheme != LIGHT)
            if rule.selectors == (selector,) and not rule.conditions
        ]
        return merged(rule for rule in sheet + own if rule.scheme in (LIGHT, scheme))

    def is_certain(self, element: Element) -> bool:
        """Whether nothing that we cannot see is likely to colour this element."""
        if element.is_component or element.has_unseen_styles or self._match(element)[1]:
            return False
        return self.sees_everything or all(
            f".{name}" in self._by_name or tailwind.is_utility(name) for name in element.classes
        )

    def _match(self, element: Element) -> tuple[list[Ranked], bool]:
        """The rules that match the element, and whether an undecidable one may colour it."""
        if element not in self._reaching:
            reaching = []
            in_doubt = False
            for name in (*element.names, "*"):
                for order, selector, rule in self._by_name.get(name, ()):
                    reach = selectors.reaches(selector, element)
                    if reach:
                        reaching.append(((*selectors.specificity(selector), order), rule))
                    elif reach is None and rule.last("color", *BACKGROUND):
                        in_doubt = True
            self._reaching[element] = reaching, in_doubt
        return self._reaching[element]

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[int, str, StyleRule]]]:
        index: dict[str, list[tuple[int, str, StyleRule]]] = {}
        for order, rule in enumerate(rule for sheet in self.sheets for rule in sheet.rules):
            for selector in () if rule.conditions else rule.selectors:
                if not (selectors.is_in_state(selector) or selectors.is_pseudo_element(selector)):
                    key = min(selectors.names(selector), default="*")
                    index.setdefault(key, []).append((order, selector, rule))
        return index
