"""The names and strings of a file's code, without its comments, docstrings and inline tests."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection

from forge_hooks.core.grammars import parse, text_of
from forge_hooks.core.text import decode
from forge_hooks.languages.treesitter.nodes import COMMENTS, kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

STRING_PARTS = ("string_content", "string_fragment", "_literal_content", "jsx_text")


class Tokens:
    """Of code that has no grammar, all that is known is its words."""

    def __init__(self, content: bytes, grammar: str | None, skipped: Collection[int] = ()) -> None:
        self.words = Counter[str]()  # of its names and its strings
        self.strings: list[str] = []
        self.numbers: list[str] = []
        self._rows: set[int] = set()
        text = decode(content)
        if grammar:
            self._read(parse(grammar, text.encode()), skipped)
        else:
            self.words.update(re.findall(r"\w+", text))
            self.strings = re.findall(r"""(?<=["'>])[^"'<>\n]+(?=["'<])""", text)
            self._rows = {row for row, line in enumerate(text.split("\n")) if line.strip()}

    @property
    def size(self) -> int:
        """The number of lines that hold code."""
        return len(self._rows)

    @property
    def values(self) -> set[str]:
        return {*self.strings, *self.numbers}

    def _read(self, root: Node, skipped: Collection[int]) -> None:
        pending = [root]
        while pending:
            node = pending.pop()
            row = node.start_point[0]
            if (
                node.type in COMMENTS
                or _is_docstring(node)
                or (row + 1 in skipped and node != root)
            ):
                continue
            self._rows.add(row)
            if node.type.endswith(STRING_PARTS):
                self.strings.append(text_of(node))
                self.words.update(re.findall(r"\w+", self.strings[-1]))
            elif node.named_child_count:
                pending += node.named_children
            elif text_of(node)[:1].isdigit():
                self.numbers.append(text_of(node))
            elif "identifier" in node.type:
                self.words[text_of(node)] += 1


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and kind(node.named_child(0)) == "string"
