"""The digest of a whole file, from its tree-sitter tree."""

from __future__ import annotations

import re

from forge_hooks.core import grammars
from forge_hooks.languages.model.digests import CodeDigests, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

OPEN_AND_SHUT = (b"(", b")")
CLOSERS = (")", "]", "}", ">")


class Spelling:
    """Writes out a tree without its layout. `read_comments` finds the comments that tools obey."""

    def __init__(self, read_comments: bytes) -> None:
        self.read_comments = read_comments

    def digests(self, grammar: str, source: bytes) -> CodeDigests | None:
        root = grammars.parse(grammar, source)
        if root.has_error:
            return None
        words: list[bytes] = []
        pending: list[Node | bytes] = [root]
        while pending:
            item = pending.pop()
            if isinstance(item, bytes):
                words.append(item)
            else:
                pending += reversed(self.parts(item))
        return CodeDigests(digest(b"\0".join(words)))

    def parts(self, node: Node) -> list[Node | bytes]:
        """What stands for a node: words, and the nodes that are yet to be spelled."""
        kind = node.type
        if kind.endswith("comment"):
            text = node.text or b""
            return [text.strip()] if re.search(self.read_comments, text) else []
        if not node.child_count or "string" in kind or kind.endswith("char_literal"):
            return [kind.encode(), node.text or b""]
        opening, closing = OPEN_AND_SHUT
        return [kind.encode(), opening, *self.children(node), closing]

    def children(self, node: Node) -> list[Node]:
        return node.children


def without_trailing_comma(children: list[Node]) -> list[Node]:
    code = [child for child in children if not child.type.endswith("comment")]
    kinds = [child.type for child in code[-3:]]
    # `[a,,]` has a hole, and so has `[,]`.
    if len(code) > 3 and kinds[0] != "," and kinds[1] == "," and kinds[2] in CLOSERS:
        return [child for child in children if child != code[-2]]
    return children
