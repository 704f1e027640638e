"""Finding a repository's test suites from its files alone, without running anything."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from forge_hooks.core.config import Config
from forge_hooks.core.paths import upward
from forge_hooks.core.root import main_checkout
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.project.files import files_in
from forge_hooks.runners import RUNNERS, SHELL, TSC
from forge_hooks.runners.layout import Layout, Suite

COMPILER_MARKS = ("node_modules/.bin/tsc", "node_modules/.bin/vue-tsc", ".pnp.cjs")
SHELL_SYNTAX = r"[;&|<>$`*?~(#\n]|^\s*\w+="


def has_suite(snapshot: Snapshot, config: Config) -> bool:
    shallow = [path for path in snapshot.entries if path.count("/") < 2]  # most often enough
    searches = (
        _discover(snapshot, paths, config, any_will_do=True)
        for paths in (shallow, snapshot.entries)
    )
    return any(map(any, searches))


def find_suites(snapshot: Snapshot, config: Config) -> list[Suite]:
    return list(_discover(snapshot, snapshot.entries, config))


def find_type_checks(snapshot: Snapshot, config: Config) -> list[Suite]:
    """The compilers that run beside the tests. A `test` setting names all that is to run."""
    return [suite for suite, is_there in _type_checks(snapshot, config) if is_there]


def type_checks_lacking_a_compiler(snapshot: Snapshot, config: Config) -> list[Suite]:
    """These hold up only a change to their own sources."""
    return [suite for suite, is_there in _type_checks(snapshot, config) if not is_there]


def may_have_type_checks(snapshot: Snapshot, config: Config) -> bool:
    return not config["test"] and any(path.endswith("tsconfig.json") for path in snapshot.entries)


def _type_checks(snapshot: Snapshot, config: Config) -> Iterator[tuple[Suite, bool]]:
    if not may_have_type_checks(snapshot, config):
        return
    for suite in TSC.suites.discover(_layout(snapshot, snapshot.entries, config)):
        yield suite, _has_compiler(snapshot.repo.root, suite)


def _has_compiler(root: str, suite: Suite) -> bool:
    """A worktree may use the main checkout's."""
    tops = filter(None, (root, main_checkout(root)))
    folders = [os.path.join(top, above) for top in tops for above in upward(suite.folder)]
    return any(os.path.exists(f"{folder}/{mark}") for folder in folders for mark in COMPILER_MARKS)


def _layout(
    snapshot: Snapshot, paths: Iterable[str], config: Config, *, any_will_do: bool = False
) -> Layout:
    files = files_in(snapshot, config)
    judged = {path for path in paths if not files.is_ignored(path)}
    return Layout(snapshot, judged, files.is_aside, any_will_do=any_will_do)


def _discover(
    snapshot: Snapshot, paths: Iterable[str], config: Config, *, any_will_do: bool = False
) -> Iterator[Suite]:
    commands = config["test"]
    if commands:
        yield from map(_configured, [commands] if isinstance(commands, str) else commands)
        return
    layout = _layout(snapshot, paths, config, any_will_do=any_will_do)
    has_found = False
    for runner in RUNNERS:
        if runner is SHELL and has_found:  # `make test` would only run the same tests again
            continue
        for suite in runner.suites.discover(layout):
            has_found = True
            yield suite


def _configured(command: str) -> Suite:
    """A command that plainly calls a known runner gets all that a discovered suite does."""
    if not re.search(SHELL_SYNTAX, command):
        for runner in RUNNERS:
            call = runner.suites.PROGRAM.plain_call
            if call and re.match(f"(?:{call})( |$)", command):
                return Suite(runner.name, command=command)
    return Suite(SHELL.name, command=command)
