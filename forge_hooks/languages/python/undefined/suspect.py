"""A fault that one of the rules has found, before guards and comments have had their say."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from forge_hooks.core.verdict import Finding
from forge_hooks.languages.model import candidates
from forge_hooks.languages.python.source import Source, span


class Suspect:
    """Only a `certain` one can become an error."""

    def __init__(
        self,
        rule: str,
        source: Source,
        node: ast.AST,
        symbol: str,
        message: str,
        fix: str,
        *,
        certain: bool = True,
    ) -> None:
        self.rule, self.source, self.node, self.symbol = rule, source, node, symbol
        self.message, self.fix, self.certain = message, fix, certain
        self.line = line_of(node)

    def finding(self, severity: str, message: str) -> Finding:
        finding = Finding("symbols", self.rule, severity, message, symbol=self.symbol, fix=self.fix)
        finding.path, finding.line = self.source.path, self.line
        return finding


def line_of(node: ast.AST) -> int:
    """Where the name itself stands. In a chain of calls, that is the attribute's last line."""
    first, last = span(node)
    return last if isinstance(node, ast.Attribute) else first


def suggest(name: str, options: Iterable[str], otherwise: str) -> str:
    """A private name is offered only in place of another."""
    public = (option for option in options if name.startswith("_") or not option.startswith("_"))
    return candidates.suggest(name, public, otherwise)
