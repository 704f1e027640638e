"""A user's file as text to edit, and back to bytes that differ only where the text does."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from difflib import SequenceMatcher


def to_text(content: bytes) -> str:
    """The text with plain line feeds and no byte order mark. No other byte is lost."""
    return _decode(content).replace("\r\n", "\n")


def to_bytes(text: str, old: bytes) -> bytes:
    """`text` saved as `old` was. Each line that both have keeps its own line end."""
    saved = _lines(_decode(old))
    wanted = _lines(text)
    # Most lines decide: macOS's ignore rule `Icon\r\r\n` does not make a file CRLF.
    line_end = "\r\n" if 2 * old.count(b"\r\n") > old.count(b"\n") else "\n"
    lines = [line.replace("\n", line_end) for line in wanted]
    matcher = SequenceMatcher(None, _lines(to_text(old)), wanted)
    for old_start, new_start, count in matcher.get_matching_blocks():
        lines[new_start : new_start + count] = saved[old_start : old_start + count]
    mark = BOM_UTF8 if old.startswith(BOM_UTF8) else b""
    return mark + "".join(lines).encode("utf-8", "surrogateescape")


def _decode(content: bytes) -> str:
    return content.decode("utf-8-sig", "surrogateescape")


def _lines(text: str) -> list[str]:
    """Each line with its end. `str.splitlines` would also break at a lone carriage return."""
    return re.findall(r".*\n|.+", text)
