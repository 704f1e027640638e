"""What an edit leaves behind: a breakpoint, or a definition that a second one hides."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.shortcuts import Breakpoint, Duplicate
from forge_hooks.languages.treesitter.nodes import ancestors, field_text, line_of, parts
from forge_hooks.languages.treesitter.shortcuts.dialect import IFS, Dialect, outward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

DEPTH = 4  # from a cue to its statement


def breakpoints(dialect: Dialect, cued: Iterable[Node]) -> Iterator[Breakpoint]:
    for node in dict.fromkeys(_around(cued)):
        if node.type.endswith("_statement") and re.fullmatch(dialect.breakpoint, text_of(node)):
            found = Breakpoint(line_of(node), text_of(node), dialect.function_around(node))
            conditions = (field_text(n, "condition") for n in ancestors(node) if n.type in IFS)
            found.is_optional = any(re.search("(?i)debug|pdb", text) for text in conditions)
            yield found


def duplicates(dialect: Dialect, cued: Iterable[Node]) -> Iterator[Duplicate]:
    blocks = (node.parent for node in _around(cued) if dialect.defined_name(node))
    for block in dict.fromkeys(blocks):
        earlier: dict[str, Node] = {}
        for node in parts(block):
            name = dialect.defined_name(node)
            if name in earlier and not _is_used_between(name, earlier[name], node):
                found = Duplicate(line_of(node), name, name.split()[-1])
                found.hidden_line = line_of(earlier[name])
                yield found
            if name:
                earlier[name] = node


def _around(cued: Iterable[Node]) -> Iterator[Node]:
    return (above for node in cued for above in outward(node, DEPTH))


def _is_used_between(name: str, first: Node, second: Node) -> bool:
    """Whether the block runs or keeps the first one in time, as `plain = render` does."""
    between = (n for n in parts(first.parent) if first.end_byte <= n.start_byte < second.start_byte)
    running = (node for node in between if node.type == "expression_statement")
    return any(re.search(rf"\b{re.escape(name)}\b", text_of(node)) for node in running)
