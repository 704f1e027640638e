"""Where an agent's session began, and so which changes are its own.

They are what differs on disk from HEAD, plus what its own commits touched. Earlier dirt is not its
own, nor is a commit that predates the start, whether by checkout, merge, rebase or cherry-pick.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence

from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.git import Repository, names
from forge_hooks.core.session import BASELINE, Session
from forge_hooks.core.snapshot import CHANGED_NAMES, Commit, Overlay, WorkTree

VERSION = 1
RECENT = 10
# Of earlier dirt. The rest is known by size and time alone.
KEPT_FILES, KEPT_BYTES = 500, 50_000_000


def record_baseline(repo: Repository, session: Session) -> None:
    """Once per session: a resume keeps the baseline that it has."""
    if state.load_record(repo.root, session.file(BASELINE), VERSION):
        return
    head, disk, room = repo.resolve("HEAD"), WorkTree(repo), KEPT_BYTES
    dirt: dict[str, dict[str, object]] = {}
    for number, path in enumerate(_dirty_paths(disk)):
        dirt[path] = {"stamp": (stamp := _stamp(repo, path))}
        if stamp and number < KEPT_FILES and stamp[0] <= min(room, PARSE_LIMIT):
            room -= stamp[0]
            dirt[path]["copy"] = copy = f"dirt/{number}"
            target = state.prepare_file(repo.root, f"{state.LOCAL}/{session.file(copy)}")
            state.write_atomically(target, disk.read(path) or b"", 0o600)  # it may be private
    refs = repo.ask("for-each-ref", "--sort=-committerdate", "--format=%(objectname)").split()
    record = {
        "head": head,
        "time": time.time(),
        "tips": list(dict.fromkeys(filter(None, [head, *refs]))),
        "moves": len(_reflog(repo)) if head else 0,
        "dirt": dirt,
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
        self.disk, self.repo, self.session = disk, disk.repo, session
        record = state.load_record(session.root, session.file(BASELINE), VERSION) or {}
        self.recorded = bool(record)
        self.head: str | None = record.get("head")
        self.time: float = record.get("time", 0)
        self.tips: list[str] = record.get("tips", [])
        self.moves: int = record.get("moves", 0)  # the length of HEAD's reflog
        self.dirt = record.get("dirt", {})

    def change(self, only: Sequence[str] = ()) -> Change:
        self.repo.open_reader()
        committed, merged = self._committed()  # first, as git may still be looking at the disk
        dirty = self.repo.not_ignored(*only) if only else _dirty_paths(self.disk)
        # Each path, with the commit that holds it as it was before the agent came to it.
        origins = dict.fromkeys(dirty, "HEAD") | committed
        paths = self.session.own_among((p for p in origins if not only or p in only), self.time)
        own = [path for path in paths if not self._predates(path)]
        earlier = {path: self._earlier(path, origins[path]) for path in own}
        befores = [earlier]
        # Where the agent has merged, what the other parent brought is not its work either.
        for parent, touched in [*merged, *((other, dirty) for other in self.repo.merging())]:
            if shared := earlier.keys() & touched:
                befores.append(earlier | {p: Commit(self.repo, parent).read(p) for p in shared})
        sides = [Change.compare(Overlay(self.disk, files), self.disk, own) for files in befores]
        return Change.merge(sides) if sides[1:] else sides[0]

    def _predates(self, path: str) -> bool:
        """Whether the file is as it was at the start, on disk or on a branch or in a stash."""
        stamp = _stamp(self.repo, path)
        if path in self.dirt and self.dirt[path]["stamp"] == stamp:
            return True
        if not stamp or stamp[0] > PARSE_LIMIT:
            return False
        content = self.disk.read(path)
        # An unfinished merge has put the other side's files on disk, however new that side is.
        tips = [*self.repo.merging(), *self.tips[:RECENT]]
        return any(self.repo.read(f"{tip}:{path}") == content for tip in tips)

    def _earlier(self, path: str, origin: str) -> bytes | None:
        content = Commit(self.repo, origin).read(path)
        dirt = self.dirt.get(path)
        if not dirt or content != (self.head and Commit(self.repo, self.head).read(path)):
            return content
        if "copy" in dirt:
            copy = state.read_local(self.repo.root, self.session.file(dirt["copy"]))
            return content if copy is None else copy
        return content if dirt["stamp"] else None

    def _committed(self) -> tuple[dict[str, str], list[tuple[str, list[str]]]]:
        """The paths of the agent's own commits, each with the parent of the first to touch it.

        And the other parents of its merges, each with the paths that the merge touched.
        """
        if not self.recorded or (head := self.repo.resolve("HEAD")) in (None, self.head):
            return {}, []
        moves = _reflog(self.repo)
        # A rebase changes a commit's id, and keeps its author's time and its subject.
        made_here = {
            mark
            for action, mark in moves[: max(len(moves) - self.moves, 0)]
            if action.startswith(("commit", "revert"))
        }
        email = self.repo.setting("user.email")
        origins: dict[str, str] = {}
        merged = []
        for (commit, *parents), author, mark, paths in self._new_commits(head or ""):
            in_another_worktree = author == email and int(mark.split()[0]) > self.time
            if mark in made_here or in_another_worktree:
                origins |= dict.fromkeys(paths, f"{commit}^")
                merged += [(parent, paths) for parent in parents[1:]]
        return origins, merged

    def _new_commits(self, head: str) -> Iterator[tuple[list[str], str, str, list[str]]]:
        """Newest first, each with its parents. A merge lists the files that differ from all."""
        feed = "\n".join([head, *(f"^{tip}" for tip in self.tips)]).encode()
        log = self.repo.git(
            "log", "--ignore-missing", "--stdin", "--topo-order", "--no-show-signature", "--root",
            "--no-renames", "--no-relative", "-c", "--name-only", "-z",
            "--format=%x01%H %P%x00%ae%x00%at %s", feed=feed,
        )  # fmt: skip
        for entry in log.split(b"\1")[1:]:
            ids, author, mark, *paths = names(entry)
            yield ids.split(), author, mark, [path.removeprefix("\n") for path in paths if path]


def _dirty_paths(disk: WorkTree) -> list[str]:
    """Those that may differ from HEAD. The listing stays in `disk`, for the gates to reuse."""
    disk.start_listing()
    staged = disk.repo.start(*CHANGED_NAMES, "--cached")
    return list(dict.fromkeys(disk.unstaged + names(staged.output())))


def _stamp(repo: Repository, path: str) -> list[int] | None:
    if not WorkTree(repo).mode(path):
        return None
    facts = os.lstat(repo.path(path))
    return [facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns]


def _reflog(repo: Repository) -> list[tuple[str, str]]:
    """HEAD's moves, newest first: what moved it, and its commit's author time and subject."""
    rows = names(
        repo.git("log", "-g", "-z", "--no-show-signature", "--format=%gs%n%at %s", "HEAD", "--")
    )
    return [row.partition("\n")[::2] for row in rows]
