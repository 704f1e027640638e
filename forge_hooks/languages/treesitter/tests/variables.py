"""The variables of one function, as they stand at the statement being read."""

from __future__ import annotations

import re
from collections.abc import Mapping

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.atoms import NOTHING, Atoms, literal, of_variable
from forge_hooks.languages.treesitter.nodes import descendants

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

STRINGS = ("string", "string_literal", "raw_string_literal", "interpreted_string_literal")
VALUES = {"true", "false", "null", "nil", "undefined", "number", "string_fragment"}
# They say how a test is written, and nothing about what it tests.
PLUMBING = {"t", "expect", "require", "len", "length", "_"}


class Variables:
    """`shared` holds the values of the file's own variables."""

    def __init__(self, shared: Mapping[str, Node]) -> None:
        self.shared = shared
        self.bound: dict[str, Atoms] = {}  # the function's own, each by what it was made from

    def atoms(self, *nodes: Node | None) -> Atoms:
        found: set[str] = set()
        pending = [node for node in nodes if node]
        while pending:
            node = pending.pop()
            if node.type in STRINGS:
                found.add(literal(unquoted(node)))
            elif node.type == "regex_pattern":
                found.add(literal(text_of(node)))
            elif node.named_child_count:
                pending += node.named_children
            elif node.type == "identifier" and text_of(node) in self.bound:
                found |= self.bound[text_of(node)]
            elif node.type.endswith("identifier"):
                name = text_of(node)
                if name not in found and name in self.shared:
                    pending.append(self.shared[name])
                found.add(name)
            elif node.type in VALUES or node.type.endswith("_literal"):
                found.add(literal(text_of(node)))
        return frozenset(atom for atom in found - PLUMBING if not atom.startswith("assert"))

    def bind(self, target: Node, value: Node | None) -> None:
        atoms = self.atoms(value)
        for node in descendants(target):
            if node.type in ("identifier", "shorthand_property_identifier_pattern"):
                self.bound[text_of(node)] = of_variable(text_of(node), atoms)

    def mentioned_in(self, block: Node) -> Atoms:
        """All that a function mentions, apart from its own variables."""
        outside = Variables(self.shared)
        outside.bound = dict.fromkeys(self.bound, NOTHING)
        return outside.atoms(block)

    def value(self, node: Node) -> Node:
        """The value of one of the file's variables in place of its name."""
        return self.shared.get(text_of(node), node)


def unquoted(node: Node) -> str:
    return re.sub(r"""^\w*#*["'`]+|["'`]+#*$""", "", text_of(node))
