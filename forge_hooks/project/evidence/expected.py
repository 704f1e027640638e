"""Which files a suite's runner is expected to collect."""

from __future__ import annotations

from collections.abc import Collection

from forge_hooks.core.config import Config
from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import is_inside, suffix
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.project.evidence.database import Store
from forge_hooks.project.evidence.view import rows_of
from forge_hooks.project.files import files_in
from forge_hooks.project.suites import find_suites, find_type_checks
from forge_hooks.runners.layout import Suite


@remembered
def suites_of(snapshot: Snapshot, config: Config) -> list[Suite]:
    return [*find_suites(snapshot, config), *find_type_checks(snapshot, config)]


def new_test_files(
    snapshot: Snapshot, config: Config, suite: Suite, store: Store, known: Collection[str]
) -> list[str]:
    """The files that may hold tests, among those that have appeared since the last run."""
    stamp = store.one("paths from suites where suite = ?", suite.key)
    seen = rows_of(store.copy(stamp) or b"") if stamp else []
    new = [path for path in snapshot.entries.keys() - seen if path not in known]
    if not new:
        return []
    found = set(test_files(snapshot, config, suite, new))
    if stamp:
        # With `--doctest-modules`, or a plugin that collects YAML, the name tells nothing.
        files = files_in(snapshot, config)
        odd = {suffix(path) for path in known if path and not files.is_collected(path)}
        found.update(path for path in new if suffix(path) in odd and is_inside(path, suite.folder))
        if suite.runner.name == "node":
            found.update(_oddly_placed(snapshot, config, suite, new))
    return sorted(found)


def _oddly_placed(
    snapshot: Snapshot, config: Config, suite: Suite, paths: Collection[str]
) -> list[str]:
    """Settings that are code may name any script, and Jest takes `examples/a.test.js` too."""
    from forge_hooks.languages.model.tree import FileTree

    tree = FileTree(snapshot.entries, snapshot.read)
    sources = _own_sources(snapshot, config, suite, paths)
    is_collected = files_in(snapshot, config).is_collected
    may_be_taken = suite.runner.inputs.may_be_taken
    return [path for path in sources if is_collected(path) or may_be_taken(tree, suite, path)]


def test_files(
    snapshot: Snapshot, config: Config, suite: Suite, paths: Collection[str]
) -> list[str]:
    """Those of the paths that the suite would collect, by their names and the runner's settings."""
    files = files_in(snapshot, config)
    sources = _own_sources(snapshot, config, suite, paths)
    return [path for path in sources if files.is_collected(path) and not files.is_aside(path)]


def _own_sources(
    snapshot: Snapshot, config: Config, suite: Suite, paths: Collection[str]
) -> list[str]:
    inner = [
        other.folder
        for other in suites_of(snapshot, config)
        if other.runner.language is suite.runner.language
        and len(other.folder) > len(suite.folder)
        and is_inside(other.folder, suite.folder)
    ]

    def is_own(path: str) -> bool:
        return is_inside(path, suite.folder) and not any(is_inside(path, f) for f in inner)

    return [path for path in paths if path.endswith(suite.runner.suffixes) and is_own(path)]
