"""The settings of Jest, Vitest and Mocha, and the tool that a script calls. Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename

from forge_hooks.core import grammars
from forge_hooks.core.documents import load_object, load_yaml
from forge_hooks.core.grammars import text_of
from forge_hooks.core.text import decode
from forge_hooks.languages.treesitter.nodes import field_text, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

Values = Iterator[tuple[str, object]]  # each setting's key and value

# The objects that hold a runner's own settings. Others, such as `coverage`, reuse the same keys.
SECTIONS = ("test", "projects", "workspace")
CONFIGURED_IN_PACKAGE = ("jest", "mocha", "ava")
TOOL = r"(?:^|[\s/])_?(jest|vitest|mocha|bun(?= test\b))(?:\.m?js)?(?:\s|$)"


def tool_of(script: str) -> str:
    """The tool that would receive arguments added to the script, if it is one that we know."""
    last = re.split(r"&&|\|\||[;|]", script)[-1]
    if "react-scripts test" in last:
        return "jest"
    found = re.search(TOOL, last)
    return found[1] if found else ""


def values_in(path: str, content: bytes) -> Values:
    """The settings that a file writes out. A damaged one raises `BadInput`."""
    name = basename(path)
    if name == "package.json":
        package = load_object(content, path)
        return _items([package.get(tool) for tool in CONFIGURED_IN_PACKAGE])
    if name.endswith((".json", ".jsonc")):
        return _items(load_object(content, path, comments=True))
    if name.endswith((".yml", ".yaml")):
        return _items(load_yaml(content, path))
    tree = grammars.parse("typescript", decode(content).encode())
    return _pairs(tree, wanted=not name.startswith("vite"))


def _items(settings: object) -> Values:
    for table in settings if isinstance(settings, list) else [settings]:
        for key, value in table.items() if isinstance(table, dict) else ():
            yield from _items(value) if key in SECTIONS else [(key, value)]


def _pairs(node: Node, *, wanted: bool) -> Values:
    """The settings that are written out in a script. It is read, and never run."""
    for child in node.named_children:
        if child.type != "pair":
            yield from _pairs(child, wanted=wanted)
        elif (key := field_text(child, "key").strip("'\"")) in SECTIONS:
            yield from _pairs(child, wanted=True)
        elif wanted:
            yield key, _value(child.named_children[-1])


def _value(node: Node) -> object:
    """None stands for whatever is computed."""
    text = text_of(node)
    if node.type == "array":
        return list(map(_value, parts(node)))
    if node.type in ("string", "regex"):
        return text[1:-1].replace("\\\\", "\\")
    return {"0": 0, "true": True}.get(text)
