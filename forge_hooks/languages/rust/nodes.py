"""The shapes that the Rust grammar gives to `use`, attributes and macros."""

from __future__ import annotations

from forge_hooks.core.grammars import language, text_of
from forge_hooks.languages.treesitter.nodes import COMMENTS, field, field_text, first, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node


def words_of(path: Node | None) -> list[str]:
    return [word.strip() for word in text_of(path).split("::") if word.strip()]


def used_paths(node: Node | None, prefix: list[str]) -> Iterator[tuple[list[str], str, Node]]:
    """Each path of a `use` tree, with the name that it binds (`*` for all) and its place."""
    if not node:
        return
    if node.type == "use_list":
        for item in parts(node):
            yield from used_paths(item, prefix)
    elif node.type == "scoped_use_list":
        yield from used_paths(field(node, "list"), prefix + words_of(field(node, "path")))
    elif node.type == "use_wildcard":
        yield prefix + words_of(first(node)), "*", node
    else:
        renamed = node.type == "use_as_clause"
        own = words_of(field(node, "path") if renamed else node)
        words = prefix if own == ["self"] and prefix else prefix + own
        if words:
            yield words, field_text(node, "alias") or words[-1], node


def attributes_of(item: Node) -> list[str]:
    """What is inside each `#[...]` above an item."""
    found = list[str]()
    above = item.prev_named_sibling
    while above and above.type in ("attribute_item", *COMMENTS):
        found += map(text_of, parts(above, "attribute"))
        above = above.prev_named_sibling
    return found


def macro_in(item: Node) -> Node | None:
    """The macro call that a statement consists of."""
    call = first(item) if item.type == "expression_statement" else item
    return call if call and call.type == "macro_invocation" else None


def macro_code(call: Node, source: bytes) -> Node | None:
    """A macro's arguments, which the grammar leaves as tokens, parsed as code where they lie."""
    from tree_sitter import Parser, Range

    tokens = first(call, "token_tree")
    if not tokens or len(inner := tokens.children) < 3:
        return None
    start, end = (inner[1], inner[-2]) if inner[0].type == "{" else (tokens, tokens)
    span = Range(start.start_point, end.end_point, start.start_byte, end.end_byte)
    return Parser(language("rust"), included_ranges=[span]).parse(source).root_node
