"""The files named by a patch in the `apply_patch` format, which OpenAI's models write."""

from __future__ import annotations

from collections.abc import Iterator


def files_in(patch: str) -> tuple[list[str], list[str]]:
    """The paths that the patch writes, and those that it deletes."""
    edited: list[str] = []
    deleted: list[str] = []
    for header, path in _headers(patch):
        if header in ("*** Add File", "*** Update File"):
            edited.append(path)
        elif header == "*** Delete File":
            deleted.append(path)
        elif header == "*** Move to" and edited:
            deleted.append(edited.pop())
            edited.append(path)
    return edited, deleted


def _headers(patch: str) -> Iterator[tuple[str, str]]:
    """Each header with its path. It may be indented, except in an update, where that is context."""
    in_update = False
    for line in patch.split("\n"):
        header, _, path = (line.rstrip() if in_update else line.strip()).partition(": ")
        if header.startswith("*** ") and path:
            in_update = header in ("*** Update File", "*** Move to")
            yield header, path
