"""How files and folders stand in a snapshot, and which parts of them differ from an earlier state.

A subject is a kind and a path in one string. Its stamp is cheap to make, and is the same only if
the subject is. Nothing is parsed until two stamps differ.
"""

from __future__ import annotations

import os
import stat
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from forge_hooks.core.config import Config
from forge_hooks.core.paths import DATA, DOCS, is_inside
from forge_hooks.core.snapshot import SUBMODULE, Snapshot
from forge_hooks.languages import JAVASCRIPT, language_of
from forge_hooks.project.evidence.database import Store
from forge_hooks.project.evidence.digests import Digests
from forge_hooks.project.evidence.model import (
    ALL_NAMES,
    BYTES,
    FILE,
    FOLDER,
    LOOSE,
    MODE,
    SYNTAX,
    TREE,
    VARIABLE,
    VISIBLE_NAMES,
    WITHOUT,
)
from forge_hooks.project.files import DOCS_FOLDERS, files_in

DISK = "d"  # the kind of a file that the snapshot does not hold: ignored, or outside the repository
ABSENT = "-"
NOT_HELD = "\n"  # ends a name that is on disk and not in the snapshot
LITTER = {
    ".DS_Store", ".coverage", ".forge", ".git", ".hypothesis", ".mypy_cache", ".pytest_cache",
    ".ruff_cache", "__pycache__",
}  # fmt: skip
SCRIPT_ENDINGS = (*JAVASCRIPT.suffixes, *JAVASCRIPT.embedded, ".json", ".node")
LARGEST_READ = 32_000_000  # bytes; a bigger file is known by its size and its time

IsChanged = Callable[[str], bool]  # takes the name of a part


def _all_parts(_part: str) -> bool:
    return True


class View:
    """Only `forge verify` has `variables`: a hook cannot know those that tests would get."""

    def __init__(
        self,
        snapshot: Snapshot,
        config: Config,
        store: Store,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self.variables = variables
        self.snapshot = snapshot
        self.files = files_in(snapshot, config)
        self.store = store
        self.digests = Digests(snapshot, store)
        self._stamps: dict[str, str] = {}
        self._listings: dict[str, bytes] = {}
        self._changes: dict[tuple[str, str], IsChanged | None] = {}

    def stamp(self, subject: str) -> str:
        if subject not in self._stamps:
            self._stamps[subject] = self._make_stamp(subject[0], subject[1:])
        return self._stamps[subject]

    def _make_stamp(self, kind: str, path: str) -> str:
        if kind == FILE:
            return " ".join(self.snapshot.as_run.get(path, (ABSENT,)))
        if kind == DISK:
            return self._disk_stamp(path)
        return "" if kind == VARIABLE else stamp_of(self.listing(kind + path))

    def _disk_stamp(self, path: str) -> str:
        try:
            status = os.stat(self.snapshot.repo.path(path))
        except OSError:
            return ABSENT
        if not stat.S_ISREG(status.st_mode):
            return ABSENT
        return f"{status.st_mode & 0o700:o} {status.st_size} {status.st_ctime_ns}"

    def checksum(self, path: str) -> str:
        """What tells a file on disk from one of the same size, on another machine too."""
        try:
            with open(self.snapshot.repo.path(path), "rb") as file:
                status = os.fstat(file.fileno())
                if status.st_size > LARGEST_READ:
                    return str(status.st_mtime_ns)
                return f"{zlib.crc32(file.read()):x}"
        except OSError:
            return ABSENT

    def listing(self, subject: str) -> bytes:
        """The rows of a folder or a tree."""
        if subject not in self._listings:
            rows = self._rows(subject[0], subject[1:])
            self._listings[subject] = os.fsencode("\0".join(sorted(rows)))
        return self._listings[subject]

    def _rows(self, kind: str, path: str) -> Iterable[str]:
        if kind == LOOSE:
            from forge_hooks.project.evidence import loose

            return loose.rows(self.snapshot, self.is_loadable, LITTER)
        return self._names(path) if kind == FOLDER else self._loadable(path)

    def _names(self, folder: str) -> set[str]:
        """A folder's name ends in a slash."""
        held = self._held_names.get(folder, set())
        plain = {name.rstrip("/") for name in held}
        try:
            with os.scandir(self.snapshot.repo.path(folder)) as found:
                others = [e for e in found if e.name not in plain and e.name not in LITTER]
                extra = {e.name + "/" * e.is_dir() + NOT_HELD for e in others}
        except OSError:
            return held
        return held | extra | {"./"}  # an empty folder is not an absent one

    @cached_property
    def _held_names(self) -> dict[str, set[str]]:
        folders: dict[str, set[str]] = {"": set()}
        for path, (mode, _) in self.snapshot.entries.items():
            folder, _, name = path.rpartition("/")
            name += "/" * (mode == SUBMODULE)
            while folder not in folders:
                folders[folder] = {name}
                folder, _, name = folder.rpartition("/")
                name += "/"
            folders[folder].add(name)
        folders[""].discard(".forge/")
        return folders

    def _loadable(self, place: str) -> Iterable[str]:
        folder, *apart = place.split(WITHOUT)
        left_out = tuple(f"{other}/" for other in apart)
        for path, (mode, blob) in self.snapshot.as_run.items():
            if is_inside(path, folder) and not path.startswith(left_out) and self.is_loadable(path):
                yield f"{mode} {'' if BYTES in apart else blob} {path}"

    def is_loadable(self, path: str) -> bool:
        """Whether code could load a file. A page counts if it lies among the sources."""
        if self.files.affects_tests(path):
            return True
        top, slash, _ = path.partition("/")
        is_apart = not slash or top.lower() in DOCS_FOLDERS or top.startswith(".")
        return not is_apart and self.files.kind(path) == DOCS

    def changes(self, subject: str, then: str) -> IsChanged | None:
        """Which parts of a subject differ from when it had that stamp. None if none does."""
        if subject[0] == VARIABLE:
            return self._variable_changes(subject[1:])
        now = self.stamp(subject)
        if subject[0] == DISK and then != ABSENT:
            return self._disk_changes(subject, then, now)
        if then == now:
            return None
        if (subject, then) not in self._changes:
            self._changes[subject, then] = self._compare(subject, then, now)
        return self._changes[subject, then]

    def _variable_changes(self, name: str) -> IsChanged | None:
        if self.variables is None:
            return None
        from forge_hooks.runners.python.recorder.variables import digest

        now = digest(self.variables, name)
        return lambda then: then != now

    def _disk_changes(self, subject: str, then: str, now: str) -> IsChanged | None:
        stamp, _, checksum = then.rpartition(" ")
        if stamp == now:
            return None
        if (subject, then) not in self._changes:
            is_alike = stamp.split()[:2] == now.split()[:2]
            is_same = is_alike and checksum == self.checksum(subject[1:])
            self._changes[subject, then] = None if is_same else _all_parts
        return self._changes[subject, then]

    def _compare(self, subject: str, then: str, now: str) -> IsChanged | None:
        kind = subject[0]
        if kind == FILE:
            return self._file_changes(subject[1:], then, now)
        earlier = self.store.copy(then)
        if earlier is None:  # as for `LOOSE`, whose listing is not kept
            return _all_parts
        before = set(rows_of(earlier))
        after = set(rows_of(self.listing(subject)))
        if kind == TREE:
            return lambda part: self._tree_differs(before - after, after - before, part)
        return _folder_changes(before ^ after)

    def _file_changes(self, path: str, then: str, now: str) -> IsChanged:
        old_mode, _, old_blob = then.partition(" ")
        new_mode, _, new_blob = now.partition(" ")
        if old_mode != new_mode:
            return _all_parts

        def is_changed(part: str) -> bool:
            if part in (BYTES, MODE):
                return part == BYTES
            old = self.digests.of(path, old_blob).get(part)
            return old is None or old != self.digests.of(path, new_blob).get(part)

        return is_changed

    def _tree_differs(self, lost: set[str], gained: set[str], litter: str) -> bool:
        before = _stamps_by_path(lost)
        after = _stamps_by_path(gained)
        for path in litter.split("\0"):
            before.pop(path, None)
            after.pop(path, None)
        if not all(map(self._is_stray, before.keys() ^ after.keys())):
            return True
        edited = before.keys() & after.keys()
        # Source among the fixtures is read as text, as an analyser's test reads `// want`.
        if not all(map(language_of, edited)) or any(map(self.files.is_sample, edited)):
            return True
        return any(self._file_changes(p, before[p], after[p])(SYNTAX) for p in edited)

    def _is_stray(self, path: str) -> bool:
        """Whether it is something like `out.txt`, which has appeared or is left out of a commit."""
        is_loose = "/" not in path
        is_there = os.path.lexists(self.snapshot.repo.path(path))
        return is_loose and is_there and self.files.kind(path) == DATA


def stamp_of(listing: bytes) -> str:
    from hashlib import blake2b

    return blake2b(listing, digest_size=12).hexdigest()


def rows_of(listing: bytes) -> list[str]:
    return os.fsdecode(listing).split("\0") if listing else []


def _stamps_by_path(rows: set[str]) -> dict[str, str]:
    fields = (row.split(" ", 2) for row in rows)
    return {path: f"{mode} {blob}" for mode, blob, path in fields}


def _folder_changes(differing: set[str]) -> IsChanged:
    names = {row.removesuffix(NOT_HELD).rstrip("/") for row in differing}
    parts = {ALL_NAMES, *names}
    for name in names:
        stem, _, ending = name.partition(".")
        if ending.rpartition(".")[2] in ("", "py", "pyc", "pyd", "so"):
            parts.add(f"{stem}/*")
        if name.endswith(SCRIPT_ENDINGS):  # `a.test.ts` is no rival of `a.ts`
            parts.add(f"{name.rpartition('.')[0]}/*")
        if stem:
            parts.add(VISIBLE_NAMES)
    return parts.__contains__
