"""The version of the task files' format. A file that states none is of version 1."""

from __future__ import annotations

from forge_hooks.core.errors import BadInput
from forge_hooks.tasks.store import markdown

MARKER = "forge-format"
VERSION = 1


def is_stated(text: str) -> bool:
    return MARKER in text and MARKER in markdown.markers(text)


def require_known(text: str, path: str) -> None:
    found = markdown.markers(text).get(MARKER) if MARKER in text else None
    if found not in (None, str(VERSION)):
        raise BadInput(f"{path} has format version {found}; upgrade forge-hooks to read it")


def stamped(text: str) -> str:
    """The text with the version marker on line 2, since line 1 says what kind of file it is."""
    return markdown.with_marker(text, MARKER, VERSION, at=1)
