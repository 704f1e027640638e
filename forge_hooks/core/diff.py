"""Asking git which files and lines differ.

Names come from git's raw listing, since unidiff misreads odd ones, and hunks from unidiff, one file
at a time. Only their places are kept: the gates read content from the blobs.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from io import StringIO
from itertools import chain

from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.git import LARGE_FILE, Repository, names
from forge_hooks.core.text import whole_lines

SIZE_LIMIT = 500_000_000
MOST_HELD = 1_000_000  # bytes of hunks that may wait to be parsed
# Each flag overrides a personal setting that would hide a change or alter the output.
DIFF = (
    "-c", "diff.autoRefreshIndex=true", "-c", f"core.bigFileThreshold={LARGE_FILE}",
    "diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--submodule=short",
    "--ignore-submodules=dirty", "--find-renames", "-l1000", "--diff-algorithm=myers",
    "--indent-heuristic", "--inter-hunk-context=0", f"-O{os.devnull}", "--irreversible-delete",
    "--unified=0", "--raw", "-z", "--no-abbrev", "--patch",
)  # fmt: skip
# Every line of content starts with a sign, so none can pass for one of these.
FILE_START = b"\ndiff --git "
HUNK_START = b"\n@@ "
NO_LINES = b"\nBinary files "


class DiffEntry:
    """One path that differs. `added` is None where git gave no lines: binary, UTF-16 or large."""

    def __init__(
        self, status: str, path: str, mode: str, old_path: str | None = None, blob: str = ""
    ) -> None:
        self.status = status
        self.path = path
        self.old_path = old_path or path
        self.mode = mode
        self.blob = blob
        self.has_lines = False
        self.hunks = b""  # as git printed them, until `added` is first asked for

    @cached_property
    def added(self) -> list[range] | None:
        """The new lines. unidiff loads slowly, so a gate may start its child process first."""
        return _added_lines(self.hunks) if self.hunks else None


class Diff:
    """A running `git diff`."""

    def __init__(self, repo: Repository, *revisions: str) -> None:
        self._repo = repo
        self._child = repo.start(*DIFF, *revisions, "--")

    def entries(self) -> list[DiffEntry]:
        try:
            return self._read()
        except Incomplete:
            # In a repository that it will not open, `git diff` complains only of our options.
            self._repo.git("rev-parse", "--git-dir")
            raise

    def _read(self) -> list[DiffEntry]:
        chunks = self._child.chunks()
        listing = bytearray()
        for chunk in chunks:
            listing += chunk
            if listing.find(b"\0\0", -len(chunk) - 1) >= 0:
                break
        listing, _, first = listing.partition(b"\0\0")
        entries = list(_listed(names(bytes(listing).rstrip(b"\0") + b"\0") if listing else []))
        _read_hunks(entries, whole_lines(_limited(chain([bytes(first)], chunks))))
        return entries


def check_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise BadInput("the diff is over the limit of 500 MB; split the change, or use Git LFS")


def _limited(chunks: Iterator[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size = size + len(chunk)
        check_size(size)
        yield chunk


def _listed(fields: list[str]) -> Iterator[DiffEntry]:
    remaining = iter(fields)
    for facts in remaining:
        path = old_path = next(remaining)
        if facts.startswith("::") or facts.endswith(" U"):
            raise Incomplete(f"{path} has an unresolved conflict; resolve it and `git add` it")
        _, mode, _, blob, status = facts.split()
        if status[0] == "R":
            path = next(remaining)
        yield DiffEntry(status[0], path, mode, old_path, blob if blob.strip("0") else "")


def _read_hunks(entries: list[DiffEntry], patch: Iterator[bytes]) -> None:
    # A type change is printed as a deletion and then an addition.
    owners = (entry for entry in entries for _ in range(2 if entry.status == "T" else 1))
    held = 0
    for section, entry in zip(_sections(patch), owners, strict=False):
        header, start, hunks = section.partition(HUNK_START)
        held += len(hunks)
        entry.has_lines = NO_LINES not in header
        if not start or entry.status == "A":  # every line of a new file is new
            entry.added = [] if entry.has_lines else None
        elif held > MOST_HELD or entry.status == "T":
            entry.added = _added_lines(start + hunks)
        else:
            entry.hunks = start + hunks


def _sections(patch: Iterator[bytes]) -> Iterator[bytes]:
    """The patch of each file in turn. Git gives none for a file past `LARGE_FILE`."""
    held: list[bytes] | None = None
    for block in patch:
        rest, *starts = (b"\n" + block.removesuffix(b"\n")).split(FILE_START)
        if held is not None:
            held.append(rest)
        for start in starts:
            if held is not None:
                yield b"".join(held)
            held = [start]
    if held is not None:
        yield b"".join(held)


def _added_lines(hunks: bytes) -> list[range]:
    from unidiff.patch import PatchSet

    # Latin-1 takes any byte, and only a line feed may end a line.
    text = StringIO(f"--- a/file\n+++ b/file{hunks.decode('latin-1')}\n", newline="\n")
    [file] = PatchSet(text, metadata_only=True)
    spans = (range(hunk.target_start, hunk.target_start + hunk.target_length) for hunk in file)
    return list(filter(None, spans))
