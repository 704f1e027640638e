"""What the lenses look at: the change, read once so that their threads need not ask git."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED, DELETED, ChangedFile
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import CODE, DOCS, INTERNAL, TEST
from forge_hooks.core.snapshot import SUBMODULE
from forge_hooks.project.files import files_in, kind_of
from forge_hooks.runners.layout import Suite
from forge_hooks.verify import scratch
from forge_hooks.verify.base import BaseRun
from forge_hooks.verify.deep.requested import Requested
from forge_hooks.verify.deep.tracing import Trace, trace
from forge_hooks.verify.workspace import Workspace


def _is_fixture(file: ChangedFile) -> bool:
    return kind_of(file) != CODE and files_in(file.after, file.config).is_fixture(file.path)


class LensInput:
    def __init__(self, change: Change, space: Workspace) -> None:
        self.change = change
        self.space = space
        self.config = change.config
        self.files = [f for f in change.judged if kind_of(f) not in (DOCS, INTERNAL)]
        self.code = [f for f in self.files if kind_of(f) == CODE and f.is_regular]
        self.tests = [f for f in self.files if kind_of(f) == TEST or _is_fixture(f)]
        self._earlier = {
            file.path: file.old_content or change.before.read(file.old_path)
            for file in self.files
            if file.status != ADDED and file.mode != SUBMODULE
        }
        for file in self.files:  # each is read on first use, which must be in this thread
            _ = file.content, file.old_content, file.added
        self.requested = Requested(change) if self.tests else None
        self.base_seconds = self.began = 0.0  # see `start_clock`
        self._base_skips: dict[Suite, int] = {}
        self._trace: Trace | None = None
        self._tracing = Lock()

    def start_clock(self, base: BaseRun) -> None:
        """The budget begins when the base run has passed."""
        self.base_seconds = base.whole_seconds(self.space.origin)
        self._base_skips = base.skips(self.space.suites)
        self.began = time.monotonic()
        self.space.watch.deadline = self.began + self.config["deepBudget"]

    def is_required(self, lens: str) -> bool:
        """Whether the settings ask for the lens by name."""
        return lens in self.config["lenses"]

    def trace(self) -> Trace:
        """One run with probes, for whichever lens asks first."""
        with self._tracing:
            self._trace = self._trace or trace(
                self.files, self.space, self.change.strict, self._base_skips
            )
            return self._trace

    def require_isolation(self) -> None:
        """Raises `Incomplete` unless the sound code does as well in isolation as outside it."""
        refusal = self.trace().not_isolated
        if refusal:
            raise Incomplete(refusal)

    @contextmanager
    def copy(
        self, undo: Iterable[ChangedFile] = (), *, faulty: bool = False
    ) -> Iterator[Workspace]:
        """Code is `faulty` with a mutant in it, and when it meets tests of another age."""
        with scratch.copy_of(self.space, faulty=faulty) as copy:
            self.undo(copy, undo)
            yield copy

    def undo(self, copy: Workspace, files: Iterable[ChangedFile]) -> None:
        """Put these files back as they were before the change."""
        chosen = [file for file in files if file.is_regular or file.status == DELETED]
        for file in chosen:
            if file.status == ADDED or file.path != file.old_path:
                copy.write(file.path, None)
        for file in chosen:
            content = self._earlier.get(file.path)
            if content is not None:
                copy.write(file.old_path, content)
