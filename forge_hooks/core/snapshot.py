"""The files of a repository at one moment: a commit, the index or the work tree."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib import import_module

from forge_hooks.core.git import Repository, names
from forge_hooks.core.process import CHUNK, Child
from forge_hooks.core.untracked import LEDGER, Untracked

PLAIN_MODE = "100644"
EXECUTABLE = "100755"
SYMLINK = "120000"
SUBMODULE = "160000"
CHANGED_NAMES = (
    "-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z", "--no-renames",
    "--no-relative", "--ignore-submodules=dirty", f"-O{os.devnull}",
)  # fmt: skip
BUT_THE_LEDGER = ("--", f":(exclude){LEDGER}")
STAGED_FILES = ("ls-files", "-svz", *BUT_THE_LEDGER)
Pending = Callable[[], list[str]]  # waits for a search that has begun, and returns its paths


class Snapshot:
    """Holds no files itself: it is the "before" of a first commit and of a whole-tree check."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo

    def chunks(self, path: str) -> Iterator[bytes] | None:
        """The file piece by piece, or None when it is absent. A symlink gives its target's name."""
        return None

    def read(self, path: str) -> bytes | None:
        chunks = self.chunks(path)
        return None if chunks is None else b"".join(chunks)

    def holds(self, path: str) -> bool:
        """Whether the file is there. A listing that has been made answers sooner than git."""
        if "entries" in vars(self):
            return path in self.entries
        return self.chunks(path) is not None

    @cached_property
    def entries(self) -> dict[str, tuple[str, str]]:
        """Every path but the ledger's, with its mode and a blob id that is the same everywhere."""
        return {}

    @property
    def as_run(self) -> dict[str, tuple[str, str]]:
        """The entries that a program would find, which git's account of the disk may not be."""
        return self.entries

    def grep(self, words: Iterable[str], globs: Sequence[str] = ()) -> list[str]:
        """The text files that hold any of these whole words."""
        return self.start_grep(words, globs)()

    def start_grep(self, words: Iterable[str], globs: Sequence[str]) -> Pending:
        return list

    def differing_on_disk(self, globs: Sequence[str] = ()) -> list[str]:
        """Tracked paths whose work-tree file is not what this snapshot holds."""
        return self.start_comparing(globs)()

    def start_comparing(self, globs: Sequence[str]) -> Pending:
        return list

    def _start_diff(self, *arguments: str) -> Pending:
        diff = self.repo.start(*CHANGED_NAMES, *arguments)
        return lambda: names(diff.output())

    def _start_grep(self, where: str, words: Iterable[str], globs: Sequence[str]) -> Pending:
        patterns = b"\n".join(_as_content(words))
        if not patterns:
            return list
        flags = ("-lzIwF", "--no-color", "--no-recurse-submodules", "-f", "-")
        grep = self.repo.start("grep", *flags, where, "--", *globs, feed=patterns, ok=(0, 1))
        return lambda: names(grep.output())


class Commit(Snapshot):
    """A commit or a tree. `HEAD` before the first commit holds no files."""

    def __init__(self, repo: Repository, rev: str) -> None:
        super().__init__(repo)
        self.rev = rev

    def chunks(self, path: str) -> Iterator[bytes] | None:
        return self.repo.chunks(f"{self.rev}:{path}")

    @cached_property
    def _unborn(self) -> bool:
        return self.rev == "HEAD" and not self.repo.resolve("HEAD")

    @cached_property
    def entries(self) -> dict[str, tuple[str, str]]:
        rows = [] if self._unborn else names(self.repo.git("ls-tree", "-rz", self.rev))
        split = (row.partition("\t") for row in rows if f"\t{LEDGER}" not in row)
        return {path: (facts[:6], facts.rpartition(" ")[2]) for facts, _, path in split}

    def start_grep(self, words: Iterable[str], globs: Sequence[str]) -> Pending:
        found = list if self._unborn else self._start_grep(self.rev, words, globs)
        return lambda: [name.removeprefix(f"{self.rev}:") for name in found()]

    def start_comparing(self, globs: Sequence[str]) -> Pending:
        rev = self.repo.empty_tree() if self._unborn else self.rev
        return self._start_diff(rev, "--", *globs)


class Index(Snapshot):
    """What the next commit will hold."""

    def chunks(self, path: str) -> Iterator[bytes] | None:
        return self.repo.chunks(f":0:{path}")

    @cached_property
    def entries(self) -> dict[str, tuple[str, str]]:
        return _staged(self.repo.git(*STAGED_FILES))

    def start_grep(self, words: Iterable[str], globs: Sequence[str]) -> Pending:
        return self._start_grep("--cached", words, globs)

    def start_listing_changes(self) -> Child:
        """Begin to list the paths that differ from HEAD. `names` reads the output."""
        return self.repo.start(*CHANGED_NAMES, "--cached", *BUT_THE_LEDGER)

    def start_comparing(self, globs: Sequence[str]) -> Pending:
        return self._start_diff("--", *globs)


class WorkTree(Snapshot):
    """The files on disk that git does not ignore. Listings are made once: take a new one later."""

    _listings: tuple[Child, Untracked, Child] | None = None

    def chunks(self, path: str) -> Iterator[bytes] | None:
        mode = self.mode(path)
        if mode == SYMLINK:
            return iter([os.fsencode(os.readlink(self.repo.path(path)))])
        if mode:
            return _read_file(self.repo.path(path))
        return Index(self.repo).chunks(path) if path in self.repo.left_out else None

    def mode(self, path: str) -> str | None:
        """None for all but files and symlinks: a sandbox puts device files in the work tree."""
        full = self.repo.path(path)
        if os.path.islink(full):
            return SYMLINK
        if os.path.isfile(full):
            return EXECUTABLE if os.stat(full).st_mode & 0o100 else PLAIN_MODE
        return None

    def start_listing(self) -> tuple[Child, Untracked, Child]:
        """Set git to look at the disk, which is the slow part of `unstaged` and `entries`."""
        self._listings = self._listings or (
            self.repo.start(*STAGED_FILES),
            Untracked(self.repo),
            self.repo.start(*CHANGED_NAMES, *BUT_THE_LEDGER),
        )
        return self._listings

    def preload(self, modules: Iterable[str]) -> None:
        """Import these modules of ours for as long as git is still looking at the disk."""
        _, untracked, changed = self.start_listing()
        for module in modules:
            if None not in (untracked.child.process.poll(), changed.process.poll()):
                return
            import_module(f"forge_hooks.{module}")

    @cached_property
    def staged(self) -> dict[str, tuple[str, str]]:
        """The index's `entries`. They are ready long before git has seen the disk."""
        return _staged(self._index_rows)

    @cached_property
    def unstaged(self) -> list[str]:
        """The paths that differ from the index, untracked ones included."""
        _, untracked, changed = self.start_listing()
        return untracked.paths(self.staged) + names(changed.output())

    @cached_property
    def _index_rows(self) -> bytes:
        return self.start_listing()[0].output()

    @cached_property
    def entries(self) -> dict[str, tuple[str, str]]:
        return self._read_anew(dict(self.staged), self.unstaged)

    @cached_property
    def as_run(self) -> dict[str, tuple[str, str]]:
        """Git reports no edit to a file marked `--assume-unchanged` or `--skip-worktree`."""
        entries = self.entries
        if (b"\0" + self._index_rows).count(b"\0H ") >= len(self.staged):  # none has a mark
            return entries
        left_out = self.repo.left_out
        return self._read_anew(dict(entries), set(self.repo.unwatched()) - left_out)

    def _read_anew(
        self, entries: dict[str, tuple[str, str]], paths: Iterable[str]
    ) -> dict[str, tuple[str, str]]:
        files = {}
        for path in paths:
            was = entries.pop(path, ("", ""))[0]
            mode = self.mode(path)
            if mode == SYMLINK:
                entries[path] = (mode, self.repo.blob_id(self.read(path) or b""))
            elif mode:
                files[path] = self._mode_when_added(mode, was)
            elif was == SUBMODULE and os.path.exists(self.repo.path(f"{path}/.git")):
                inner = ("--git-dir", f"{path}/.git", "rev-parse", "HEAD")
                entries[path] = (was, self.repo.ask(*inner))
        if files:  # git does the hashing, so that line-ending rules give the ids of `git add`
            listing = b"".join(map(_quoted, files))
            blobs = self.repo.git("hash-object", "--stdin-paths", feed=listing).decode().split()
            entries |= {p: (m, blob) for (p, m), blob in zip(files.items(), blobs, strict=True)}
        return entries

    def start_grep(self, words: Iterable[str], globs: Sequence[str]) -> Pending:
        return self._start_grep("--untracked", words, globs)

    def _mode_when_added(self, on_disk: str, staged: str) -> str:
        """Git keeps a file's mode where the disk's means nothing, as on a Windows share."""
        kept = staged if staged == EXECUTABLE else PLAIN_MODE
        return on_disk if on_disk == kept or self.repo.trusts_modes else kept


class Overlay(Snapshot):
    """Another snapshot with some files replaced. None stands for an absent file."""

    def __init__(self, base: Snapshot, files: Mapping[str, bytes | None]) -> None:
        super().__init__(base.repo)
        self.base = base
        self.files = files

    def chunks(self, path: str) -> Iterator[bytes] | None:
        if path not in self.files:
            return self.base.chunks(path)
        content = self.files[path]
        return None if content is None else iter([content])

    @cached_property
    def entries(self) -> dict[str, tuple[str, str]]:
        entries = {path: e for path, e in self.base.entries.items() if path not in self.files}
        for path, content in self.files.items():
            if content is not None:
                is_executable = self.base.entries.get(path, ("", ""))[0] == EXECUTABLE
                mode = EXECUTABLE if is_executable else PLAIN_MODE
                entries[path] = (mode, self.repo.blob_id(content))
        return entries

    def start_grep(self, words: Iterable[str], globs: Sequence[str]) -> Pending:
        import re

        words = list(words)
        wanted = _as_content(words)
        if not wanted:
            return list
        pattern = rb"(?<!\w)(?:%b)(?!\w)" % b"|".join(map(re.escape, wanted))
        of_base = self.base.start_grep(words, globs)
        own = [p for p in self._replaced(globs) if re.search(pattern, self.files[p] or b"")]
        return lambda: [path for path in of_base() if path not in self.files] + own

    def start_comparing(self, globs: Sequence[str]) -> Pending:
        of_base = self.base.start_comparing(globs)
        return lambda: list({*of_base(), *self._replaced(globs)})

    def _replaced(self, globs: Sequence[str]) -> list[str]:
        from fnmatch import fnmatchcase

        return [p for p in self.files if not globs or any(fnmatchcase(p, glob) for glob in globs)]


def _as_content(words: Iterable[str]) -> list[bytes]:
    """In UTF-8, whatever the locale. No text file holds a NUL, and git refuses to look for one."""
    return [word.encode(errors="surrogateescape") for word in words if "\0" not in word]


def _staged(listing: bytes) -> dict[str, tuple[str, str]]:
    """Each row is a tag, a mode, a blob id and a stage, of fixed width, then a tab and the path."""
    tab = listing.find(b"\t")
    return {row[tab + 1 :]: (row[2:8], row[9 : tab - 2]) for row in names(listing)}


def _read_file(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk


def _quoted(path: str) -> bytes:
    escaped = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return os.fsencode(f'"{escaped}"\n')
