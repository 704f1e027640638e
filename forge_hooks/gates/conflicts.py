"""Conflict markers that a merge left behind."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import DOCS, suffix
from forge_hooks.core.text import decode
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict
from forge_hooks.project.files import kind_of

OPEN = b"<" * 7
CLOSE = b">" * 7
MARKER = rb"(?m)^(?:(?:<{7}|>{7})(?: .*)?|[ \t]*(?:```|~~~).*)\r?$"
QUOTING_SUFFIXES = (".patch", ".diff", ".rej", ".orig", ".snap")
CAUSE = "a conflict marker was left in"
FIX = "keep the lines that belong, and delete the markers"


def check(change: Change) -> Verdict:
    suspects = (
        file
        for file in change.judged
        if suffix(file.path) not in QUOTING_SUFFIXES
        and any(OPEN in text or CLOSE in text for _, text in file.added_text())
    )
    return Verdict(finding for file in suspects for finding in _markers(file))


def _markers(file: ChangedFile) -> Iterator[Finding]:
    """A row of `=` alone is a heading's underline, so only the outer markers count."""
    from forge_hooks.core.markdown import Fences

    fences = Fences()
    inside = False
    for line, marker in _marker_lines(file):
        if not marker.startswith((OPEN, CLOSE)):
            fences.read(decode(marker))
            continue
        is_reported = marker.startswith(CLOSE) and inside  # at its opening marker
        inside = marker.startswith(OPEN)
        if file.adds(line) and not is_reported:
            # Git always labels its markers. A guide to merging shows them in a code block.
            is_certain = len(marker.split()) > 1 and not (kind_of(file) == DOCS and fences.mark)
            severity = ERROR if is_certain else WARNING
            yield Finding(
                "conflicts", "conflict-marker", severity, CAUSE, path=file.path, line=line, fix=FIX
            )


def _marker_lines(file: ChangedFile) -> Iterator[tuple[int, bytes]]:
    """The markers, and the code fences that may stand around them."""
    import re

    line = 1
    for block in file.text_blocks():
        block = block.removeprefix(b"\xef\xbb\xbf")
        position = 0
        for match in re.finditer(MARKER, block):
            line += block.count(b"\n", position, match.start())
            position = match.start()
            yield line, match[0]
        line += block.count(b"\n", position)
