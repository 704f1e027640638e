"""Which suites can test a file, and how to ask them for only some of their tests."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from posixpath import join

from forge_hooks.core.paths import is_inside
from forge_hooks.project.files import Files
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite

Selection = Mapping[Suite, Sequence[str]]  # the tests to run in each suite; none means all
Share = Mapping[Suite, Collection[str]]  # the files of each suite that other shards run


def owners(path: str, suites: Sequence[Suite]) -> list[Suite]:
    """The nearest suites above a test file."""
    around = [s for s in suites if s.runner.tests_file(path) and is_inside(path, s.folder)]

    def closeness(suite: Suite) -> tuple[int, bool]:
        start = driver_of(suite.runner).start_folder(suite)
        return len(suite.folder), is_inside(path, join(suite.folder, start).rstrip("/"))

    best = max(map(closeness, around), default=None)
    return [suite for suite in around if closeness(suite) == best]


def select(files: Iterable[str], suites: Sequence[Suite]) -> dict[Suite, list[str]]:
    """A runner that cannot be given files runs whole."""
    selection: dict[Suite, list[str]] = {}
    for path in files:
        for suite in owners(path, suites):
            chosen = selection.setdefault(suite, [])
            if driver_of(suite.runner).can_select(suite):
                chosen.append(path.removeprefix(f"{suite.folder}/"))
    return selection


def select_around(
    paths: Sequence[str], suites: Sequence[Suite], files: Files
) -> dict[Suite, list[str]]:
    """The test files among these; for a fixture or a helper, the whole suite that may use it."""
    shared = select((path for path in paths if not files.is_collected(path)), suites)
    return select(filter(files.is_collected, paths), suites) | {suite: [] for suite in shared}
