"""The tests that ran the changed functions in the base run, by its records."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from forge_hooks.project.evidence.history import users_of
from forge_hooks.runners.layout import Suite
from forge_hooks.verify.deep.changed import Altered
from forge_hooks.verify.deep.reruns import narrowed
from forge_hooks.verify.selection import select
from forge_hooks.verify.workspace import Workspace

Users = Mapping[Suite, list[str]]  # the arguments that run them; none where records do not tell


def recorded_users(
    space: Workspace, suites: Sequence[Suite], changed: Mapping[str, list[Altered]]
) -> Users:
    root = space.snapshot.repo.root
    functions = {(path, each.statement.function) for path in changed for each in changed[path]}
    tests = [test for path, name in sorted(functions) for test in users_of(root, path, name)]
    users = {}
    for suite in suites:
        own = [test for test in tests if test.suite == suite.key]
        if any(test.name == test.file for test in own):  # the runner is recorded file by file
            users[suite] = select(sorted({test.file for test in own}), [suite]).get(suite, [])
        else:
            users[suite] = narrowed(suite, [test.name for test in own])
    return users
