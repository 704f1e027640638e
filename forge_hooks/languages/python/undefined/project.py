"""The Python code that a change can import: its own after the change, and its environment's."""

from __future__ import annotations

import os
from functools import cached_property

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import names
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import TEST_FOLDERS, is_inside, slashed, upward
from forge_hooks.core.process import Child
from forge_hooks.core.root import main_checkout
from forge_hooks.core.snapshot import Pending, WorkTree
from forge_hooks.languages import PYTHON
from forge_hooks.languages.python.environment import Environment, find_environment
from forge_hooks.languages.python.imports import PROJECT_FILES, SOURCE_FOLDERS, roots_above
from forge_hooks.languages.words import WordSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.source import Source

GLOBS = tuple(f"*{ending}" for ending in PYTHON.suffixes)
UNPARSABLE = b"?"  # stands in for a file that is too large, which may then hold any name
TREES_HELD = 200


class Project:
    """What the Python files `paths` can import. They share one environment, found from `folder`."""

    def __init__(self, change: Change, folder: str, paths: list[str]) -> None:
        self.change = change
        self.repo = change.repo
        self.paths = paths
        self.disk = WorkTree(change.repo)
        self.environment: Environment | None = None
        self.complaint = ""  # why the environment that the settings name is of no use
        try:
            self.environment = find_environment(self.repo.root, change.config, folder)
        except BadInput as error:  # the setting is shared, and a hosted runner has no environment
            self.complaint = str(error)
        self._untracked: Child | None = None
        self._differing: Pending | None = None
        self._sources: dict[str, Source] = {}
        self._words = WordSearch(change.after, GLOBS, self.read, searches_by_git=4)

    @property
    def version(self) -> tuple[int, int] | None:
        return self.environment.version if self.environment else None

    @cached_property
    def installed(self) -> list[str]:
        """The environment's import path, less what leads back into the repository."""
        if not self.environment:
            return []
        libraries = self.environment.site_packages
        folders = self.environment.import_path
        return [folder for folder in folders if folder in libraries or self._inside(folder) is None]

    @cached_property
    def roots(self) -> list[str]:
        """The folders of the repository in which absolute imports start."""
        return self._roots_of({up for path in self.paths for up in upward(os.path.dirname(path))})

    @remembered
    def search_path(self, folder: str) -> list[str]:
        """Where absolute imports start for a file in this folder. Its own project comes first."""
        if os.path.isabs(folder):
            return self.installed
        beside = roots_above(folder, lambda path: self.read(path) is not None)
        # A project that is an input of tests serves no other.
        others = (root for root in self.roots if TEST_FOLDERS.isdisjoint(root.split("/")))
        own = (root for root in beside if root in upward(folder) or self._exists(root, ""))
        roots = [*own, *self._roots_of(set(upward(folder))), *others, *self.installed]
        return list(dict.fromkeys(roots))

    def _roots_of(self, folders: set[str]) -> list[str]:
        projects = [
            folder
            for folder in sorted(folders)
            if not folder or any(self._exists(folder, name) for name in PROJECT_FILES)
        ]
        subfolders = (SOURCE_FOLDERS[0], "", *SOURCE_FOLDERS[1:])
        usual = [f"{project}/{sub}".strip("/") for project in projects for sub in subfolders]
        linked = self.environment.import_path if self.environment else []
        editable = [self._inside(path) or "" for path in linked if path not in self.installed]
        return [
            root
            for root in dict.fromkeys(usual + editable)
            if not root or (self._exists(root, "") and not self._exists(root, "__init__.py"))
        ]

    def look_for_untracked(self) -> None:
        """Call this before `stale` is used, if an untracked file could hide a fault.

        That takes an import of a module that is not standard, or a dropped file. Otherwise we spare
        git's walk, which costs as much as ty does.
        """
        if not self._untracked and not isinstance(self.change.after, WorkTree):
            self._untracked = self.repo.start_untracked(*GLOBS)

    def start_comparing(self) -> None:
        """Set git to work on `stale`, once it is sure to be needed."""
        self._differing = self._differing or self.change.after.start_comparing(GLOBS)

    @cached_property
    def stale(self) -> set[str]:
        """The Python files that are not on disk as the snapshot has them, or are only there."""
        differing = (self._differing or self.change.after.start_comparing(GLOBS))()
        return {*differing, *(names(self._untracked.output()) if self._untracked else ())}

    @remembered
    def read(self, path: str) -> bytes | None:
        """A file of the snapshot. Ignored files, submodules and installed code come from disk."""
        file = self.change.by_path.get(path)
        if file and file.is_regular:
            return file.content
        if os.path.isabs(path) or path not in self.stale:
            full = self.repo.path(path)
            if os.path.isfile(full):
                with open(full, "rb") as opened:
                    return opened.read()
        return None if os.path.isabs(path) else self.change.after.read(path)

    def source(self, path: str) -> Source:
        from forge_hooks.languages.python.source import Source

        if path not in self._sources:
            content = self.read(path) or b""
            self._sources[path] = Source(
                path, content if len(content) <= PARSE_LIMIT else UNPARSABLE
            )
        return self._sources[path]

    def release(self, path: str) -> None:
        """In a large change, parsing a few files again is better than holding every tree."""
        if len(self.paths) > TREES_HELD:
            self._sources.pop(path, None)

    def mentioning(self, word: str) -> list[str]:
        """The Python files of the snapshot that hold this word."""
        return self._words.files_with(word)

    def _exists(self, folder: str, name: str) -> bool:
        return os.path.exists(os.path.join(self.repo.root, folder, name))

    def _inside(self, path: str) -> str | None:
        """A path relative to the repository, or None. A worktree may borrow the main checkout's
        links.
        """
        if is_inside(path, root := os.path.realpath(self.repo.root)):
            return slashed(path[len(root) + 1 :])
        main = main_checkout(root)
        if main and is_inside(path, main):
            inside = slashed(path[len(main) + 1 :])
            return inside if self._exists(inside, "") else None
        return None
