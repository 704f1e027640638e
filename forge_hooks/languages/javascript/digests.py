"""Digests of JavaScript and TypeScript, which outlast what Prettier and its kin do."""

from __future__ import annotations

import re

from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.model.digests import CodeDigests
from forge_hooks.languages.treesitter.digests import Spelling, without_trailing_comma

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# `@vitest-environment`, `@ts-ignore`, JSDoc types, `/// <reference>`, and coverage's exclusions.
READ_COMMENTS = rb"@\w|^///|\b(?:istanbul|c8|v8) ignore|webpack[A-Z]"
PARAMETER_WRAPPERS = ("formal_parameters", "required_parameter")


class ScriptSpelling(Spelling):
    def parts(self, node: Node) -> list[Node | bytes]:
        text = node.text or b"" if node.type in ("string", "jsx_text") else b""
        if node.type == "string":
            return [b"string", text[1:-1]]
        if node.type == "jsx_text":  # JSX drops the space around a line break
            words = re.sub(rb"\s*\n\s*", b"\n", text).strip(b"\n").replace(b"\n", b" ")
            return [b"jsx_text", words] if words else []
        inner = _wrapped(node)
        return [inner] if inner else super().parts(node)

    def children(self, node: Node) -> list[Node]:
        children = without_trailing_comma(node.children)
        if node.type == "for_statement":  # `for (;; next())`
            return children
        return [child for child in children if child.type != ";"]


def _wrapped(node: Node) -> Node | None:
    """What is inside brackets that say nothing, as in `(x) => (x + 1)`."""
    if node.named_child_count != 1:
        return None
    inner = node.named_children[0]
    if node.type == "parenthesized_expression":
        # `(a?.b).c` throws where `a?.b.c` does not, and `("use strict")` is no directive.
        is_idle = inner.type != "string" and b"?." not in (inner.text or b"")
        return inner if is_idle else None
    is_lone_name = (inner.text or b"").isalnum() and b"?" not in (node.text or b"")
    return inner if node.type in PARAMETER_WRAPPERS and is_lone_name else None


def read(source: bytes, suffix: str) -> CodeDigests | None:
    return ScriptSpelling(READ_COMMENTS).digests(JAVASCRIPT.grammars[suffix] or "", source)
