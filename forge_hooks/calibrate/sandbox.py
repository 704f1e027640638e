"""A scratch clone in which a change is staged and judged, as it would be at `git commit`."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from forge_hooks.core import actor, config, scratch_git, state, waivers
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository, foreign_environment
from forge_hooks.core.invocation import own_command
from forge_hooks.core.process import Child
from forge_hooks.core.snapshot import Commit
from forge_hooks.core.verdict import EXIT_STATUS, Verdict
from forge_hooks.gates import floor
from forge_hooks.languages.python.environment import find_environment
from forge_hooks.verify import scratch
from forge_hooks.verify.session import with_trusted_confinement
from forge_hooks.verify.workspace import Workspace

# Each would make the hook act for someone else, or on another change.
HOST_VARIABLES = (*actor.AGENT_VARIABLES, "FORGE_ENFORCE", "PRE_COMMIT")


class _Staged(Change):
    """A change whose strictness we set, whether a person or an agent runs the calibration."""

    strict = False


def last_commit(repo: Repository) -> Workspace:
    """The workspace to measure: HEAD, under today's settings."""
    head = repo.resolve("HEAD")
    if not head:
        raise BadInput("this repository has no commit yet, so there is nothing to measure")
    settings = with_trusted_confinement(repo, config.Config.load(repo.root))
    return Workspace.of(Commit(repo, head), settings)


@contextmanager
def sandbox_of(space: Workspace) -> Iterator[Sandbox]:
    with scratch.copy_of(space) as copy:
        yield Sandbox(copy)


class Sandbox:
    def __init__(self, copy: Workspace) -> None:
        self._copy = copy
        self._env = {k: v for k, v in foreign_environment().items() if k not in HOST_VARIABLES}
        self._env["GIT_LFS_SKIP_SMUDGE"] = "1"
        self._settings = {
            config.PATH: _settings_for(copy),
            waivers.PATH: state.read(copy.origin, waivers.PATH),
        }
        with self.open() as repo:
            scratch_git.refresh(repo)
        self._apply_settings()

    def open(self) -> closing[Repository]:
        return closing(Repository(self._copy.root, self._env))

    def stage_commit(self, commit: str) -> None:
        """Check out the commit's parent, and stage the commit's changes on it."""
        with self.open() as repo:
            scratch_git.stage_commit(repo, commit)
        self._apply_settings()

    def stage_file(self, path: str, content: bytes) -> None:
        self._copy.write(path, content)
        with self.open() as repo:
            scratch_git.stage(repo, path)

    def judge(self, gates: Iterable[str] | None = None, *, strict: bool) -> Verdict:
        """`strict` holds the author to an agent's standard."""
        with self.open() as repo:
            change = _Staged.staged(repo)
            assert isinstance(change, _Staged)
            change.by_agent = False
            change.strict = strict
            return floor.judge(change, gates)

    def time_hook(self) -> float:
        """The seconds that the real `forge precommit` takes, from its start to its exit."""
        began = time.perf_counter()
        command = own_command("precommit")
        Child(command, self._copy.root, env=self._env, ok=EXIT_STATUS.values()).output()
        return time.perf_counter() - began

    def _apply_settings(self) -> None:
        """Today's settings and waivers hold for every commit, however old."""
        for path, content in self._settings.items():
            if content is not None or os.path.exists(self._copy.path(path)):
                self._copy.write(path, content)


def _settings_for(copy: Workspace) -> bytes | None:
    """The user's settings, naming the Python environment if it cannot be found from the copy."""
    found = find_environment(copy.origin, copy.config)
    if found and (copy.config["python"] or not find_environment(copy.root, copy.config)):
        return json.dumps(copy.config.values | {"python": found.python}).encode()
    return state.read(copy.origin, config.PATH)
