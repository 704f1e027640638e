"""Stylesheets, through tinycss2. Sass and Less are read for their literal values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

import tinycss2  # type: ignore[import-untyped]

from forge_hooks.core.documents import Malformed
from forge_hooks.core.paths import suffix
from forge_hooks.gates.ui import selectors
from forge_hooks.gates.ui.model import (
    COMPUTED,
    DARK,
    MIXIN,
    Declaration,
    Place,
    StyleRule,
    StyleSource,
)
from forge_hooks.gates.ui.read import tailwind, templates
from forge_hooks.gates.ui.values import tokens
from forge_hooks.gates.ui.values.tokens import Token

END = "forge-end"
LINE_COMMENT = r"(?<![^\s;{}])//.*"
INTERPOLATION = r"[#@]\{[^{}\n]*\}"
# Nested lists multiply, and each `&` repeats its parent.
MOST_SELECTORS = 200
LONGEST_SELECTOR = 1000
THEME = (
    r"""\[[\w-]*(?:theme|mode|scheme)[~*]?=["']?{0}["']?\]"""
    r"|\.(?:theme-|is-)?{0}(?:-theme|-mode)?(?![\w\\-])"
)
NOT_STYLES = ("font-face", "property", "page", "counter-style", "function", "mixin")


def read(source: StyleSource, text: str) -> None:
    is_plain = suffix(source.path) == ".css"
    masked = templates.without_tags(text) if is_plain else text
    if masked != text:  # a template that writes CSS: `color: {{ brand }}`
        text = masked
        is_plain = False
    read_block(source, text, is_plain=is_plain, first_line=1)


def read_block(source: StyleSource, text: str, *, is_plain: bool, first_line: int) -> None:
    """Add a block's rules to `source`. A syntax error is raised only for plain CSS."""
    if not is_plain:
        text = re.sub(LINE_COMMENT, "", re.sub(INTERPOLATION, COMPUTED, text))
    # The parser silently closes `a { color: red` at the end. Our marker is then swallowed by it.
    *nodes, end = tinycss2.parse_component_value_list(f"{text}\n{END}")
    reader = _CssReader(source, first_line)
    if is_plain and (end.type != "ident" or end.value != END):
        raise reader.fault(end, "a bracket or a comment that opens here is never closed")
    if end.type != "ident":
        nodes.append(end)
    if is_plain:
        top = tinycss2.parse_stylesheet(nodes, skip_comments=True, skip_whitespace=True)
        reader.check(top)
    else:
        top = _statements(nodes)
    reader.block(top, StyleRule(()))


def inline(style: str, place: Place) -> StyleRule:
    """A `style` attribute."""
    nodes = [node for node in tinycss2.parse_blocks_contents(style) if node.type == "declaration"]
    return StyleRule(("&",), declarations=[_declaration(node, place) for node in nodes])


class _CssReader:
    def __init__(self, source: StyleSource, first_line: int) -> None:
        self.source = source
        self.first_line = first_line

    def place(self, node: Token) -> Place:
        return Place(self.source.path, self.first_line + node.source_line - 1)

    def fault(self, node: Token, cause: str) -> Malformed:
        return Malformed(*self.place(node), f"not valid CSS: {cause}")

    def check(self, rules: Sequence[Token]) -> None:
        for node in rules:
            if node.type == "error":
                raise self.fault(node, "expected a rule with its declarations in braces")
            for token in node.prelude:
                if token.type == "error":
                    raise self.fault(token, token.message)

    def block(self, nodes: Sequence[Token], rule: StyleRule) -> None:
        if rule.selectors:
            self.source.rules.append(rule)
        for node in nodes:
            if node.type == "declaration":
                rule.declarations.append(_declaration(node, self.place(node)))
            elif node.type == "qualified-rule":
                for nested in _nested(node.prelude, rule):
                    self.block(_statements(node.content), nested)
            elif node.type == "at-rule":
                self.at_rule(node, rule)

    def at_rule(self, node: Token, rule: StyleRule) -> None:
        keyword = node.lower_at_keyword
        prelude = tokens.text(node.prelude)
        if keyword == "tailwind" or (keyword == "import" and "tailwindcss" in prelude):
            is_old = keyword == "tailwind" or "tailwindcss/base" in prelude
            self.source.tailwind = 3 if is_old else 4
        elif keyword == "apply":
            words = tinycss2.serialize(node.prelude).replace("/**/", "")
            applied = tailwind.rules(words, self.place(node), rule)
            rule.declarations += applied[0].declarations
            self.source.rules += applied[1:]
        elif keyword in ("include", "extend") and node.content is None:
            rule.declarations.append(Declaration(MIXIN, prelude, self.place(node)))
        elif keyword == "theme" and node.content:
            self.block(_statements(node.content), StyleRule((":root",), conditions=("@theme",)))
        elif keyword == "utility" and node.content:
            self.block(_statements(node.content), StyleRule((f".{prelude}",)))
        elif node.content and keyword not in NOT_STYLES:
            inner = replace(rule, declarations=[])
            condition = f"@{keyword} {prelude}"
            if re.search(r"(?i)prefers-color-scheme\s*:\s*dark|^@variant dark", condition):
                inner.scheme = DARK
            elif keyword != "layer" and "prefers-color-scheme" not in condition:
                inner.conditions += (condition,)
            self.block(_statements(node.content), inner)


def _statements(nodes: Sequence[Token]) -> list[Token]:
    return list(tinycss2.parse_blocks_contents(nodes, skip_comments=True, skip_whitespace=True))


def _declaration(node: Token, place: Place) -> Declaration:
    name = node.name if node.name.startswith("--") else node.lower_name
    return Declaration(name, tokens.text(node.value), place, node.important)


def _nested(prelude: Sequence[Token], outer: StyleRule) -> Iterator[StyleRule]:
    """One rule for each scheme that the selectors speak of."""
    own = [tokens.text(part).replace("/**/", "") for part in tokens.by_comma(prelude)]
    if outer.selectors:
        own = [
            inner.replace("&", parent) if "&" in inner else f"{parent} {inner}"
            for parent, inner in islice(product(outer.selectors, own), MOST_SELECTORS)
        ]
    by_scheme: dict[str, list[str]] = {}
    for selector in own:
        if len(selector) > LONGEST_SELECTOR:
            continue
        scheme = outer.scheme
        if "dark" in selector or "light" in selector:
            if re.search(THEME.format("dark"), selectors.without_negations(selector)):
                scheme = DARK
            selector = _without_theme(selector)
        by_scheme.setdefault(scheme, []).append(selector)
    for scheme, chosen in by_scheme.items():
        yield StyleRule(tuple(chosen), scheme, outer.conditions)


def _without_theme(selector: str) -> str:
    """`html.dark .card` is `.card` in the dark scheme. `.card.dark` is a card of its own."""
    theme = THEME.format("(?:dark|light)")
    lead = rf"^(?:html|:root|body)?(?:{theme}|:not\((?:{theme})\))+(?=\s|$)"
    return re.sub(lead, "", selector).strip() or ":root"
