"""Which gates have already found nothing in exactly this change.

An agent's bytes are judged after the edit, at Stop and at commit. The costly gates do it once.
Only silence is kept, and only an agent's, whose standard is the stricter one.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from forge_hooks import __version__
from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import DELETED, ChangedFile
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import suffix, upward
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.languages import LANGUAGES
from forge_hooks.project.files import DOCS_SUFFIXES

RECORD = "cleared"
KEPT = 30
# None of these reads prose. The last two also depend on which tests have failed.
BY_CODE = ("symbols", "syntax")
BY_CODE_AND_TESTS = ("shortcuts", "weakening")
GATES = BY_CODE + BY_CODE_AND_TESTS


class Clearances:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.root = change.repo.root
        self._files = [file for file in change.files if not _is_prose(file.path, file.old_path)]
        self._marks = (state.read_local(self.root, RECORD) or b"").decode("latin-1").split()

    def covers(self, gate: str) -> bool:
        if gate not in GATES or not (self._marks and self._is_whole()):
            return False
        is_seen = any(mark.startswith(self._edits) for mark in self._marks)  # the cheap part
        return is_seen and self._mark(gate) in self._marks

    def add(self, silent: Iterable[str]) -> None:
        gates = [gate for gate in silent if gate in GATES]
        if gates and self.change.by_agent and self._is_whole() and self._is_still_on_disk():
            marks = dict.fromkeys([*map(self._mark, gates), *self._marks])
            with suppress(OSError, BadInput):  # where nothing can be kept, they are judged again
                state.write_local(self.root, RECORD, " ".join(list(marks)[:KEPT]).encode("latin-1"))

    def _is_whole(self) -> bool:
        """Whether HEAD and this change, every byte of which is at hand, make up all the code."""
        if not self._files or self.change.sides or any(map(_is_unread, self._files)):
            return False
        others = self.change.other_edits()
        return others is not None and _is_prose(*others)

    def _is_still_on_disk(self) -> bool:
        """False if a file was edited while it was judged, as a resolver reads the disk."""
        disk = WorkTree(self.change.repo)
        return all(disk.read(file.path) == file.content for file in self._files)

    def _mark(self, gate: str) -> str:
        tests = self._test_results if gate in BY_CODE_AND_TESTS else None
        return self._edits + _digest(ascii((gate, self._setting, tests)).encode())

    @cached_property
    def _edits(self) -> str:
        edits = sorted(
            (file.path, file.old_path, file.mode, _digest(file.old_content), _digest(file.content))
            for file in self._files
        )
        return _digest(ascii(edits).encode())

    @cached_property
    def _setting(self) -> str:
        """A digest of the commit, the settings and the installed packages."""
        head = self.change.repo.resolve("HEAD")
        facts = (__version__, head, self.change.config.values, self._installed())
        return _digest(ascii(facts).encode())

    @cached_property
    def _test_results(self) -> tuple[str, int]:
        return _stamp(state.local_path(self.root, state.RESULTS))

    def _installed(self) -> list[tuple[str, int]]:
        """Installing or removing a package changes the time of the folder that holds it."""
        folders = {up for file in self._files for up in upward(file.path.rpartition("/")[0])}
        paths = [path for file in self._files for path in (file.path, file.old_path)]
        parts = (each.installs for each in LANGUAGES if any(map(each.is_concerned_by, paths)))
        homes = {
            home
            for part in filter(None, parts)
            for folder in folders
            for home in part.homes(self.root, self.change.config, folder)
        }
        return sorted(map(_stamp, homes))


def _is_prose(*paths: str) -> bool:
    return all(suffix(path) in DOCS_SUFFIXES for path in paths)


def _is_unread(file: ChangedFile) -> bool:
    """A link, a submodule or a file too large to parse."""
    return file.content is None and file.status != DELETED


def _stamp(path: str) -> tuple[str, int]:
    return path, os.stat(path).st_mtime_ns if os.path.exists(path) else 0


def _digest(content: bytes | None) -> str:
    from _blake2 import blake2s  # hashlib would load OpenSSL, for 3 ms

    return "" if content is None else blake2s(content, digest_size=16).hexdigest()
