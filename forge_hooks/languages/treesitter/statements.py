"""Splitting a syntax tree into the statements that a test can execute."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.statements import Dialect, Statement
from forge_hooks.languages.treesitter.nodes import field, line_of

# What a formatter adds or removes.
LAYOUT = {*",;:()'\"", "->", "string_start", "string_end", "line_continuation"}
SAME = {"var": "let", "const": "let"}


def statements(root: Node, dialect: Dialect) -> Iterator[Statement]:
    """In the order of the file. A shape starts with that of the branch or loop around it."""
    # Each node comes with the qualified names of its scope and its function, and that outer shape.
    stack: list[tuple[Node, str, str, tuple[str, ...]]] = [(root, "", "", ())]
    while stack:
        node, scope, function, around = stack.pop()
        if node.type in dialect.types or dialect.is_excused(node):
            continue
        if dialect.is_statement(node) and dialect.runs(node):
            parts = list(_parts(node, dialect))
            own = _shape(parts)
            yield Statement(node, parts, function, around + own)
            around = own
        if node.type in dialect.functions or node.type in dialect.classes:
            # A callback with no name is part of the function that holds it.
            name = _name(node) or ("" if function else f"<line {line_of(node)}>")
            scope = ".".join(filter(None, (scope, name)))
            around = ()
            function = scope if node.type in dialect.functions else function
        stack += [(child, scope, function, around) for child in reversed(node.named_children)]


def _shape(parts: list[Node]) -> tuple[str, ...]:
    tokens = (part for part in parts if not part.children or part.type == "string_content")
    return tuple(SAME.get(t.type) or text_of(t) for t in tokens if t.type not in LAYOUT)


def _parts(statement: Node, dialect: Dialect) -> Iterator[Node]:
    stack = [statement]
    while stack:
        node = stack.pop()
        yield node
        stack += [
            child
            for child in reversed(node.children)
            if child.type != "comment" and child.type not in dialect.types
            if not dialect.is_statement(child)
        ]


def _name(definition: Node) -> str:
    """Its own name, or that of what it is assigned to."""
    for holder in (definition, definition.parent):
        for role in ("name", "left", "key", "property"):
            name = field(holder, role)
            if name:
                return text_of(name)
    return ""
