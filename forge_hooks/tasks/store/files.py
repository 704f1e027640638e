"""A folder of task files, and edits to it that happen whole or not at all.

An edit is first written down in one file, and then carried out. After a kill, the next command
finds that file and finishes the job.
"""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from forge_hooks.core import state
from forge_hooks.core.errors import BadInput
from forge_hooks.core.markdown import split_lines
from forge_hooks.core.root import is_behind_link
from forge_hooks.core.text import decode, require_lossless
from forge_hooks.tasks.store import version

JOURNAL = ".pending.json"
VERSION = 1
MOST_BYTES = 10_000_000
HEAD_BYTES = 1024
UNDECODED = "\N{REPLACEMENT CHARACTER}"
# Tracked files that teammates add to at the same time, so git is message to keep both sides.
SHARED_LISTS = ("followups.md", "CONTEXT.md")
NON_BLOCKING = getattr(os, "O_NONBLOCK", 0)  # as for a named pipe; Windows has no such flag


class Folder:
    """`path` is relative to the repository, and every name is relative to `path`."""

    def __init__(self, root: str, path: str) -> None:
        self.root = root
        self.path = path
        self._checked_folders: set[str] = set()

    def shown(self, name: str) -> str:
        """The path from the top of the repository, as messages give it."""
        return f"{self.path}/{name}".rstrip("/")

    def full(self, name: str) -> str:
        """The absolute path. Raises `BadInput` if `..` or a link leads out of the folder."""
        shown = self.shown(name)
        parent, _, last = shown.rpartition("/")
        if parent not in self._checked_folders:
            folder = f"{self.root}/{parent}"
            if is_behind_link(folder):
                raise BadInput(f"{shown} lies outside {state.FOLDER}/ or behind a symbolic link")
            self._checked_folders.add(parent)
        if last == ".." or "\\" in shown:
            raise BadInput(f"{shown} lies outside {state.FOLDER}/")
        return f"{self.root}/{shown}"

    def has(self, name: str) -> bool:
        return os.path.lexists(self.full(name))

    def names(self, folder: str = "") -> list[str]:
        """The sorted names in a subfolder, without hidden ones."""
        try:
            found = os.listdir(self.full(f"{folder}/.".lstrip("/")))
        except (FileNotFoundError, NotADirectoryError):
            return []
        return sorted(name for name in found if name[0] != ".")

    def raw(self, name: str) -> bytes | None:
        """The file's bytes, or None if it is absent."""
        try:
            full = self.full(name)
            facts = os.lstat(full)
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(facts.st_mode) or facts.st_size > MOST_BYTES:
            raise BadInput(f"{self.shown(name)} must be a plain file of under 10 MB")
        with open(full, "rb") as file:
            return file.read()

    def read(self, name: str) -> str:
        """The file's text. Empty if it is absent."""
        return as_text(self.raw(name) or b"", self.shown(name))

    def read_heads(self, folder: str, names: list[str], ending: str = "") -> dict[str, bytes]:
        """The first bytes of each `folder/name + ending`, by name. Far quicker than `read`."""
        prefix = self.full(f"{folder}/.")
        starts = {}
        for name in names:
            try:
                starts[name] = _start_of(f"{prefix}/{name}{ending}")
            except OSError:
                continue
        return starts


class Transaction:
    """Moves, and then writes. Each is safe to repeat, so an interrupted edit can be finished."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.moves: dict[str, str] = {}
        self.writes: dict[str, str | None] = {}

    def move(self, source: str, target: str) -> None:
        if self.folder.has(target):
            raise BadInput(f"{self.folder.shown(target)} is in the way; move it aside")
        self.moves[source] = target

    def read(self, name: str) -> str:
        """The text as this edit leaves it."""
        if name in self.writes:
            return self.writes[name] or ""
        return self.folder.read(self._origin(name))

    def write(self, name: str, text: str | None) -> None:
        """Replace a file's text. None removes the file."""
        before = self.folder.read(self._origin(name))  # which refuses a newer format
        if text:
            self._require_lossless(name)
        if text and (not before or version.is_stated(before)):
            text = version.stamped(text)
        self.writes[name] = text

    def append(self, name: str, text: str, heading: str = "") -> None:
        self.write(name, f"{self.read(name).rstrip() or heading}\n\n{text.strip()}\n".lstrip())

    def commit(self) -> None:
        import json

        # Text can be carried out of a file that is then removed, as a merge does with a log.
        if any(UNDECODED in text for text in self.writes.values() if text):
            for name in self.writes:
                self._require_lossless(name)
        writes = []
        for name, text in self.writes.items():
            before = self.folder.raw(self._origin(name))
            if text and before and b"\r\n" in before:
                text = text.replace("\n", "\r\n")
            writes.append((name, _checksum(before), text))
        for source in self.moves:
            self.folder.full(source)  # a name that leads outside is refused before anything moves
        journal = {"version": VERSION, "moves": self.moves, "writes": writes}
        state.write(self.folder.root, self.folder.shown(JOURNAL), json.dumps(journal).encode())
        finish(self.folder)

    def _require_lossless(self, name: str) -> None:
        origin = self._origin(name)
        require_lossless(self.folder.raw(origin), self.folder.shown(origin))

    def _origin(self, name: str) -> str:
        """The file's path before the moves."""
        for source, target in self.moves.items():
            if f"{name}/".startswith(f"{target}/"):
                return source + name.removeprefix(target)
        return name


def finish(folder: Folder) -> None:
    """Carry out the edit in the journal, if there is one."""
    content = folder.raw(JOURNAL)
    if content is None:
        return
    from forge_hooks.core.documents import check_version, load_object
    from forge_hooks.core.mergeable import merge_by_union

    path = folder.shown(JOURNAL)
    journal = load_object(content, path)
    check_version(journal.get("version", VERSION), VERSION, path)
    if not _is_well_formed(journal):
        raise BadInput(f"{path} is damaged; delete it, and take the last step again")
    for source, target in journal["moves"].items():
        if folder.has(source) and not folder.has(target):
            os.rename(folder.full(source), state.prepare(folder.root, folder.shown(target)))
    for name, checksum, text in journal["writes"]:
        if name in SHARED_LISTS:
            merge_by_union(folder.root, f"**/{name}")
        # With another checksum, the write is done already, or someone has edited the file since.
        if _checksum(folder.raw(name)) == checksum:
            if text is not None:
                state.write(folder.root, folder.shown(name), text.encode(errors="replace"))
            elif folder.has(name):
                os.remove(folder.full(name))
    for name in [*journal["moves"], *(name for name, _, _ in journal["writes"])]:
        with suppress(OSError):  # the journal keeps the folder itself from being empty
            os.removedirs(os.path.dirname(folder.full(name)))
    os.remove(folder.full(JOURNAL))


def as_text(content: bytes, path: str) -> str:
    """The decoded text with `\\n` line endings. Raises `BadInput` for a newer format."""
    text = "\n".join(split_lines(decode(content)))
    version.require_known(text, path)
    return text


def _is_well_formed(journal: dict[str, object]) -> bool:
    def is_write(item: object) -> bool:
        match item:
            case [str(), int() | None, str() | None]:
                return True
        return False

    match journal:
        case {"moves": dict(moves), "writes": list(writes)}:
            return all(isinstance(to, str) for to in moves.values()) and all(map(is_write, writes))
    return False


def _start_of(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY | NON_BLOCKING)
    try:
        return os.read(descriptor, HEAD_BYTES)
    finally:
        os.close(descriptor)


def _checksum(content: bytes | None) -> int | None:
    from zlib import crc32

    return None if content is None else crc32(content)
