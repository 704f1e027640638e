"""The theme in a `tailwind.config.js`, as the variables that Tailwind 4 would have for it."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from forge_hooks.gates.ui.model import COMPUTED, Declaration, StyleRule, StyleSource
from forge_hooks.gates.ui.read import script, tailwind
from forge_hooks.languages.treesitter.nodes import descendants, parts

NAMESPACES = {
    "colors": "--color",
    "spacing": "--spacing",
    "borderRadius": "--radius",
    "boxShadow": "--shadow",
    "fontFamily": "--font",
    "fontSize": "--text",
}


def read(source: StyleSource, text: str) -> None:
    theme = StyleRule((":root",), conditions=("@theme",))
    for node in descendants(script.parse(source, text)):
        for key, value in script.properties(node):
            if key in NAMESPACES:
                theme.declarations += _variables(source, NAMESPACES[key], value)
    source.rules.append(theme)
    source.tailwind = 3


def _variables(source: StyleSource, name: str, node: Node) -> Iterator[Declaration]:
    if node.type == "object":
        for key, inner in script.properties(node):
            is_bare = key == "DEFAULT" and name.startswith("--color-")
            yield from _variables(source, name if is_bare else f"{name}-{key}", inner)
        return
    items = parts(node) if node.type == "array" else [node]
    if not name.startswith("--font"):  # a font size may be followed by its line height
        items = items[:1]
    value = ", ".join(map(script.literal, items))
    place = script.place_of(source, node)
    yield Declaration(name, value.replace("<alpha-value>", "1"), place)
    if value == COMPUTED:  # a whole scale, such as `gray: colors.zinc`, hides the default one
        yield from (Declaration(f"{name}-{shade}", value, place) for shade in tailwind.SHADES)
