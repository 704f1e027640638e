"""Syntax errors in the languages that tree-sitter reads.

A grammar also rejects whatever is newer than itself. So its complaint alone is a warning, and an
error needs a second witness: a fault in the tokens that no version of the language would allow.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from forge_hooks.core.changed_file import overlaps
from forge_hooks.core.grammars import grammar_for, parse
from forge_hooks.core.text import decode
from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.gates.syntax import FIX, WITH_GRAMMAR, Fault
from forge_hooks.languages.treesitter import tokens
from forge_hooks.languages.treesitter.nodes import descendants

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

    from forge_hooks.core.change import Change

TEMPLATE = (
    rb"<%|\{%|\{\{[-#/>]|(?<![={])\{\{\s*[.\w][^{}:,;]*\}\}|@[A-Z_]{3,}@"
    rb"|(?m:^[ \t]*#(?:if|set)\b)"
)
FLOW = rb"@(?:no)?flow\b"
MENDS = 5  # how many line ends are tried with a separator
COMMA_LISTS = (
    "object", "array", "arguments", "named_imports", "export_clause", "literal_value",
    "argument_list", "array_initializer", "field_initializer_list", "field_declaration_list",
    "enum_variant_list", "array_expression", "match_arm",
)  # fmt: skip
DOUBT = "if the compiler accepts it, it is newer than our grammar: ignore this"


def findings(change: Change) -> Iterator[Finding]:
    for file in change.select(*WITH_GRAMMAR):
        if not file.content or not (faults := faults_in(file.path, file.content)):
            continue
        earlier = faults_in(file.old_path, file.old_content or b"")
        if faults[0].certain and not (earlier and earlier[0].certain):
            yield faults[0].finding(file.path, ERROR)
            continue
        fresh = [fault for fault in faults if not earlier or file.adds(fault.line)]
        if fresh and len(faults) > len(earlier):
            yield fresh[0].finding(file.path, WARNING, f"{FIX}; {DOUBT}")


def faults_in(path: str, content: bytes) -> list[Fault]:
    """One certain fault, or else each place that the grammar cannot read."""
    grammar, source = grammar_for(path), decode(content).encode()
    # `.ts` is also a kind of video, and of Qt translation.
    if not grammar or b"\0" in source or source.lstrip().startswith(b"<?xml"):
        return []
    if source.startswith(b"```"):
        return [Fault(1, "this is a Markdown code fence, not code")]
    root = parse(grammar, source)
    if root.has_error and grammar in tokens.SCRIPTS:
        from forge_hooks.languages.javascript.parse import parse_script

        source, root = parse_script(grammar, source)
    if not root.has_error:
        return []
    if grammar == "javascript" and (re.search(FLOW, source) or not parse("tsx", source).has_error):
        return []  # Flow, with its mark or without
    places = list(_errors(root))
    lines, rows = source.split(b"\n"), _rows(places)
    if re.search(TEMPLATE, b"\n".join(line for row, line in enumerate(lines) if row in rows)):
        return []
    if flaw := _certain_flaw(root, places, source, grammar):
        offset, cause = flaw
        return [Fault(source.count(b"\n", 0, offset) + 1, cause)]
    return [Fault(place.start_point[0] + 1, _describe(place), certain=False) for place in places]


def _errors(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        node = stack.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:  # a missing token may be hidden from view
            yield node
        stack += reversed(inner)


def _rows(places: list[Node]) -> set[int]:
    """The rows that these nodes cover. They come in the order of the text, and may nest."""
    rows: set[int] = set()
    reached = 0
    for place in places:
        end = place.end_point[0] + 1
        rows.update(range(max(place.start_point[0], reached), end))
        reached = max(reached, end)
    return rows


def _describe(place: Node) -> str:
    if place.is_missing:
        return f"{place.type} seems to be missing"
    return "this does not seem to parse"


def _certain_flaw(
    root: Node, places: list[Node], source: bytes, grammar: str
) -> tokens.Flaw | None:
    read = tokens.read(source, grammar)
    rows = _rows(places)
    text = _text_spans(root)
    line_ends = [match.start() for match in re.finditer(b"\n", source)]
    for offset, cause in tokens.misplaced(read, grammar):
        if bisect_left(line_ends, offset) in rows and not overlaps(text, offset, offset):
            return offset, cause
    # Either reader may take code for text. Three ways of counting will not all be wrong.
    as_bytes = all(source.count(a) == source.count(b) for a, b in tokens.PAIRS.items())
    if tokens.unpaired(read) and not as_bytes and not _brackets_add_up(root):
        return tokens.unpaired([t for t in read if not overlaps(text, t.start, t.start)])
    return _missing_separator(read, places, source, grammar)


def _text_spans(root: Node) -> list[range]:
    """Where the grammar found words between JSX tags or a pattern, which may hold any bracket."""
    texts = (node for node in descendants(root) if node.type in ("jsx_text", "regex_pattern"))
    return [range(*node.byte_range) for node in texts]


def _brackets_add_up(root: Node) -> bool:
    """By the grammar's own tokens, in case ours took a division for a regular expression."""
    counts, stack = Counter[str](), [root]
    while stack:
        node = stack.pop()
        stack += node.children
        if not node.is_missing:
            counts[node.type.removeprefix("$")] += 1  # a template's `${` is closed by a brace too
    return all(counts[opening] == counts[closing] for opening, closing in ("()", "[]", "{}"))


def _missing_separator(
    read: list[tokens.Token], places: list[Node], source: bytes, grammar: str
) -> tokens.Flaw | None:
    """A `;` or a `,` that, put at the end of a line, makes the whole file parse."""
    start, end = places[0].start_byte, places[-1].end_byte
    ends = [
        token.end
        for token, following in pairwise(read)
        if following.start >= start and source.count(b"\n", token.end, following.start)
        if source.rfind(b"\n", 0, token.start) <= end
    ]
    for offset in ends[:MENDS]:
        for sign in ";," if grammar in ("java", "rust") else ",":
            mended = parse(grammar, source[:offset] + sign.encode() + source[offset:])
            added = mended.descendant_for_byte_range(offset, offset + 1)
            holder = added.parent.type if added and added.parent else ""
            if not mended.has_error and (sign == ";" or holder in COMMA_LISTS):
                return offset, f"a {sign} is missing at the end of this line"
    return None
