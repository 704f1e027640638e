"""What each static part of a runner provides. `driver.Driver` is the model for its `run` part.

Only type checkers load this file.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.model.collection import Collection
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
