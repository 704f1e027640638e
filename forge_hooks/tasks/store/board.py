"""The tasks of the current branch: a backlog, one active slot, and those that have left it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from forge_hooks.core import actor, scratch_git, state
from forge_hooks.core.config import Config, find_home
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.session import Session
from forge_hooks.core.text import did_you_mean
from forge_hooks.tasks.messages import EventLog
from forge_hooks.tasks.store import files
from forge_hooks.tasks.store.files import Folder, Transaction
from forge_hooks.tasks.store.task import (
    BACKLOG,
    DONE,
    DROPPED,
    PARKED,
    PLAN,
    RUN,
    RUNNING,
    SEALED,
    SLOT,
    STATUS,
    Task,
    slug_in,
)

BRANCHES = "branch"
USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


class Board:
    def __init__(self, start: str = ".") -> None:
        self.root = find_home(start)
        self.log = EventLog()
        self.config = Config.load(self.root)
        self.in_git = os.path.exists(f"{self.root}/.git")
        self.top = Folder(self.root, state.FOLDER)
        self.folder = self._branch_folder()
        session = Session.current(self.root)
        self.session = session.name if session else ""
        if self.folder.has(files.JOURNAL):
            with self.locked():
                self.log.add("recovered", "Finished a step that was cut short.")

    @cached_property
    def default_branch(self) -> str:
        """The setting, or without one the first of the usual names that this repository has."""
        named: str = self.config["defaultBranch"]
        if self.config.values.get("defaultBranch") or not self.in_git:
            return named
        current = self.repo.branch()  # which may have no commit yet
        for name in USUAL_DEFAULTS:
            places = (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
            if name == current or any(map(self.repo.resolve, places)):
                return name
        return named

    def _branch_folder(self) -> Folder:
        """`.forge/` on the default branch, and `.forge/branch/NAME/` on any other."""
        branch = self.repo.branch() if self.in_git else None
        if branch is None:
            cause = "HEAD is detached" if self.in_git else "this is not a git repository"
            self.log.add("warning", f"{cause}, so the tasks are those of {state.FOLDER}/")
            return self.top
        folder = Folder(self.root, f"{state.FOLDER}/{BRANCHES}/{branch}")
        default = self.default_branch
        # A guessed default, such as `master`, keeps its own folder if that already holds tasks.
        if branch == self.config["defaultBranch"] or (branch == default and not folder.names()):
            return self.top
        if branch != default and branch.lower() == default.lower():
            self.log.add("warning", f"defaultBranch is {default}; did you mean {branch}?")
        elif not folder.names() and (self.top.has(PLAN) or self.top.names(BACKLOG)):
            message = f"each branch has its own tasks; those in {state.FOLDER}/ wait on {default}"
            self.log.add("warning", message)
        return folder

    @property
    def levels(self) -> list[Folder]:
        """The folders that hold lessons: the top level, and then the branch's."""
        return [self.top] if self.folder is self.top else [self.top, self.folder]

    @cached_property
    def repo(self) -> Repository:
        if self.in_git:
            return Repository(self.root)
        # Evidence needs git to list and hash the files, and an empty repository of our own will do.
        own = state.prepare(self.root, f"{state.LOCAL}/git")
        repo = Repository(self.root, {**os.environ, "GIT_DIR": own, "GIT_WORK_TREE": self.root})
        scratch_git.create(repo)
        return repo

    @cached_property
    def trusted_config(self) -> Config:
        """The settings, without an agent's own edits to what is code and how it is tested."""
        if not actor.is_agent():
            return self.config
        from forge_hooks.core.change import Change

        known = Change.tree(self.repo, ()).config
        if known.values == self.config.values:
            return known
        from forge_hooks.core.baseline import session_change

        change = session_change(self.repo)  # it knows of a person's edit from before the session
        return change.config if change else known

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the board's lock. Read and edit inside this whenever the board is to change."""
        with state.lock(self.root, "tasks"):
            files.finish(self.folder)
            yield

    @contextmanager
    def editing(self) -> Iterator[Transaction]:
        """A transaction, committed at the end. An exception inside leaves every file as it was."""
        edit = Transaction(self.folder)
        yield edit
        edit.commit()

    def active(self) -> Task | None:
        occupied = any(map(self.folder.has, (PLAN, RUN, STATUS, RUNNING)))
        return Task(self.folder, SLOT) if occupied else None

    def backlog(self) -> list[Task]:
        """The queued tasks, in the order in which they run."""
        names = [name for name in self.folder.names(BACKLOG) if name.lower().endswith(".md")]
        tasks = [Task(self.folder, BACKLOG, name) for name in names]
        return sorted(tasks, key=lambda task: (task.plan.rank, task.slug))

    def in_place(self, place: str) -> list[Task]:
        return [Task(self.folder, place, name) for name in self._folders(place)]

    def parked(self) -> list[Task]:
        """The started tasks outside the slot, including any that another tool left half sealed."""
        unsure = (Task(self.folder, DONE, name) for name in self._maybe_unsealed)
        return self.in_place(PARKED) + [task for task in unsure if task.stage != SEALED]

    @cached_property
    def _maybe_unsealed(self) -> list[str]:
        """The names in `done/` whose STATUS.md does not say `status: done` near its start."""
        starts = self.folder.read_heads(DONE, self._folders(DONE), f"/{STATUS}")
        return [name for name, start in starts.items() if b"\nstatus: done" not in start]

    def in_progress(self) -> list[Task]:
        """The tasks that are started and not sealed, the active one first."""
        return self._in_slot() + self.parked()

    def sealed_as(self, slug: str) -> list[Task]:
        names = (name for name in self.folder.names(DONE) if slug_in(name) == slug)
        tasks = (Task(self.folder, DONE, name) for name in names)
        return [task for task in tasks if task.stage == SEALED]

    def everything(self) -> list[Task]:
        """Open tasks first, then the sealed from the newest, then the dropped."""
        started = self._in_slot() + self.in_place(PARKED)
        sealed = [Task(self.folder, DONE, name) for name in self.sealed_names()]
        return started + self.backlog() + sealed + self.in_place(DROPPED)

    def sealed_names(self) -> list[str]:
        """The names in `done/`, the newest first."""

        def when(name: str) -> str:
            is_older_form = name[4:5] == "-"  # `2026-01-31-slug`, beside `260131-120000-slug`
            return name[2:10].replace("-", "") if is_older_form else name

        return sorted(self._folders(DONE), key=when, reverse=True)

    def find(self, name: str) -> Task:
        """The task with this slug, number or folder name. Raises `BadInput` if there is none."""
        tasks = self.everything()
        for task in tasks:
            if task.is_called(name):
                return task
        hint = did_you_mean(name, (task.slug for task in tasks))
        raise BadInput(f"no task in {self.folder.path}/ is named {name!r}{hint}")

    def _in_slot(self) -> list[Task]:
        task = self.active()
        return [task] if task else []

    def _folders(self, place: str) -> list[str]:
        try:
            entries = list(os.scandir(self.folder.full(f"{place}/.")))
        except (FileNotFoundError, NotADirectoryError):
            return []
        return sorted(e.name for e in entries if e.name[0] != "." and e.is_dir())
