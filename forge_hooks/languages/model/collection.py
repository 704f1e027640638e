"""What a reader of tests must know of the runner."""

from __future__ import annotations

from forge_hooks.core.paths import is_named
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages import language_of


class Collection:
    """The rules by which a runner finds tests. These go by a language's usual names alone."""

    _included = ""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def collects(self, path: str) -> bool:
        """Whether the runner takes this for a file of tests."""
        language = language_of(path)
        return path == self._included or is_named(path, language.test_names if language else ())

    def declares(self, path: str) -> bool:
        """Whether the project's own settings name this as a file of tests."""
        return False

    def why_left_out(self, path: str) -> str:
        """Why the tests in this file surely do not run, or nothing."""
        return ""

    def takes_function(self, name: str) -> bool:
        """Whether a function of this name is a test, where the name decides."""
        return name.startswith("test")

    def takes_class(self, name: str) -> bool:
        return name.startswith("Test")

    def deselects(self, mark: str) -> bool:
        """Whether tests that have this mark run only when they are asked for."""
        return False

    def awaits_tests(self) -> bool:
        """Whether something may await an asynchronous test that has no mark to ask for it."""
        return True

    def including(self, path: str) -> Collection:
        """The same rules, with one more file taken for a file of tests."""
        from copy import copy

        wider = copy(self)
        wider._included = path
        return wider
