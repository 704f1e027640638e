"""Our own lines inside a user's file, between two comments, so that they can be taken out again."""

from __future__ import annotations

import re
from collections.abc import Sequence


def render(owner: str, lines: Sequence[str], indent: str = "") -> str:
    """`owner` is the command that writes the block: `init` or `harden`."""
    marked = [f"# forge-hooks {owner}: begin", *lines, f"# forge-hooks {owner}: end"]
    return "".join(f"{indent}{line}\n" for line in marked)


def remove(text: str, owner: str) -> str:
    """The text without any of the owner's blocks."""
    if text and not text.endswith("\n"):
        return remove(text + "\n", owner).removesuffix("\n")
    return _pattern(owner).sub("", text)


def put(text: str, owner: str, block: str, position: int) -> str:
    """The text with the owner's block replaced where it stands, or inserted at `position`."""
    if text and not text.endswith("\n"):
        return put(text + "\n", owner, block, _past_end(text, position)).removesuffix("\n")
    found = _pattern(owner).search(text)
    if found:
        return text[: found.start()] + block + text[found.end() :]
    return insert(text, block, position)


def insert(text: str, block: str, position: int) -> str:
    """The text with one more block. If its last line had no line feed, it still has none."""
    if text and not text.endswith("\n"):
        return insert(text + "\n", block, _past_end(text, position)).removesuffix("\n")
    return text[:position] + block + text[position:]


def _past_end(text: str, position: int) -> int:
    return position + 1 if position == len(text) else position


def _pattern(owner: str) -> re.Pattern[str]:
    # In TOML a block may open a list: 'repos = [  # forge-hooks init: begin'
    marker = rf"(?:^|(?<=\[))[ \t]*# forge-hooks {owner}: "
    return re.compile(rf"{marker}begin\n.*?{marker}end\n", re.M | re.S)
