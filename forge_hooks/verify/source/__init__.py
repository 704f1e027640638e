"""Source files as statements: where to put a probe in each, and which faults to plant in it.

Every language goes through one walk, with a `Dialect` for what differs.
"""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from forge_hooks.core import grammars
from forge_hooks.languages import grammar_of, language_of
from forge_hooks.languages.model.statements import Dialect as Dialect
from forge_hooks.languages.treesitter.statements import statements
from forge_hooks.verify.source.file import Mutant, StatementFile


def parse(path: str, content: bytes) -> Node | None:
    """None for a file that has no grammar, holds types alone, or does not parse."""
    language = language_of(path)
    grammar = grammar_of(path)
    if not (language and grammar) or path.endswith(language.types_only):
        return None
    root = grammars.parse(grammar, content)
    return None if root.has_error else root


def read(path: str, content: bytes) -> StatementFile | None:
    """None for a language that has no dialect, and wherever `parse` gives none."""
    language = language_of(path)
    part = language.statements if language else None
    root = parse(path, content) if part else None
    if not (part and root):
        return None
    return StatementFile(path, content, root, part.DIALECT, list(statements(root, part.DIALECT)))


def mutants(path: str, content: bytes) -> Iterator[Mutant]:
    """Every fault that can be planted in a file's functions, in the order of the file."""
    source = read(path, content)
    if source:
        for statement in source.statements:
            yield from source.mutants(statement)
