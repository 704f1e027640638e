"""The pairs of colours that style rules give away without any markup."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.gates.ui import selectors
from forge_hooks.gates.ui.cascade import BACKGROUND, merged
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import DARK, LIGHT, Declaration, StyleRule, StyleSource
from forge_hooks.gates.ui.rules.contrast.pair import Pair, Sureness
from forge_hooks.gates.ui.values import colours

# Inactive controls and decoration are exempt. Most pseudo-elements are decoration.
EXEMPT = r"(?i)disabled|icon|svg|::?(?!placeholder|selection)(before|after|(?<=::)[\w-])"
# These are written for a background of their own: syntax themes, and inverted text.
NOT_FOR_THE_PAGE = r"token|hljs|highlight|invert|inverse|dark|light|white|black"
Conditions = tuple[str, ...]


def pairs(design: Design, source: StyleSource, scheme: str, page: StyleRule) -> Iterator[Pair]:
    sheet = _Sheet(design, source, scheme, page)
    for selector, rules in sheet.by_selector.items():
        if not re.search(EXEMPT, selectors.without_negations(selector)):
            for conditions in dict.fromkeys(rule.conditions for rule in rules):
                yield from _token_pairs(sheet.style(selector, conditions), selector, scheme)
                pair = sheet.pair(selector, conditions)
                if pair:
                    yield pair
    for rule in source.variants:
        if rule.selectors == ("&",) and rule.scheme == scheme:
            yield Pair("a class list", [rule], scheme, Sureness.LIKELY)


class _Sheet:
    """One file's rules for the screen, in one scheme."""

    def __init__(self, design: Design, source: StyleSource, scheme: str, page: StyleRule) -> None:
        self.design = design
        self.source = source
        self.scheme = scheme
        self.page = page
        self.by_selector: dict[str, list[StyleRule]] = {}
        self._styles: dict[tuple[str, Conditions], StyleRule] = {}
        for rule in sorted(source.rules, key=lambda rule: rule.scheme != LIGHT):
            if rule.scheme in (LIGHT, scheme) and rule.is_on_screen:
                for selector in rule.selectors:
                    self.by_selector.setdefault(selector, []).append(rule)

    def style(self, selector: str, conditions: Conditions) -> StyleRule:
        key = (selector, conditions)
        if key not in self._styles:
            rules = self.by_selector.get(selector, ())
            self._styles[key] = merged(r for r in rules if r.conditions in ((), conditions))
        return self._styles[key]

    def pair(self, selector: str, conditions: Conditions) -> Pair | None:
        style = self.style(selector, conditions)
        foreground = style.last("color")
        background = style.last(*BACKGROUND)
        if not (foreground or background):
            return None
        if foreground and background and self._is_opaque(background, style):
            has_dark_rule = any(rule.scheme == DARK for rule in self.by_selector[selector])
            is_meant = self.scheme == LIGHT or has_dark_rule
            sureness = Sureness.CERTAIN if is_meant else Sureness.LIKELY
            return Pair(selector, [style], self.scheme, sureness)
        around = [self.style(outer, conditions) for outer in selectors.surroundings(selector)]
        if selectors.is_in_state(selector) and (background or around[0].last(*BACKGROUND)):
            return Pair(selector, [merged([around[0], style])], self.scheme, Sureness.LIKELY)
        if not foreground or self.source.elements:  # then `elements` finds the real pairs
            return None
        has_background = any(outer.last(*BACKGROUND) for outer in around)
        if not has_background and re.search(NOT_FOR_THE_PAGE, selector):
            return None
        is_on_body = selector.isalnum() and self.style("body", conditions).last(*BACKGROUND)
        sureness = Sureness.LIKELY if has_background or is_on_body else Sureness.GUESS
        return Pair(selector, [style, *around, self.page], self.scheme, sureness)

    def _is_opaque(self, background: Declaration, style: StyleRule) -> bool:
        value = self.design.resolve(background.value, self.source.path, self.scheme, style)
        return colours.flatten([value]) is not None


def _token_pairs(style: StyleRule, selector: str, scheme: str) -> Iterator[Pair]:
    """Custom properties that are named as a pair, such as `--card` and `--card-foreground`."""
    tokens = {d.name: d for d in style.declarations if d.name.startswith("--")}
    for name, foreground in tokens.items():
        stem, _, role = name.rpartition("-")
        if role not in ("foreground", "fg", "color", "text") or re.search(EXEMPT, name):
            continue
        partners = [f"{stem}-bg", f"{stem}-background"]
        if role == "foreground":
            partners.append(stem)
        background = next(filter(None, map(tokens.get, partners)), None)
        if background:
            pair = StyleRule(
                (), declarations=[_as("color", foreground), _as("background", background)]
            )
            subject = name if selectors.is_root(selector) else f"{selector} {name}"
            yield Pair(subject, [pair, style], scheme, Sureness.LIKELY)


def _as(name: str, token: Declaration) -> Declaration:
    """Tailwind themes hold bare HSL channels, to add an alpha to."""
    is_bare = re.fullmatch(r"[\d.]+ [\d.]+% [\d.]+%", token.value)
    return token._replace(name=name, value=f"hsl({token.value})" if is_bare else token.value)
