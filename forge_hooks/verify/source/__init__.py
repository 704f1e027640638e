"""Source files as statements: where to put a probe in each, and which faults to plant in it.

Python, JavaScript and TypeScript go through one walk, with a `Dialect` for what differs.
"""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from forge_hooks.core import grammars
from forge_hooks.languages import name_for
from forge_hooks.languages.javascript.statements import JavaScript
from forge_hooks.languages.model.statements import Dialect
from forge_hooks.languages.python.statements import Python
from forge_hooks.verify.source.file import Mutant, Source
from forge_hooks.verify.source.walk import statements

DIALECTS: dict[str | None, Dialect] = {"python": Python(), "javascript": JavaScript()}
TYPES_ALONE = (".pyi", ".d.ts", ".d.mts", ".d.cts")


def parse(path: str, content: bytes) -> Node | None:
    """None for a file that has no grammar, holds types alone, or does not parse."""
    if not (grammar := grammars.grammar_for(path)) or path.endswith(TYPES_ALONE):
        return None
    root = grammars.parse(grammar, content)
    return None if root.has_error else root


def read(path: str, content: bytes) -> Source | None:
    """None for a language that has no dialect, and wherever `parse` gives none."""
    if (dialect := DIALECTS.get(name_for(path))) and (root := parse(path, content)):
        return Source(path, content, root, dialect, list(statements(root, dialect)))
    return None


def mutants(path: str, content: bytes) -> Iterator[Mutant]:
    """Every fault that can be planted in a file's functions, in the order of the file."""
    if source := read(path, content):
        for statement in source.statements:
            yield from source.mutants(statement)
