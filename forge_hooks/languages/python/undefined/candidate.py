"""A candidate that knows its place in the syntax tree."""

from __future__ import annotations

import ast

from forge_hooks.languages.model.candidates import Candidate, Suggestion
from forge_hooks.languages.python.nodes import span
from forge_hooks.languages.python.source import Source


class NodeCandidate(Candidate):
    def __init__(
        self,
        rule: str,
        source: Source,
        node: ast.AST,
        name: str,
        message: str,
        fix: str | Suggestion,
        *,
        certain: bool = True,
    ) -> None:
        super().__init__(rule, line_of(node), name, message, certain=certain, fix=fix)
        self.path = source.path
        self.source = source
        self.node = node
        self.is_about_own_code = False  # and so is the same on every platform and version


def line_of(node: ast.AST) -> int:
    """Where the name itself stands. In a chain of calls, that is the attribute's last line."""
    first, last = span(node)
    return last if isinstance(node, ast.Attribute) else first
