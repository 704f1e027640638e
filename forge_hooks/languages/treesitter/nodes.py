"""Small questions about a tree-sitter tree, whatever its language."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.core.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from tree_sitter import Node

COMMENTS = ("comment", "line_comment", "block_comment")
LONGEST_HEAD = 1000
LONGEST_LINE = 200
# In Rust, a quote after `&` or `<` starts a lifetime.
FEW_WORDS = 50
ONLY_WORDS = bytes(c if bytes([c]).isalnum() or c == ord("_") else ord(" ") for c in range(256))
STRING = rb'(?s)"(?:\\.|[^"])*"?|`[^`]*`?|(?<![&<])\'(?:\\.|[^\'\n])*\''


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node | None, *names: str) -> Node | None:
    """The child that these field names lead to, one below the other."""
    for name in names:
        if node is None:
            break
        node = node.child_by_field_name(name)
    return node


def field_text(node: Node | None, *names: str) -> str:
    return text_of(field(node, *names))


def kind(node: Node | None) -> str:
    return node.type if node else ""


def parts(node: Node | None, *kinds: str) -> list[Node]:
    """The named children of these kinds, or of any kind but comments."""
    if node is None:
        return []
    if kinds:
        return [child for child in node.named_children if child.type in kinds]
    return [child for child in node.named_children if child.type not in COMMENTS]


def first(node: Node | None, *kinds: str) -> Node | None:
    found = parts(node, *kinds)
    return found[0] if found else None


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        node = parent
        yield node


def is_inside(node: Node, outer: Node | None) -> bool:
    return bool(outer and outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte)


def enclosing(node: Node, kinds: Collection[str]) -> Node | None:
    return next((above for above in ancestors(node) if above.type in kinds), None)


def descendants(root: Node) -> Iterator[Node]:
    """The node and every named one below it, in the order of the text."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(node.named_children)


def errors_in(root: Node) -> Iterator[Node]:
    """Each place that the grammar could not read, in a tree that has one."""
    stack = [root]
    while stack:
        node = stack.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:  # a missing token may be hidden from view
            yield node
        stack += reversed(inner)


def occurrences(root: Node, *words: str) -> Iterator[Node]:
    """The tokens that are one of these words. A text search finds them far sooner than a walk."""
    text = root.text or b""
    wanted = list(map(str.encode, words))
    if len(wanted) > FEW_WORDS:  # a refactor may remove thousands
        known = set(text.translate(ONLY_WORDS).split())
        wanted = [word for word in wanted if word in known or b" " in word.translate(ONLY_WORDS)]
    present = [word for word in wanted if word in text]
    if not present:
        return
    pattern = b"|".join(map(re.escape, present))
    for match in re.finditer(rb"(?:%b)(?![\w$])" % pattern, text):
        span = (root.start_byte + match.start(), root.start_byte + match.end())
        node = root.descendant_for_byte_range(*span)
        if node and node.byte_range == span:
            yield node


def heading(node: Node, body: Node | None) -> str:
    """A declaration up to its body, on one line. Strings are emptied: one may be a secret."""
    length = min(body.start_byte - node.start_byte, LONGEST_HEAD) if body else LONGEST_HEAD
    bare = re.sub(STRING, b'""', (node.text or b"")[:length]).decode(errors="replace")
    return clip(" ".join(bare.split()).removesuffix("=>").rstrip(" ;=:"), LONGEST_LINE)


def doc_of(node: Node) -> str:
    """The first line of the comment directly above a declaration."""
    top = node
    above = node.prev_named_sibling
    doc = ""
    while above and above.end_point[0] + 1 >= top.start_point[0]:
        if above.type in COMMENTS:
            lines = (line.strip("/*! \t") for line in text_of(above).splitlines())
            doc = next(filter(None, lines), doc)
        elif above.type not in ("attribute_item", "decorator"):
            break
        top = above
        above = above.prev_named_sibling
    return clip(doc, LONGEST_LINE)
