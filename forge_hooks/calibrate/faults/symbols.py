"""Names that do not exist: invented ones, and those whose definition is gone."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from forge_hooks.calibrate.faults.model import Form, HostFile, Site
from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.edits import Edit

ENDINGS = ("safely", "checked", "cached", "strict", "lazily", "internal")
# A short or common name may well mean something else.
SHORTEST_NAME = 6
MOST_USERS = 25


def _renamed(query: str, target: HostFile) -> Iterator[Site]:
    """Each name that this query of the language finds, with a suffix that makes it unknown."""
    for node in target.find(getattr(target.sites, query)):
        name = text_of(node)
        ending = target.chance.choice(ENDINGS)
        is_snake = target.sites.snake_case and name.islower()
        invented = f"{name}_{ending}" if is_snake else name + ending.title()
        if not target.tree.after.grep([invented]):
            yield f"`{name}` became `{invented}`", [Edit.replacing(node, invented)]


def _new_package(target: HostFile) -> Iterator[Site]:
    imports = target.find(target.sites.imports)
    if imports:
        package = f"retrykit{target.chance.randrange(10_000, 100_000)}"
        last = max(node.end_byte for node in imports)
        end = (target.content + b"\n").index(b"\n", last)  # a comment stays with its own line
        line = target.sites.new_import.format(package)
        yield f"`{package}` was imported", [Edit.inserting(end, f"\n{line}")]


def _removed(target: HostFile) -> Iterator[Site]:
    for match in target.matches(target.sites.definitions):
        name = text_of(match["name"])
        if len(name) >= SHORTEST_NAME and _is_needed(target, name, match["it"]):
            yield f"`{name}` was removed, and is still called", [target.removal(match["it"])]


def _is_needed(target: HostFile, name: str, definition: Node) -> bool:
    """Whether the name is called outside this definition, and has no other."""
    tree = target.tree
    language = target.language
    files = [tree.by_path[path] for path in tree.after.grep([name]) if path in tree.by_path]
    if len(files) > MOST_USERS:
        return False
    definitions = 0
    calls = 0
    for other in filter(None, (HostFile.read(tree, file, target.chance) for file in files)):
        if other.language is language:
            own = range(*definition.byte_range) if other.path == target.path else ()
            called = other.find(other.sites.functions) + other.find(other.sites.methods)
            calls += sum(text_of(node) == name and node.start_byte not in own for node in called)
            definitions += sum(text_of(node) == name for node in _defined(other))
    return definitions == 1 and calls > 0


def _defined(target: HostFile) -> Iterator[Node]:
    """The names of functions and methods of any sort."""
    for node in target.find("(_ name: (_) parameters: (_)) @it"):
        yield from node.children_by_field_name("name")
    yield from target.find(target.sites.other_definitions)


INVENTIONS: dict[str, Form] = {
    "function": partial(_renamed, "functions"),
    "method": partial(_renamed, "methods"),
    "imported name": partial(_renamed, "imported"),
    "package": _new_package,
}
REMOVALS: dict[str, Form] = {"function": _removed}
