"""The work tree as the store knows it: which blob each path holds, kept up to date."""

from __future__ import annotations

import os
import sqlite3
from functools import cached_property

from forge_hooks import languages
from forge_hooks.atlas import STORE, has_store, store
from forge_hooks.atlas.source import SourceFile
from forge_hooks.core.config import Config
from forge_hooks.core.errors import Incomplete
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project.files import Files, files_in, is_installed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from forge_hooks.core.snapshot import WorkTree

    T = TypeVar("T")

# The most that a hook parses while someone waits.
QUICK_FILES = 40
QUICK_BYTES = 400_000
SPARE_BLOBS = 2_000  # kept for other branches, or as many as the tree has if that is more
SUFFIXES = tuple(languages.BY_SUFFIX)
REGULAR = "100"  # how the mode of anything but a link or a submodule starts


class NotBuilt(Incomplete):
    """Catching up would take longer than a hook may."""

    def __init__(self) -> None:
        super().__init__("the atlas is not built yet")


class AtlasIndex:
    """Without `build`, it raises `NotBuilt` in place of parsing more than a few files."""

    def __init__(self, tree: WorkTree, *, build: bool) -> None:
        self.repo = tree.repo
        self._build = build
        self.parsed = 0
        self.tree = tree
        self._files: dict[str, SourceFile] = {}
        is_open = has_store(self.repo.root) and self._open_early()
        self.keys = _keys(tree.staged)  # while git looks at the disk
        self.entries = tree.entries
        self.project = FileTree(tree.entries, tree.read)
        for path in tree.unstaged:
            self.keys.pop(path, None)
        self.keys |= _keys({p: tree.entries[p] for p in tree.unstaged if p in tree.entries})
        if not (build or has_store(self.repo.root) or len(self.keys) <= QUICK_FILES):
            raise NotBuilt
        try:
            if not is_open:
                self._open()
            self._catch_up()
        except sqlite3.Error as error:
            self._recover(error)

    @cached_property
    def kinds(self) -> Files:
        """What each path is, under the settings on disk."""
        return files_in(self.tree, Config.load(self.repo.root))

    def file(self, path: str, *, keep: bool = True) -> SourceFile:
        found = self._files.get(path)
        if found is None:
            found = SourceFile(path, self.read("facts", path))
            if keep:
                self._files[path] = found
        return found

    def stored(self, path: str, blob: str) -> SourceFile | None:
        """Another version of a file, if it was ever read."""
        key = blob + path[path.rfind(".") :]
        facts = self._ask(lambda: key in self._ids and self._store.read("facts", self._ids[key]))
        return SourceFile(path, facts) if facts else None

    def read(self, column: str, path: str) -> bytes:
        return self._ask(lambda: self._store.read(column, self._ids[self.keys[path]]))

    def holding(self, word: str, column: str | None = None) -> list[str]:
        """The files that hold an identifier, in any letter case; `column` may be `defined`."""
        if not word.replace("$", "_").replace("#", "_").isidentifier():
            return []
        ids = self._ask(lambda: self._store.holding(word, column))
        return sorted(path for id in ids for path in self._paths.get(id, ()))

    @cached_property
    def defined_words(self) -> str:
        """Every name that is defined, with a space on both sides."""
        rows = self._ask(lambda: [w for id, w in self._store.defined_words() if id in self._paths])
        return f" {' '.join(rows)} "

    def check(self) -> None:
        """Rebuild the store if it holds damage that no query would notice."""
        if self.parsed < len(set(self.keys.values())):
            self._ask(lambda: self._store.check())

    def forget_old_blobs(self) -> None:
        unused = sorted(id for id in self._ids.values() if id not in self._paths)
        oldest = unused[: -max(SPARE_BLOBS, len(self.keys))]
        if oldest:
            self._ask(lambda: self._store.remove(oldest))

    def _open(self) -> None:
        self._store = store.Store(self.repo.root)
        self._ids = self._store.ids()

    def _open_early(self) -> bool:
        """While git lists the tree. Whatever goes wrong is met again, and mended, afterwards."""
        try:
            self._open()
        except sqlite3.Error:
            return False
        return True

    def _catch_up(self) -> None:
        missing = {}
        for path in [path for path, key in self.keys.items() if key not in self._ids]:
            if os.path.isfile(self.repo.path(path)):
                missing[self.keys[path]] = path
            else:  # a sparse checkout leaves files out
                del self.keys[path]
        if missing:
            self._parse(missing)
            self._ids |= self._store.ids(after=max(self._ids.values(), default=0))
        self._paths: dict[int, list[str]] = {}
        for path, key in self.keys.items():
            if key not in self._ids:
                raise store.DamagedStore("a row that was just written is gone")
            self._paths.setdefault(self._ids[key], []).append(path)

    def _parse(self, missing: dict[str, str]) -> None:
        jobs = [(self.repo.path(path), key) for key, path in missing.items()]
        if not self._build and not _is_quick([path for path, _ in jobs]):
            raise NotBuilt
        from forge_hooks.atlas.reading import read_all
        from forge_hooks.core.progress import Progress

        stored_as: dict[str, str] = {}
        with Progress("Reading code", len(jobs)) as progress:
            for batch in read_all(jobs):
                self._store.add(row for _, row in batch)
                stored_as |= {expected: row[0] for expected, row in batch}
                progress.advance(len(batch))
        self._store.settle()
        if any(expected != key for expected, key in stored_as.items()):
            self.keys = {path: stored_as.get(key, key) for path, key in self.keys.items()}
        self.parsed += len(jobs)

    def _ask(self, question: Callable[[], T]) -> T:
        try:
            return question()
        except sqlite3.Error as error:
            self._recover(error)
            return question()

    def _recover(self, error: sqlite3.Error) -> None:
        try:
            if not store.is_damage(error):
                raise error
            store.discard(self.repo.root)
            self._open()
            self._catch_up()
        except sqlite3.Error as cause:
            raise Incomplete(f"cannot use .forge/local/{STORE}: {cause}") from None


def _keys(entries: dict[str, tuple[str, str]]) -> dict[str, str]:
    """For each source file, its row: the same blob is read differently under another suffix."""
    return {
        path: blob + path[path.rfind(".") :]
        for path, (mode, blob) in entries.items()
        if path.endswith(SUFFIXES) and mode.startswith(REGULAR) and not is_installed(path)
    }


def _is_quick(paths: list[str]) -> bool:
    return len(paths) <= QUICK_FILES and sum(map(os.path.getsize, paths)) <= QUICK_BYTES
