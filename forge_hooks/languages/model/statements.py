"""A statement, and what a language must say about its syntax tree."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from tree_sitter import Node

from forge_hooks.languages.model.edits import Edit
from forge_hooks.languages.treesitter.nodes import line_of

# The comments with which coverage tools are told to look away.
PRAGMA = re.compile(
    rb"(?i)(?<=#)\s*pragma:?\s*no\s*cover|(?<=/[/*])\s*(istanbul|[cv]8|node:coverage) ignore"
)


@dataclass(eq=False)
class Statement:
    """A simple statement, or the head of a compound one."""

    node: Node
    parts: list[Node]  # its nodes, without those of the statements inside it
    function: str  # the qualified name; empty at the top level
    shape: tuple[str, ...]  # its tokens, without layout, comments and types

    @property
    def line(self) -> int:
        return line_of(self.node)

    @property
    def lines(self) -> set[int]:
        leaves = (part for part in self.parts if not part.children)
        return {row + 1 for n in leaves for row in range(n.start_point.row, n.end_point.row + 1)}


class Dialect(Protocol):
    """The tuples hold kinds of node, and the strings are source text."""

    functions: tuple[str, ...]
    classes: tuple[str, ...]
    types: tuple[str, ...]  # nodes that say nothing about what runs
    operations: tuple[str, ...]
    numbers: tuple[str, ...]
    swaps: Mapping[str, str]  # operators and constants, each with its wrong twin
    null: str
    false: str
    negation: str
    nothing: str  # a statement that does nothing

    def is_statement(self, node: Node) -> bool: ...

    def runs(self, statement: Node) -> bool:
        """Whether a test can be asked to execute it."""

    def is_excused(self, node: Node) -> bool:
        """Whether it and all inside it are meant not to run here, as on another platform."""

    def probe(self, statement: Node, number: int) -> tuple[Edit, Edit]:
        """What goes before and after a statement, so that it reports `number` as it runs."""

    def prologue(self, root: Node, log: str, number: int) -> Edit:
        """What makes the probes work, and reports `number` when the file is loaded."""

    def distorted(self, expression: str) -> str:
        """An expression whose value is as present as this one's, and of its type, but wrong."""

    def unchecked(self, content: bytes) -> bytes:
        """A file that we altered, marked so that a type checker in the build lets it by."""


def exchanging(*pairs: tuple[str, str]) -> dict[str, str]:
    """Swaps that go both ways."""
    return dict(pairs) | {second: first for first, second in pairs}


# Operators, each with the wrong twin that a mutant puts in its place.
ARITHMETIC_SWAPS = {"*": "+", "/": "*", "*=": "+="} | exchanging(
    ("+", "-"), ("+=", "-="), ("==", "!="), ("<", "<="), (">", ">=")
)
