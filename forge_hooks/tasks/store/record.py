"""What forge itself saw of a task. STATUS.md is text that anyone can type; this is what backs it.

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
    from typing import Any

    from forge_hooks.project.evidence.assessment import Assessment
    from forge_hooks.tasks.store.board import Board
    from forge_hooks.tasks.store.task import Task

VERSION = 1


class Tree:
    """The files on disk at one moment."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.disk = WorkTree(board.repo)

    @cached_property
    def blobs(self) -> dict[str, str]:
        return _blobs(self.disk)

    @cached_property
    def code(self) -> str:
        """The fingerprint that test evidence goes by."""
        return evidence.fingerprint(self.disk, self.board.trusted_config)

    @cached_property
    def whole(self) -> str:
        """Prose included, since a check or a person may have judged that."""
        return evidence.digest(self.blobs)

    @cached_property
    def tests(self) -> evidence.Record | None:
        """The last `forge verify` of this code, unless its pass has lapsed or was overturned."""
        run = evidence.latest(self.board.root, self.code)
        return None if run and run.status == PASS and not self.results.is_verified else run

    @cached_property
    def results(self) -> Assessment:
        """What stands for these files, whoever ran the tests."""
        from forge_hooks.project.evidence.assessment import assess

        return assess(Change.worktree(self.board.repo))

    def code_among(self, paths: list[str]) -> list[str]:
        files = files_in(WorkTree(self.board.repo), self.board.trusted_config)
        return [path for path in paths if files.kind(path) != DOCS]


class TaskRecord:
    def __init__(self, board: Board, task: Task) -> None:
        self.board = board
        self.task = task
        self.name = f"tasks{board.folder.path.removeprefix(state.FOLDER)}/{task.safe_slug}.json"
        self.facts: dict[str, Any] = state.load_record(board.root, self.name, VERSION) or {}

    def save(self, **facts: object) -> None:
        self.facts |= facts
        state.save_record(self.board.root, self.name, VERSION, self.facts)

    def begin(self) -> None:
        """A task's first start."""
        self.facts = {"began": time.time_ns()}
        self.adopt_plan()
        self.watch()

    def adopt_plan(self) -> None:
        """Hold the task to its plan as it is now. Only a person does so after the start."""
        self.facts |= {"checks": self.task.plan.checks, "tdd": False}
        self.facts["tdd"] = self.tdd

    def watch(self) -> None:
        """From now on, whatever changes on disk is this task's doing."""
        if self.facts.get("files") is None:
            self.save(files=Tree(self.board).blobs, proof=None)

    def rest(self, changed: list[str]) -> None:
        """The task leaves the slot, and later changes are those of others."""
        self.save(changed=changed, files=None, lane=None)

    @property
    def is_resting(self) -> bool:
        return "changed" in self.facts and self.facts.get("files") is None

    def changed(self, tree: Tree) -> list[str]:
        paths = set(self.facts.get("changed", ()))
        if not self.is_resting:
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
        """Once it has applied to a task, it goes on applying."""
        if self.facts.get("tdd"):
            return True
        marker = self.task.plan.choice("tdd")
        return marker == "on" if marker else bool(self.board.config["tdd"])

    @property
    def began(self) -> int:
        """In nanoseconds. A task that began elsewhere is as old as its plan."""
        began = self.facts.get("began")
        if began:
            return int(began)
        plan = self.task.folder.full(self.task.file(PLAN))
        return os.stat(plan).st_mtime_ns if self.task.has(PLAN) else 0

    def _presumed_start(self) -> dict[str, str]:
        """The commit that it names, or else the last one from before the plan."""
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
