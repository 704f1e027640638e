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
from forge_hooks.core.grammars import parse
from forge_hooks.core.text import decode
from forge_hooks.languages.model.syntax import SyntaxFault
from forge_hooks.languages.treesitter import tokens
from forge_hooks.languages.treesitter.nodes import descendants, errors_in, line_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node


TEMPLATE = (
    rb"<%|\{%|\{\{[-#/>]|(?<![={])\{\{\s*[.\w][^{}:,;]*\}\}|@[A-Z_]{3,}@"
    rb"|(?m:^[ \t]*#(?:if|set)\b)"
)
MENDS = 5  # how many line ends are tried with a separator
COMMA_LISTS = (
    "object", "array", "arguments", "named_imports", "export_clause", "literal_value",
    "argument_list", "array_initializer", "field_initializer_list", "field_declaration_list",
    "enum_variant_list", "array_expression", "match_arm",
)  # fmt: skip


def faults_in(source: bytes, root: Node, lexicon: tokens.Lexicon) -> list[SyntaxFault]:
    """One certain fault, or else each place that the grammar cannot read."""
    # `.ts` is also a kind of video, and of Qt translation.
    if b"\0" in source or source.lstrip().startswith(b"<?xml"):
        return []
    if source.startswith(b"```"):
        return [SyntaxFault(1, "this is a Markdown code fence, not code")]
    if not root.has_error:
        return []
    places = list(errors_in(root))
    rows = _rows(places)
    lines = (line for row, line in enumerate(source.split(b"\n")) if row in rows)
    if re.search(TEMPLATE, b"\n".join(lines)):
        return []
    flaw = _certain_flaw(root, places, source, lexicon)
    if flaw:
        offset, cause = flaw
        return [SyntaxFault(source.count(b"\n", 0, offset) + 1, cause)]
    return [SyntaxFault(line_of(place), _describe(place), guess=True) for place in places]


def faults(content: bytes, lexicon: tokens.Lexicon) -> list[SyntaxFault]:
    """`faults_in` a file that its grammar can parse as it stands."""
    source = decode(content).encode()
    return faults_in(source, parse(lexicon.grammar, source), lexicon)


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
    root: Node, places: list[Node], source: bytes, lexicon: tokens.Lexicon
) -> tokens.Flaw | None:
    read = tokens.read(source, lexicon)
    rows = _rows(places)
    text = _text_spans(root)
    line_ends = [match.start() for match in re.finditer(b"\n", source)]
    for offset, cause in tokens.misplaced(read, lexicon):
        if bisect_left(line_ends, offset) in rows and not overlaps(text, offset, offset):
            return offset, cause
    # Either reader may take code for text. Three ways of counting will not all be wrong.
    as_bytes = all(source.count(a) == source.count(b) for a, b in tokens.PAIRS.items())
    if tokens.unpaired(read) and not as_bytes and not _brackets_add_up(root):
        return tokens.unpaired([t for t in read if not overlaps(text, t.start, t.start)])
    return _missing_separator(read, places, source, lexicon)


def _text_spans(root: Node) -> list[range]:
    """Where the grammar found words between JSX tags or a pattern, which may hold any bracket."""
    texts = (node for node in descendants(root) if node.type in ("jsx_text", "regex_pattern"))
    return [range(*node.byte_range) for node in texts]


def _brackets_add_up(root: Node) -> bool:
    """By the grammar's own tokens, in case ours took a division for a regular expression."""
    counts = Counter[str]()
    stack = [root]
    while stack:
        node = stack.pop()
        stack += node.children
        if not node.is_missing:
            counts[node.type.removeprefix("$")] += 1  # a template's `${` is closed by a brace too
    return all(counts[opening] == counts[closing] for opening, closing in ("()", "[]", "{}"))


def _missing_separator(
    read: list[tokens.Token], places: list[Node], source: bytes, lexicon: tokens.Lexicon
) -> tokens.Flaw | None:
    """A `;` or a `,` that, put at the end of a line, makes the whole file parse."""
    start = places[0].start_byte
    end = places[-1].end_byte
    ends = [
        token.end
        for token, following in pairwise(read)
        if following.start >= start and source.count(b"\n", token.end, following.start)
        if source.rfind(b"\n", 0, token.start) <= end
    ]
    for offset in ends[:MENDS]:
        for sign in lexicon.separators:
            mended = parse(lexicon.grammar, source[:offset] + sign.encode() + source[offset:])
            added = mended.descendant_for_byte_range(offset, offset + 1)
            holder = added.parent.type if added and added.parent else ""
            if not mended.has_error and (sign == ";" or holder in COMMA_LISTS):
                return offset, f"a {sign} is missing at the end of this line"
    return None
