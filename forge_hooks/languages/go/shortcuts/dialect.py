"""How Go spells each shortcut."""

from __future__ import annotations

from tree_sitter import Node

from forge_hooks.languages.model.shortcuts import Stub
from forge_hooks.languages.treesitter.shortcuts.dialect import Dialect, chain


class Go(Dialect):
    functions = ("function_declaration", "method_declaration", "func_literal")
    test_probe = r'testing\.Testing\(\)|flag\.Lookup\("test\.v"\)'
    breakpoint = r"runtime\.Breakpoint\(\)"

    def raises(self, statement: Node) -> bool:
        return chain(statement) == ["panic"]

    def describe(self, stub: Stub, function: Node) -> None:
        stub.is_hook = function.type == "method_declaration"  # an interface may want it


DIALECT = Go()
