"""How Java spells each shortcut."""

from __future__ import annotations

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.treesitter.nodes import field, field_text, first
from forge_hooks.languages.treesitter.shortcuts.dialect import Dialect


class Java(Dialect):
    functions = ("method_declaration",)
    classes = ("class_declaration", "interface_declaration", "enum_declaration")

    def catch_all(self, node: Node) -> tuple[Node | None, Node, str] | None:
        caught = first(node, "catch_formal_parameter")
        if text_of(first(caught, "catch_type")) not in ("Exception", "Throwable"):
            return None
        return field(node, "body"), field(node.parent, "body") or node, field_text(caught, "name")


DIALECT = Java()
