"""The change that a gate judges: two snapshots, the files between them, and who made it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import cached_property

from forge_hooks.core import actor, config, trust
from forge_hooks.core.changed_file import ADDED, DELETED, MODIFIED, RENAMED, ChangedFile
from forge_hooks.core.diff import Diff, DiffEntry, check_size
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import UNTRACKED, Repository, names
from forge_hooks.core.paths import matches, suffix
from forge_hooks.core.snapshot import Commit, Index, Snapshot, WorkTree
from forge_hooks.core.verdict import ERROR, WARNING, Severity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Parsed = TypeVar("Parsed")


class Scope(StrEnum):
    STAGED = "staged"
    RANGE = "range"
    WORKTREE = "worktree"
    TREE = "tree"  # it has no "before": whole files are judged as if every line were new


STAGED, RANGE, WORKTREE, TREE = Scope


class Change:
    """Build one with a class method. Git starts at once and is read when `files` is first used."""

    def __init__(
        self,
        scope: Scope,
        before: Snapshot,
        after: Snapshot,
        entries: Callable[[], list[DiffEntry]],
    ) -> None:
        self.scope = scope
        self.before = before
        self.after = after
        self.repo = after.repo
        self.by_agent = actor.is_agent()  # an agent's host sets this for its hook events
        self.sides: list[Change] = []  # in a merge: the whole difference from each parent
        # The paths that differ from HEAD too, and are no part of this. None if that is not known.
        self.other_edits: Callable[[], list[str] | None] = list if scope == STAGED else lambda: None
        self._entries = entries

    @classmethod
    def staged(cls, repo: Repository) -> Change:
        """What `git commit` would record. For a merge, only what no parent already has."""
        head = Commit(repo, "HEAD")
        index = Index(repo)
        change = cls(STAGED, head, index, Diff(repo, "--cached").entries)
        repo.load_index()
        others = repo.merging()
        if others:
            sides = [
                cls(STAGED, Commit(repo, other), index, Diff(repo, "--cached", other).entries)
                for other in others
            ]
            return cls.merge([change, *sides])
        return change

    @classmethod
    def range(cls, repo: Repository, base: str, tip: str = "HEAD") -> Change:
        """What `tip` adds since it left `base`."""
        return cls.between(repo, repo.fork_point(base, tip), repo.resolve(tip) or tip)

    @classmethod
    def between(cls, repo: Repository, old: str | None, new: str) -> Change:
        """Two commits or trees as they are. With no `old`, the history starts at its root."""
        before = Commit(repo, old) if old else Snapshot(repo)
        diff = Diff(repo, old or repo.empty_tree(), new)
        return cls(RANGE, before, Commit(repo, new), diff.entries)

    @classmethod
    def merge(cls, sides: list[Change]) -> Change:
        """What a merge itself adds, given its difference from each parent, first parent first."""
        ours = sides[0]
        change = cls(ours.scope, ours.before, ours.after, lambda: ours._listed)
        change.sides = sides
        return change

    @classmethod
    def worktree(cls, repo: Repository, base: str = "HEAD") -> Change:
        """Everything on disk that differs from `base`, untracked files included."""
        disk = WorkTree(repo)
        untracked = repo.start(*UNTRACKED)
        commit = repo.resolve(base) if base == "HEAD" else base
        diff = Diff(repo, commit or repo.empty_tree())

        def entries() -> list[DiffEntry]:
            found = {entry.path: entry for entry in diff.entries()}
            for path in names(untracked.output()):
                mode = disk.mode(path)
                if mode:  # one that git calls deleted has only left the index
                    found[path] = DiffEntry(MODIFIED if path in found else ADDED, path, mode)
            return list(found.values())

        change = cls(WORKTREE, Commit(repo, commit) if commit else Snapshot(repo), disk, entries)
        if base == "HEAD":
            change.other_edits = list
        return change

    @classmethod
    def compare(cls, before: Snapshot, after: WorkTree, paths: Iterable[str]) -> Change:
        """Those of `paths` that differ between any snapshot and the disk."""

        def entries() -> list[DiffEntry]:
            found = []
            for path in paths:
                old = _checksum(before, path)
                new = _checksum(after, path)
                if old != new:
                    status = ADDED if old is None else DELETED if new is None else MODIFIED
                    found.append(
                        (DiffEntry(status, path, after.mode(path) or "000000"), old or new)
                    )
            return _with_renames(found)

        return cls(WORKTREE, before, after, entries)

    @classmethod
    def tree(cls, repo: Repository, paths: Iterable[str] | None = None) -> Change:
        """Whole files as they are on disk: these, or every tracked one."""
        disk = WorkTree(repo)

        def entries() -> list[DiffEntry]:
            chosen = dict.fromkeys(names(repo.git("ls-files", "-z")) if paths is None else paths)
            return [DiffEntry(ADDED, path, mode) for path in chosen if (mode := disk.mode(path))]

        return cls(TREE, Snapshot(repo), disk, entries)

    @cached_property
    def _listed(self) -> list[DiffEntry]:
        return self._entries()

    @cached_property
    def files(self) -> list[ChangedFile]:
        """Every file of the change, deleted and ignored ones too."""
        files = [ChangedFile(entry, self.before, self.after, self.config) for entry in self._listed]
        for side in self.sides[1:]:
            files = [file for file in files if file.path in side.by_path]
            for file in files:
                file.keep_only(side.by_path[file.path].added)
        if self.scope != TREE:
            self._check_size(files)
        return files

    @cached_property
    def by_path(self) -> dict[str, ChangedFile]:
        return {file.path: file for file in self.files}

    @cached_property
    def judged(self) -> list[ChangedFile]:
        """`files` without those that the `paths.ignore` setting names."""
        ignored = self.config.paths.get("ignore")
        return [file for file in self.files if not (ignored and matches(file.path, ignored))]

    def select(self, *suffixes: str) -> list[ChangedFile]:
        """The judged regular files with one of these endings."""
        return [file for file in self.judged if file.is_regular and suffix(file.path) in suffixes]

    @cached_property
    def config(self) -> config.Config:
        return self.read_trusted(config.PATH, config.Config.parse)

    def read_trusted(self, path: str, parse: Callable[[bytes | None], Parsed]) -> Parsed:
        """A damaged version that this change replaces counts as absent, so it can be mended."""
        content = self.trusted(path)
        try:
            return parse(content)
        except BadInput:
            if self.scope == RANGE or content == WorkTree(self.repo).read(path):
                raise
            return parse(None)

    def trusted(self, path: str) -> bytes | None:
        """The version of a settings or waiver file that applies to this change.

        A range takes its own. Otherwise it is the one on disk, unless an agent is driving and no
        person has approved that version: then it is the one from before the change.
        """
        if self.scope == RANGE:
            return self.after.read(path)
        current = WorkTree(self.repo).read(path)
        if not self.by_agent:
            return current
        earlier = (Commit(self.repo, "HEAD") if self.scope == TREE else self.before).read(path)
        if current == earlier or trust.is_approved(self.repo.root, path, current):
            return current
        return current if self.is_inherited(path, current) else earlier

    def is_inherited(self, path: str, content: bytes | None) -> bool:
        """Whether this is a merge that takes each line from a parent, and drops none they share."""
        versions = (content, *(side.before.read(path) for side in self.sides))
        own, *parents = ({line.rstrip(b",") for line in (v or b"").splitlines()} for v in versions)
        return bool(parents) and set.intersection(*parents) <= own <= set.union(*parents)

    @property
    def strict(self) -> bool:
        """Whether the author is held to an agent's standard."""
        return self.by_agent or actor.is_enforced()

    @property
    def conduct_severity(self) -> Severity:
        """For faults that stop an agent and only warn a person."""
        return ERROR if self.strict else WARNING

    def _check_size(self, files: list[ChangedFile]) -> None:
        """Count the large text files, which git left out of its patch."""
        unsized = {entry.path: entry.blob for entry in self._listed if not entry.has_lines}
        blobs = [
            unsized[file.path]
            for file in files
            if unsized.get(file.path) and file.is_regular and file.content is None
            if next(file.text_blocks(), None)
        ]
        if blobs:
            query = ("cat-file", "--batch-check=%(objectsize)")
            check_size(sum(map(int, self.repo.git(*query, feed="\n".join(blobs).encode()).split())))


def _checksum(snapshot: Snapshot, path: str) -> bytes | None:
    from _blake2 import blake2b  # hashlib would load OpenSSL, for 3 ms

    chunks = snapshot.chunks(path)
    if chunks is None:
        return None
    digest = blake2b()
    for chunk in chunks:
        digest.update(chunk)
    return digest.digest()


def _with_renames(found: list[tuple[DiffEntry, bytes | None]]) -> list[DiffEntry]:
    """Join each new file to a deleted one that has its content or, failing that, its name."""
    gone = {entry.path: checksum for entry, checksum in found if entry.status == DELETED}
    by_content = {checksum: path for path, checksum in gone.items()}
    by_name = {path.rpartition("/")[2]: path for path in gone}
    for entry, checksum in found:
        origin = by_content.get(checksum) or by_name.get(entry.path.rpartition("/")[2])
        if entry.status == ADDED and origin and gone.pop(origin, None):
            entry.status = RENAMED
            entry.old_path = origin
    return [entry for entry, _ in found if entry.status != DELETED or entry.path in gone]
