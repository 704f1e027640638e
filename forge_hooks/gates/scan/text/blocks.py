"""A Markdown page as a row of blocks: headings, paragraphs, items of lists, and fenced code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core import markdown

HEADING = "heading"
TEXT = "text"
LISTED = "listed"
CODE = "code"
ITEM = r"[-*+] |\d{1,9}[.)] |\|"  # a table's row counts as one


class Block:
    """Lines of one kind, with `start` lines above them. `label` is a fence's language."""

    def __init__(self, kind: str, start: int, label: str = "") -> None:
        self.kind = kind
        self.start = start
        self.label = label
        self.lines: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def blocks(text: str) -> Iterator[Block]:
    fences = markdown.Fences()
    block = None
    for index, line in enumerate(text.split("\n")):
        role = fences.read(line)
        bare = line.strip().lstrip("> ")
        if block and role == markdown.CODE:
            block.lines.append(bare if fences.quoted else line)
            continue
        kind = _kind_of(bare) if bare and role == markdown.PROSE else None
        if block and (kind != TEXT or block.kind in (HEADING, CODE)):
            yield block
            block = None
        if role == markdown.OPENING:
            block = Block(CODE, index + 1, re.split(r"[^\w!+-]", fences.label.lower())[0])
        elif kind:
            block = block or Block(LISTED if line.startswith(">") else kind, index)
            block.lines.append(line)
    if block:
        yield block


def _kind_of(bare: str) -> str:
    if bare[0].isalpha():
        return TEXT
    if markdown.heading(bare)[0]:
        return HEADING
    return LISTED if re.match(ITEM, bare) else TEXT
