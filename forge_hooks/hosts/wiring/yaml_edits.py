"""Adding and dropping one key of a YAML mapping. Every other byte stays.

An alias or a merge key can give an edit another meaning, so the caller checks the result.
"""

from __future__ import annotations

import json
import textwrap
from collections.abc import Mapping, Sequence

import yaml
from yaml import MappingNode, Node, ScalarNode

Pair = tuple[Node, Node]


def compose(text: str) -> Node | None:
    """The document's nodes, which know their places in the text."""
    # This parser refuses a tab between tokens, as in 'run:\tmake'. YAML allows one.
    top: Node | None = yaml.compose(text.replace("\t", " "))
    return top


def add(text: str, keys: Sequence[str], value: Mapping[str, object]) -> str:
    """The text with `value` under these nested keys. Absent parents are made."""
    if text and not text.endswith("\n"):
        return add(text + "\n", keys, value).removesuffix("\n")
    top = compose(text)
    found = _along(top, keys)
    for key in reversed(keys[len(found) :]):
        value = {key: value}
    holder = found[-1][1] if found else top
    if isinstance(holder, MappingNode) and _is_inline(holder):
        start = text.index("{", holder.start_mark.index) + 1
        member = json.dumps(value)[1:-1] + (", " if holder.value else "")
        return text[:start] + member + text[start:]
    lines = yaml.safe_dump(value, width=1000)
    if not found:
        return text + lines
    parent = found[-1][0]
    column = parent.start_mark.column + 2
    if isinstance(holder, MappingNode):
        column = holder.value[0][0].start_mark.column
    start = _line_end(text, parent.end_mark.index)
    return text[:start] + textwrap.indent(lines, " " * column) + text[start:]


def drop(text: str, keys: Sequence[str]) -> str:
    """The text without the last of these nested keys, nor any parent that this leaves empty."""
    if text and not text.endswith("\n"):
        return drop(text + "\n", keys).removesuffix("\n")
    top = compose(text)
    found = _along(top, keys)
    if top is None or len(found) < len(keys):
        return text
    holders = [top, *(value for _, value in found[:-1])]
    while len(found) > 1 and len(holders[-1].value) == 1:
        found.pop()
        holders.pop()
    key, value = found[-1]
    start = key.start_mark.index
    if _is_inline(holders[-1]):
        return text[:start] + text[value.end_mark.index :].removeprefix(", ")
    return text[: start - key.start_mark.column] + text[_line_end(text, _end(value) - 1) :]


def _along(node: Node | None, keys: Sequence[str]) -> list[Pair]:
    """The pairs of as many of these nested keys as exist."""
    found = []
    for key in keys:
        pairs = node.value if isinstance(node, MappingNode) else []
        pair = next((pair for pair in pairs if pair[0].value == key), None)
        if pair is None:
            break
        found.append(pair)
        node = pair[1]
    return found


def _end(node: Node) -> int:
    """Where the node's own text ends. A block's end mark lies past the comments that follow it."""
    if isinstance(node, ScalarNode) or _is_inline(node):
        return node.end_mark.index
    return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])


def _is_inline(node: Node) -> bool:
    return bool(getattr(node, "flow_style", False))


def _line_end(text: str, position: int) -> int:
    return text.index("\n", position) + 1
