"""What each static part of a runner provides. `driver.Driver` is the model for its `run` part.

Only type checkers load this file.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.model.collection import Collection
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners.layout import Layout, Suite
from forge_hooks.runners.limits import Entries
from forge_hooks.runners.programs import Program


class SuitesPart(Protocol):
    PROGRAM: Program

    def discover(self, layout: Layout) -> Iterable[Suite]:
        """Its suites in a repository, judged from the files alone."""


class CollectionPart(Protocol):
    def around(self, snapshot: Snapshot, path: str) -> Collection:
        """The rules that apply to a source file, by the settings nearest to it."""


class LimitsPart(Protocol):
    def read(self, snapshot: Snapshot, path: str, content: bytes) -> Entries:
        """Each way of running tests that a settings file describes, with what holds it back."""


class InputsPart(Protocol):
    """For a runner whose results are kept file by file. `node/inputs.py` explains each."""

    def has_files_apart(self, tree: FileTree, suite: Suite) -> bool: ...

    def may_be_taken(self, tree: FileTree, suite: Suite, path: str) -> bool: ...

    def has_tests_in_source(self, tree: FileTree, suite: Suite) -> bool: ...

    def searched_folders(self, tree: FileTree, path: str) -> set[str]: ...

    def variables(self, tree: FileTree, path: str) -> set[str]: ...

    def reads_unseen(self, tree: FileTree, path: str) -> bool: ...

    def may_bail(self, tree: FileTree, suite: Suite) -> bool: ...

    def settings(self, tree: FileTree, suite: Suite) -> Iterable[str]: ...

    def bundled_settings(self, tree: FileTree, suite: Suite) -> Iterable[str]: ...

    def sought_names(self, tree: FileTree, path: str) -> Iterable[str]: ...

    def sees_other_files(self, tree: FileTree, path: str) -> bool: ...

    def sees_text(self, tree: FileTree, path: str) -> bool: ...

    def telling(self, installed: Iterable[str]) -> Iterable[str]: ...
