"""The elements of JSX, with their `style` objects and their class lists."""

from __future__ import annotations

import re
from bisect import bisect_left

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.gates.ui.model import COMPUTED, Declaration, Element, StyleRule, StyleSource
from forge_hooks.gates.ui.read import script, tailwind
from forge_hooks.gates.ui.read.script import literal, place_of
from forge_hooks.languages.treesitter.nodes import descendants, field, field_text, first, parts

CLASS_JOINERS = ("cn", "clsx", "cx", "classNames", "classnames", "twMerge", "twJoin", "cva", "tv")
CLUE = rf"<|\b(?:{'|'.join(CLASS_JOINERS)})\b"
RENAMED = {"classname": "class", "htmlfor": "for"}
UNITLESS = ("font-weight", "opacity", "line-height")


def read(source: StyleSource, text: str) -> None:
    # Most of a script is logic, and a text search tells which nodes need no visit.
    clues = [found.start() for found in re.finditer(CLUE.encode(), text.encode())]
    pending: list[tuple[Node, Element | None]] = [(script.parse(source, text), None)]
    while pending:
        node, parent = pending.pop()
        if bisect_left(clues, node.start_byte) == bisect_left(clues, node.end_byte):
            continue
        if node.type in ("jsx_element", "jsx_self_closing_element"):
            parent = _element(source, node, parent) or parent
        elif node.type == "jsx_attribute" and _name(node) == "class":
            continue
        elif _is_class_joiner(node):
            _add_variants(source, node)
            continue
        pending += [(child, parent) for child in reversed(node.named_children)]


def _element(source: StyleSource, node: Node, parent: Element | None) -> Element | None:
    """Add an element to `source`, and return it. None for a fragment, `<>`."""
    opening = field(node, "open_tag") or node
    tag = field_text(opening, "name")
    if not tag:
        return None
    element = Element(tag, {}, place_of(source, node), parent)
    source.elements.append(element)
    given: dict[str, Node] = {}
    for attribute in opening.children_by_field_name("attribute"):
        if attribute.type != "jsx_attribute":  # a spread
            element.attributes[COMPUTED] = ""
            continue
        name = _name(attribute)
        value = _value(attribute)
        element.attributes[name] = literal(value) if value else ""
        if value:
            given[name] = value
    classes = given.get("class")
    if classes:
        _add_classes(source, element, classes)
    style = given.get("style")
    if style and style.type == "object":
        _add_style(source, element, style)
    if opening is not node:
        element.has_text = any(map(_is_text, parts(node)))
    return element


def _name(attribute: Node) -> str:
    name = text_of(first(attribute)).lower()
    return RENAMED.get(name, name)


def _value(attribute: Node) -> Node | None:
    value = next(iter(parts(attribute)[1:]), None)
    return first(value) if value and value.type == "jsx_expression" else value


def _is_text(child: Node) -> bool:
    if child.type == "jsx_expression":
        return first(child) is not None
    is_written = child.type in ("jsx_text", "html_character_reference", "ERROR")
    return is_written and bool(text_of(child).strip())


def _is_class_joiner(node: Node) -> bool:
    callee = field(node, "function") if node.type == "call_expression" else None
    if not callee:
        return False
    return callee.type == "identifier" and text_of(callee) in CLASS_JOINERS


def _add_classes(source: StyleSource, element: Element, value: Node) -> None:
    lists = parts(field(value, "arguments")) if _is_class_joiner(value) else [value]
    element.attributes["class"] = " ".join(map(literal, lists))
    for classes in lists:
        element.rules += tailwind.rules(literal(classes), place_of(source, classes))
        for inner in parts(classes):
            _add_variants(source, inner)


def _add_variants(source: StyleSource, root: Node) -> None:
    for node in descendants(root):
        if node.type in ("string", "template_string"):
            source.variants += tailwind.rules(literal(node), place_of(source, node))


def _add_style(source: StyleSource, element: Element, style: Node) -> None:
    rule = StyleRule(("&",))
    for key, value in script.properties(style):
        name = key if key.startswith("--") else re.sub(r"(?=[A-Z])", "-", key).lower()
        unit = "px" if value.type == "number" and name not in UNITLESS else ""
        rule.declarations.append(Declaration(name, literal(value) + unit, place_of(source, value)))
    element.rules.append(rule)
    is_known = all(child.type == "pair" for child in parts(style))
    element.attributes["style"] = "" if is_known else COMPUTED
