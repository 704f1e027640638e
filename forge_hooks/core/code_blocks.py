"""Which lines of a page are shown as code, in Markdown, AsciiDoc and Org."""

from __future__ import annotations

import re

from forge_hooks.core.markdown import PROSE, Fences
from forge_hooks.core.paths import suffix

ASCIIDOC = (".adoc", ".asciidoc")
ASCIIDOC_DELIMITER = r"-{4,}|\.{4,}"
ORG_OPENING = r"\s*#\+begin_(src|example)\b"


class CodeBlocks:
    """Follows a page that is given to `holds` one line at a time."""

    def __init__(self, path: str) -> None:
        self._suffix = suffix(path)
        self._fences = Fences()
        self._closing = ""  # the line that will end the block that is open, if one is
        self._previous = ""

    def holds(self, line: str) -> bool:
        """Whether this line is part of a code block."""
        if self._closing:
            if line.strip().lower() == self._closing:
                self._closing = ""
            return True
        if self._fences.read(line) != PROSE:
            return True
        self._closing = self._closing_for(line)
        self._previous = line
        return bool(self._closing)

    def _closing_for(self, line: str) -> str:
        """The line that would close the block that this line opens, or nothing."""
        if self._suffix in ASCIIDOC and re.fullmatch(ASCIIDOC_DELIMITER, line):
            is_underline = self._previous[:1].isalnum() and abs(len(self._previous) - len(line)) < 2
            return "" if is_underline else line
        opening = re.match(ORG_OPENING, line.lower()) if self._suffix == ".org" else None
        return f"#+end_{opening[1]}" if opening else ""
