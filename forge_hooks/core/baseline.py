"""Where an agent's session began, and so which changes are its own.

They are what differs on disk from HEAD, plus what its own commits touched. Earlier dirt is not its
own, nor is a commit that predates the start, whether by checkout, merge, rebase or cherry-pick.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator, Sequence

from forge_hooks.core import copies, own_commits, state
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.git import Repository, names
from forge_hooks.core.session import BASELINE, Session, last_written
from forge_hooks.core.snapshot import CHANGED_NAMES, Commit, Overlay, WorkTree

VERSION = 1
RECENT = 10
# Of earlier dirt. The rest is known by size and time alone.
KEPT_FILES = 500
KEPT_BYTES = copies.MOST_BYTES // 2


def record_baseline(repo: Repository, session: Session, since: float | None = None) -> None:
    """Once per session: a resume keeps the baseline that it has.

    For a work tree that we learn of late, `since` is when the agent may have begun to write there.
    """
    if state.load_record(repo.root, session.file(BASELINE), VERSION):
        return
    head = repo.resolve("HEAD")
    disk = WorkTree(repo)
    paths = _dirty_paths(disk)
    if since is not None:
        paths = [path for path in paths if last_written(repo.root, path) / 1e9 < since]
    uncommitted = _describe_uncommitted(disk, paths)
    session.forget_old_ones()
    copies.prune(repo.root)
    refs = repo.ask("for-each-ref", "--sort=-committerdate", "--format=%(objectname)").split()
    record = {
        "head": head,
        "time": time.time() if since is None else since,
        "tips": list(dict.fromkeys(filter(None, [head, *refs]))),
        "moves": len(own_commits.reflog(repo)) if head else 0,
        "dirt": uncommitted,
    }
    state.save_record(repo.root, session.file(BASELINE), VERSION, record)


def session_change(repo: Repository) -> Change | None:
    """The changes of the agent that is running this command, if its start is on record."""
    session = Session.current(repo.root)
    baseline = session and Baseline(WorkTree(repo), session)
    return baseline.change() if baseline and baseline.recorded else None


def recent_changes(repo: Repository) -> Iterator[Change]:
    """The changes of the last few sessions in this checkout."""
    for session in Session.all_in(repo.root)[:RECENT]:
        yield Baseline(WorkTree(repo), session).change()


class Baseline:
    """With no record, as when the hooks were wired in mid-session, it is HEAD."""

    def __init__(self, disk: WorkTree, session: Session) -> None:
        self.disk = disk
        self.repo = disk.repo
        self.session = session
        record = state.load_record(session.root, session.file(BASELINE), VERSION) or {}
        self.recorded = bool(record)
        self.head: str | None = record.get("head")
        self.time: float = record.get("time", 0)
        self.tips: list[str] = record.get("tips", [])
        self.moves: int = record.get("moves", 0)  # the length of HEAD's reflog
        self.uncommitted = record.get("dirt", {})

    def change(self, only: Sequence[str] = (), preload: Iterable[str] = ()) -> Change:
        """`preload` names modules to import while git looks at the disk."""
        self.repo.open_reader()
        status = PendingStatus(self.repo) if only else None
        dirty = self.repo.not_ignored(*only) if only else _dirty_paths(self.disk, preload)
        committed = self._committed()
        # Each path, with the commit that holds it as it was before the agent came to it.
        origins = dict.fromkeys(dirty, "HEAD") | committed.origins
        paths = self.session.own_among((p for p in origins if not only or p in only), self.time)
        own = [path for path in paths if not self._predates(path)]
        earlier = {path: self._earlier(path, origins[path]) for path in own}
        befores = [earlier]
        # In a merge or a replay, what the other side brought is not the agent's work either.
        unfinished = [(other, dirty) for other in self.repo.merging()]
        for parent, touched in [*committed.sources, *unfinished]:
            shared = earlier.keys() & touched
            if shared:
                befores.append(earlier | {p: Commit(self.repo, parent).read(p) for p in shared})
        sides = [Change.compare(Overlay(self.disk, files), self.disk, own) for files in befores]
        change = Change.merge(sides) if sides[1:] else sides[0]

        def other_edits() -> list[str] | None:
            paths = status.paths_if_ready() if status else dirty
            return None if paths is None else [p for p in paths if p not in change.by_path]

        change.other_edits = other_edits
        return change

    def _predates(self, path: str) -> bool:
        """Whether the file is as it was at the start, on disk or on a branch or in a stash."""
        stamp = _stamp(self.repo, path)
        if path in self.uncommitted and self.uncommitted[path]["stamp"] == stamp:
            return True
        if not stamp or stamp[0] > PARSE_LIMIT:
            return False
        content = self.disk.read(path)
        # An unfinished merge has put the other side's files on disk, however new that side is.
        tips = [*self.repo.merging(), *self.tips[:RECENT]]
        return any(self.repo.read(f"{tip}:{path}") == content for tip in tips)

    def _earlier(self, path: str, origin: str) -> bytes | None:
        content = Commit(self.repo, origin).read(path)
        uncommitted = self.uncommitted.get(path)
        if not uncommitted or content != (self.head and Commit(self.repo, self.head).read(path)):
            return content
        # Version 0.1.0 kept each copy in the session's own folder.
        name = (
            self.session.file(uncommitted["copy"])
            if "copy" in uncommitted
            else uncommitted.get("stored")
        )
        if name:
            copy = state.read_local(self.repo.root, name)
            return content if copy is None else copy
        return content if uncommitted["stamp"] else None

    def _committed(self) -> own_commits.OwnCommits:
        if not self.recorded or self.repo.resolve("HEAD") in (None, self.head):
            return own_commits.OwnCommits()
        moves = own_commits.reflog(self.repo)
        own_moves = moves[: max(len(moves) - self.moves, 0)]
        return own_commits.find(self.repo, self.session, own_moves, self.tips, self.time)


class PendingStatus:
    """A running `git status` that nobody waits for, as it takes long in a large repository."""

    def __init__(self, repo: Repository) -> None:
        options = ("--porcelain", "-z", "--untracked-files=normal", "--no-renames")
        self._child = repo.start("status", *options)
        self._paths: list[str] | None = None

    def paths_if_ready(self) -> list[str] | None:
        if self._paths is None and self._child.process.poll() == 0:
            self._paths = [row[3:] for row in names(self._child.output())]
        return self._paths

    def __del__(self) -> None:
        self._child.stop()


def _describe_uncommitted(disk: WorkTree, paths: list[str]) -> dict[str, dict[str, object]]:
    """Each file's stamp and, for the smallest files, the name of a stored copy."""
    stamps = {path: _stamp(disk.repo, path) for path in paths}
    uncommitted: dict[str, dict[str, object]] = {path: {"stamp": stamps[path]} for path in paths}
    sizes = sorted((stamp[0], path) for path, stamp in stamps.items() if stamp)
    room = KEPT_BYTES
    for size, path in sizes[:KEPT_FILES]:
        if size <= min(room, PARSE_LIMIT):
            room -= size
            uncommitted[path]["stored"] = copies.store(disk.repo.root, disk.read(path) or b"")
    return uncommitted


def _dirty_paths(disk: WorkTree, preload: Iterable[str] = ()) -> list[str]:
    """Those that may differ from HEAD. The listing stays in `disk`, for the gates to reuse."""
    disk.start_listing()
    staged = disk.repo.start(*CHANGED_NAMES, "--cached")
    disk.preload(preload)
    paths = dict.fromkeys(disk.unstaged + names(staged.output()))
    # Git lists our caches too, until the first write has put their ignore rule in place.
    return [path for path in paths if not path.startswith(f"{state.LOCAL}/")]


def _stamp(repo: Repository, path: str) -> list[int] | None:
    if not WorkTree(repo).mode(path):
        return None
    facts = os.lstat(repo.path(path))
    return [facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns]
