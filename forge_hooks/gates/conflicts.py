"""Conflict markers that a merge left behind."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED, ChangedFile
from forge_hooks.core.paths import DATA, DOCS, TEST, suffix
from forge_hooks.core.text import decode
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict
from forge_hooks.languages import language_of
from forge_hooks.project.files import files_of, kind_of

OPEN = b"<" * 7
CLOSE = b">" * 7
# A row of `=` alone is a heading's underline, so only the outer markers count.
MARKER = r"(<{7}|>{7})(?: (.*))?"
# Git labels a side with a ref, a commit or a path. An edit block has `SEARCH` or `ORIGINAL`.
KEYWORD = r"[A-Z]{4,}(?: [A-Z]+)*"
MERGE_TOOL_KEYWORDS = {"HEAD", "LOCAL", "REMOTE", "BASE", "OURS", "THEIRS", "MINE", "YOURS"}
QUOTING_SUFFIXES = (".patch", ".diff", ".rej", ".orig", ".snap")
CAUSE = "a conflict marker was left in"
FIX = "keep the lines that belong, and delete the markers"


class Marker:
    def __init__(self, line: int, sign: str, label: str, *, in_code_block: bool) -> None:
        self.line = line
        self.opens = sign.startswith("<")
        self.label = label
        self.in_code_block = in_code_block

    @property
    def has_keyword(self) -> bool:
        """Whether the label is a word of some other format, which no merge would write."""
        return bool(re.fullmatch(KEYWORD, self.label)) and self.label not in MERGE_TOOL_KEYWORDS


def check(change: Change) -> Verdict:
    suspects = (
        file
        for file in change.judged
        if suffix(file.path) not in QUOTING_SUFFIXES and file.may_add(OPEN, CLOSE)
    )
    return Verdict(finding for file in suspects for finding in _findings(change, file))


def _findings(change: Change, file: ChangedFile) -> Iterator[Finding]:
    """One finding for each conflict, at its first marker."""
    is_merge = bool(change.sides)  # then a marker that no parent has is git's, wherever it stands
    holds_examples = _holds_examples(change, file)
    opening = None
    for marker in _markers(file):
        closes_block = opening is not None and not marker.opens
        opening = marker if marker.opens else None
        if closes_block or not file.adds(marker.line) or (marker.opens and marker.has_keyword):
            continue
        is_example = (holds_examples or marker.in_code_block) and not is_merge
        # Git always labels its markers. A lone `REPLACE` ends a block that opens mid-line.
        is_certain = marker.label and not marker.has_keyword and not is_example
        severity = ERROR if is_certain else WARNING
        yield Finding(
            "conflicts", "conflict-marker", severity, CAUSE,
            path=file.path, line=marker.line, fix=FIX,
        )  # fmt: skip


def _markers(file: ChangedFile) -> Iterator[Marker]:
    from forge_hooks.core.code_blocks import CodeBlocks

    is_text = kind_of(file) in (DOCS, DATA)  # Markdown has many suffixes, such as Cursor's `.mdc`
    code_blocks = CodeBlocks(file.path) if is_text else None
    blocks = (decode(block).removesuffix("\n") for block in file.text_blocks())
    lines = (line.rstrip() for block in blocks for line in block.split("\n"))
    for number, line in enumerate(lines, 1):
        in_code_block = code_blocks is not None and code_blocks.holds(line)
        found = re.fullmatch(MARKER, line)
        if found:
            yield Marker(number, found[1], found[2] or "", in_code_block=in_code_block)


def _holds_examples(change: Change, file: ChangedFile) -> bool:
    """Whether the markers are likely to be the input of a tool that deals with conflicts.

    So they are in a fixture or in a test's strings, if it is new or already had such markers.
    """
    had_markers = b"\n" + OPEN + b" " in b"\n" + (file.old_content or b"")
    if not had_markers and (file.status != ADDED or kind_of(file) != TEST):
        return False
    if files_of(change).is_sample(file.path):
        return True
    language = language_of(file.path)
    if not (language and language.syntax and file.content):
        return False
    return not language.syntax.faults(file.path, file.content)  # else some stand outside a string
