"""Which suites can test a file, and how to ask them for only some of their tests."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from posixpath import join

from forge_hooks.core.paths import JAVASCRIPT, is_inside, suffix
from forge_hooks.project.suites import Suite
from forge_hooks.runners import NODE_RUNNERS, PYTHON_RUNNERS, RUNNERS, can_select

Selection = Mapping[Suite, Sequence[str]]  # the tests to run in each suite; none means all

RUNNERS_FOR = {
    ".py": PYTHON_RUNNERS,
    ".go": ("go",),
    ".rs": ("cargo",),
    **dict.fromkeys((*JAVASCRIPT, ".vue", ".svelte"), NODE_RUNNERS),
    **dict.fromkeys((".java", ".kt"), ("maven", "gradle")),
}
TEST_FILE = r"(^|/)test[^/]*\.py$|_test\.(py|go)$|[._-](test|spec)\.[cm]?[jt]sx?$"


def speaks(suite: Suite, path: str) -> bool:
    """Whether the suite's runner is one for this file's language. Data may serve any."""
    return suite.runner in (*RUNNERS_FOR.get(suffix(path), RUNNERS), "command")


def owners(path: str, suites: Sequence[Suite]) -> list[Suite]:
    """The nearest suites above a test file."""
    around = [s for s in suites if speaks(s, path) and is_inside(path, s.folder)]

    def closeness(suite: Suite) -> tuple[int, bool]:
        start = suite.target if suite.runner == "unittest" else ""
        return len(suite.folder), is_inside(path, join(suite.folder, start).rstrip("/"))

    best = max(map(closeness, around), default=None)
    return [suite for suite in around if closeness(suite) == best]


def select(files: Iterable[str], suites: Sequence[Suite]) -> dict[Suite, list[str]]:
    """A runner that cannot be given files runs whole."""
    selection: dict[Suite, list[str]] = {}
    for path in files:
        for suite in owners(path, suites):
            chosen = selection.setdefault(suite, [])
            if can_select(suite):
                chosen.append(path.removeprefix(f"{suite.folder}/"))
    return selection


def select_around(files: Sequence[str], suites: Sequence[Suite]) -> dict[Suite, list[str]]:
    """The test files among these; for a fixture or a helper, the whole suite that may use it."""
    shared = select((path for path in files if not is_test_file(path)), suites)
    return select(filter(is_test_file, files), suites) | {suite: [] for suite in shared}


def is_test_file(path: str) -> bool:
    """Whether it can be run by name. Anything else may be a helper or data for any test."""
    return bool(re.search(TEST_FILE, path))
