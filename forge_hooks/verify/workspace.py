"""Where tests run: the user's tree or a scratch copy, and the Python that goes with it."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property

from forge_hooks.core.config import Config
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import is_inside
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.python.environment import Environment, find_environment
from forge_hooks.project.files import Files, files_in
from forge_hooks.project.suites import find_suites
from forge_hooks.runners.layout import Suite
from forge_hooks.verify import temporary
from forge_hooks.verify.confine import Confinement
from forge_hooks.verify.process import Deadline, Log, start_logged
from forge_hooks.verify.process_tree import Leader


@dataclass
class Workspace:
    """`root` holds the files of `snapshot`. Environments always come from the user's tree."""

    snapshot: Snapshot
    config: Config
    suites: list[Suite]
    root: str
    watch: Deadline = field(default_factory=Deadline)
    confinement: Confinement = field(default_factory=Confinement)

    @classmethod
    def of(cls, snapshot: Snapshot, config: Config) -> Workspace:
        """The user's own tree, with the suites that the snapshot holds."""
        return cls(snapshot, config, find_suites(snapshot, config), snapshot.repo.root)

    @property
    def origin(self) -> str:
        return self.snapshot.repo.root

    @property
    def is_copy(self) -> bool:
        return self.root != self.origin

    def start(self, argv: Sequence[str], cwd: str, env: Mapping[str, str], log: Log) -> Leader:
        """Start one of the project's programs, confined as this workspace is."""
        launcher = self.confinement.launcher
        program = os.path.join(cwd, argv[0]) if os.sep in argv[0] else argv[0]
        if launcher and not shutil.which(program, path=env.get("PATH")):
            raise Incomplete(f"cannot run {os.path.basename(program)}: {argv[0]} was not found")
        return start_logged([*launcher, *argv], cwd, env, log)

    def run_folder(self) -> AbstractContextManager[str]:
        """A temporary folder for one run's output, where its programs may write."""
        if not self.is_copy:
            return temporary.folder()
        parent = os.path.dirname(self.root)
        return tempfile.TemporaryDirectory(prefix="run-", dir=parent, ignore_cleanup_errors=True)

    def other_trees(self, folder: str) -> list[str]:
        """The checkouts to which an editable install could lead Python's imports astray."""
        trees = [self.origin] if self.is_copy else []
        scripts = os.path.realpath(os.path.dirname(self.python(folder)))
        return trees if is_inside(scripts, self.origin) else trees + self.siblings

    @cached_property
    def siblings(self) -> list[str]:
        """For a linked worktree, the repository's other checkouts, innermost first."""
        if not os.path.isfile(os.path.join(self.origin, ".git")):
            return []
        trees = map(os.path.realpath, self.snapshot.repo.worktrees())
        return sorted(set(trees) - {self.origin}, reverse=True)

    @property
    def files(self) -> Files:
        return files_in(self.snapshot, self.config)

    def is_aside(self, path: str) -> bool:
        return self.files.is_aside(path)

    def path(self, relative: str) -> str:
        return os.path.normpath(os.path.join(self.root, relative))

    def beside(self, name: str) -> str:
        """A file of ours that is deleted with a copy, and that its tests do not see."""
        assert self.is_copy
        return f"{self.root}.{name}"

    @property
    def strays(self) -> str:
        """The file in which the probe lists what a copy's tests imported from the user's tree."""
        return self.beside("strays")

    def write(self, relative: str, content: bytes | None) -> None:
        """Replace or delete a file of a copy, and never what a link there points at."""
        path = self.path(relative)
        assert self.is_copy and is_inside(os.path.realpath(os.path.dirname(path)), self.root)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        mode = os.stat(path).st_mode if os.path.exists(path) else 0o644
        if os.path.lexists(path):
            os.remove(path)
        if content is not None:
            with open(path, "wb") as file:
                file.write(content)
            os.chmod(path, mode)
        forget_bytecode(path)

    def python_environment(self, folder: str) -> Environment | None:
        return find_environment(self.origin, self.config, folder)

    def python(self, folder: str) -> str:
        environment = self.python_environment(folder)
        if environment:
            return environment.python
        return shutil.which("python3", path=users_path()) or "python"

    def site_packages(self, folder: str) -> list[str]:
        prefix = os.path.dirname(os.path.dirname(self.python(folder)))
        return (self.python_environment(folder) or Environment(prefix)).site_packages

    @cached_property
    def ignores_bytecode(self) -> bool:
        return bool(self.snapshot.repo.ignored(["__pycache__/x.pyc"]))


def forget_bytecode(source: str) -> None:
    """Python trusts its cache after an edit that keeps a file's size, within the same second."""
    folder, name = os.path.split(source)
    if name.endswith(".py") and os.path.isdir(cache := os.path.join(folder, "__pycache__")):
        edited = os.path.getmtime(source) if os.path.exists(source) else float("inf")
        for entry in os.scandir(cache):
            if entry.name.startswith(name.removesuffix("py")) and entry.stat().st_mtime <= edited:
                os.remove(entry.path)


def users_path() -> str:
    """pre-commit puts the hook's own environment first, and that has none of the user's tools."""
    hook = os.environ.get("VIRTUAL_ENV") if os.environ.get("PRE_COMMIT") else None
    folders = os.get_exec_path()
    return os.pathsep.join(folders[1:] if hook and folders[0] == f"{hook}/bin" else folders)
