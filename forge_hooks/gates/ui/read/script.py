"""What the readers of JSX and of Tailwind's config share. A script is parsed, and never run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from forge_hooks.core import grammars
from forge_hooks.core.documents import Malformed
from forge_hooks.core.grammars import text_of
from forge_hooks.gates.ui.model import COMPUTED, Place, StyleSource
from forge_hooks.languages.treesitter.nodes import field, field_text, kind, line_of, parts


def parse(source: StyleSource, text: str) -> Node:
    root = grammars.parse("tsx", text.encode())  # the JavaScript grammar trips on JSX's `class=`
    broken = _first_fault(root)
    if broken:
        raise Malformed(*place_of(source, broken), "not valid JavaScript or TypeScript")
    return root


def _first_fault(node: Node) -> Node | None:
    """The first syntax error. A bare `&` in JSX text is none, though the grammar rejects it."""
    if node.is_error and kind(node.parent) in ("jsx_element", "string"):
        return None
    if node.is_error or node.is_missing:
        return node
    faults = (_first_fault(child) for child in node.children if child.has_error)
    return next(filter(None, faults), None)


def place_of(source: StyleSource, node: Node) -> Place:
    return Place(source.path, line_of(node))


def literal(node: Node) -> str:
    """The value of a string, a number or a boolean. Whatever has to be run is `COMPUTED`."""
    if node.type == "string":
        return text_of(node)[1:-1]
    if node.type == "template_string":
        return "".join(text_of(p) if p.type == "string_fragment" else COMPUTED for p in parts(node))
    is_plain = node.type in ("number", "unary_expression", "true", "false")
    if is_plain and re.fullmatch(r"-?[\d.]+|true|false", text_of(node)):
        return text_of(node)
    return COMPUTED


def properties(node: Node) -> Iterator[tuple[str, Node]]:
    """The keys of an object, with their values."""
    for pair in parts(node, "pair"):
        value = field(pair, "value")
        if value:
            yield field_text(pair, "key").strip("'\""), value
