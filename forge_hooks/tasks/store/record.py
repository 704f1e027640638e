"""What forge itself observed of a task. It backs STATUS.md, which anyone can edit.

It lives in `local/`, which the guard keeps agents out of. Without it a task is verified again.
"""

from __future__ import annotations

import os
import time
from functools import cached_property

from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.paths import DOCS
from forge_hooks.core.snapshot import Commit, Snapshot, WorkTree
from forge_hooks.core.verdict import PASS
from forge_hooks.project import evidence
from forge_hooks.project.files import files_in
from forge_hooks.tasks.store.task import PLAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Unpack

    from forge_hooks.project.evidence.assessment import Assessment
    from forge_hooks.tasks.store.board import Board
    from forge_hooks.tasks.store.facts import TaskFacts
    from forge_hooks.tasks.store.task import Task

VERSION = 1


class Tree:
    """The files on disk at one moment."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.disk = WorkTree(board.repo)

    @cached_property
    def blobs(self) -> dict[str, str]:
        """Each path's blob id."""
        return _blobs(self.disk)

    @cached_property
    def fingerprint(self) -> str:
        """The digest of the code alone, under which test evidence is stored."""
        return evidence.fingerprint(self.disk, self.board.trusted_config)

    @cached_property
    def digest(self) -> str:
        """The digest of all files, with docs, which a check or a person may have judged."""
        return evidence.digest(self.blobs)

    @cached_property
    def tests(self) -> evidence.Record | None:
        """The last `forge verify` of this code, unless its pass has lapsed or was overturned."""
        run = evidence.latest(self.board.root, self.fingerprint)
        return None if run and run.status == PASS and not self.results.is_verified else run

    @cached_property
    def results(self) -> Assessment:
        """What stands for these files, whoever ran the tests."""
        from forge_hooks.project.evidence.assessment import assess

        return assess(Change.worktree(self.board.repo))

    def code_among(self, paths: list[str]) -> list[str]:
        """The paths that are not documentation."""
        files = files_in(WorkTree(self.board.repo), self.board.trusted_config)
        return [path for path in paths if files.kind(path) != DOCS]


class TaskRecord:
    def __init__(self, board: Board, task: Task) -> None:
        self.board = board
        self.task = task
        self.name = f"tasks{board.folder.path.removeprefix(state.FOLDER)}/{task.safe_slug}.json"
        stored = state.load_record(board.root, self.name, VERSION) or {}
        self.facts: TaskFacts = stored  # type: ignore[assignment]  # only `save` writes the file

    def save(self, **facts: Unpack[TaskFacts]) -> None:
        self.facts |= facts
        state.save_record(self.board.root, self.name, VERSION, self.facts)

    def begin(self) -> None:
        """Reset the record for the task's first start."""
        self.facts = {"began": time.time_ns()}
        self.adopt_plan()
        self.start_tracking()

    def adopt_plan(self) -> None:
        """Take the checks and `tdd` from the current plan. After the start, only a person may."""
        self.facts |= {"checks": self.task.plan.checks, "tdd": False}
        self.facts["tdd"] = self.tdd

    def start_tracking(self) -> None:
        """From now on, count every change on disk as this task's."""
        if self.facts.get("files") is None:
            self.save(files=Tree(self.board).blobs, proof=None)

    def pause_tracking(self, changed: list[str]) -> None:
        """Keep the paths changed so far, and count no later change. The task leaves the slot."""
        self.save(changed=changed, files=None, lane=None)

    @property
    def is_paused(self) -> bool:
        return "changed" in self.facts and self.facts.get("files") is None

    def changed(self, tree: Tree) -> list[str]:
        """The paths that the task has changed."""
        paths = set(self.facts.get("changed", ()))
        if not self.is_paused:
            before = self.facts.get("files")
            if before is None:
                before = self._presumed_start()
            paths |= {path for path, _ in before.items() ^ tree.blobs.items()}
        return sorted(paths)

    @property
    def checks(self) -> list[str]:
        """The plan's checks, and those that it began with: an agent cannot edit one away."""
        return list(dict.fromkeys([*self.facts.get("checks", ()), *self.task.plan.checks]))

    @property
    def tdd(self) -> bool:
        """Whether the task needs a failing test first. Once on, it stays on."""
        if self.facts.get("tdd"):
            return True
        marker = self.task.plan.choice("tdd")
        return marker == "on" if marker else bool(self.board.config["tdd"])

    @property
    def began(self) -> int:
        """The start time in nanoseconds. For a task begun in another checkout, its plan's mtime."""
        began = self.facts.get("began")
        if began:
            return int(began)
        plan = self.task.folder.full(self.task.file(PLAN))
        return os.stat(plan).st_mtime_ns if self.task.has(PLAN) else 0

    def _presumed_start(self) -> dict[str, str]:
        """The blobs of the task's base commit, or else of the last commit before it began."""
        repo = self.board.repo
        if not repo.resolve("HEAD"):
            return {}
        base = self.task.base and repo.resolve(self.task.base)
        earlier = repo.last_commit_before(self.began // 10**9)
        return _blobs(Commit(repo, base or earlier or "HEAD"))


def _blobs(snapshot: Snapshot) -> dict[str, str]:
    return {
        path: blob
        for path, (_, blob) in snapshot.entries.items()
        if not path.startswith(f"{state.FOLDER}/") and "__pycache__/" not in path
    }
