"""The test files that were seen to use a definition or a file, when they last ran."""

from __future__ import annotations

import os
from collections import Counter

from forge_hooks.core import state
from forge_hooks.core.text import plural
from forge_hooks.languages.model.outline import FUNCTION, METHOD, MODULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from forge_hooks.atlas.source import Symbol

MOST_TARGETS = 200  # each costs a query


class Recorded:
    """`data` are files that are no source, such as templates."""

    def __init__(self, root: str, targets: Sequence[Symbol], data: Sequence[str] = ()) -> None:
        self._root = root
        self.reasons: dict[str, str] = {}  # by test file, the heaviest user first
        self.is_whole = False  # every target is on record, so that there is nothing to guess
        self._written = _last_written(root)
        if self._written:
            self._ask(targets, data)

    def _ask(self, targets: Sequence[Symbol], data: Sequence[str]) -> None:
        from forge_hooks.project.evidence.history import users_of

        wanted = [(target.path, target.name) for target in targets] + [(path, "") for path in data]
        total = Counter[str]()
        reasons: dict[str, str] = {}
        # Nothing notes who reads a constant, or a class's field.
        self.is_whole = all(target.kind in (FUNCTION, METHOD, MODULE) for target in targets)
        self.is_whole &= len(wanted) <= MOST_TARGETS
        for path, name in wanted[:MOST_TARGETS]:
            counts = Counter(test.file for test in users_of(self._root, path, name) if test.file)
            self.is_whole &= bool(counts) or path in data
            total += counts
            for file, count in counts.items():
                reasons.setdefault(
                    file, f"{plural(count, 'test')} used {name or path} when last run"
                )
        self.reasons = {file: reasons[file] for file, _ in total.most_common()}
        self.is_whole &= bool(reasons)

    def unknown_among(self, tests: Sequence[str]) -> list[str]:
        """The test files that have never run, or were edited after the last run."""
        from forge_hooks.project.evidence.history import files_on_record

        known = files_on_record(self._root)
        return [
            path
            for path in tests
            if path not in known or _saved(os.path.join(self._root, path)) > self._written
        ]


def _last_written(root: str) -> float:
    """0 if there is no store."""
    return _saved(state.local_path(root, state.RESULTS))


def _saved(path: str) -> float:
    return os.path.getmtime(path) if os.path.exists(path) else 0
