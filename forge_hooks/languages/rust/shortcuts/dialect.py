"""How Rust spells each shortcut."""

from __future__ import annotations

from tree_sitter import Node

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.shortcuts import Stub
from forge_hooks.languages.treesitter.nodes import ancestors, enclosing, field, field_text
from forge_hooks.languages.treesitter.shortcuts.dialect import Dialect


class Rust(Dialect):
    functions = ("function_item",)
    test_probe = r"cfg!\((not\()?test\)?\)"

    def raises(self, statement: Node) -> bool:
        return field_text(statement, "macro") in ("todo", "unimplemented", "panic")

    def describe(self, stub: Stub, function: Node) -> None:
        attributes = (text_of(above.prev_named_sibling) for above in ancestors(function))
        is_test_double = "#[cfg(test)]" in attributes
        stub.is_abstract = is_test_double or bool(enclosing(function, ["trait_item"]))
        stub.is_hook = bool(field(enclosing(function, ["impl_item"]), "trait"))
        stub.is_marked |= "todo!" in text_of(function)


DIALECT = Rust()
