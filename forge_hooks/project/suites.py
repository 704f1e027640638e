"""Finding a repository's test suites from its files alone, without running anything."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.project.files import files_in
from forge_hooks.runners import RUNNERS, SHELL
from forge_hooks.runners.layout import Layout, Suite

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


def _discover(
    snapshot: Snapshot, paths: Iterable[str], config: Config, *, any_will_do: bool = False
) -> Iterator[Suite]:
    commands = config["test"]
    if commands:
        yield from map(_configured, [commands] if isinstance(commands, str) else commands)
        return
    files = files_in(snapshot, config)
    judged = {path for path in paths if not files.is_ignored(path)}
    layout = Layout(snapshot, judged, files.is_aside, any_will_do=any_will_do)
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
