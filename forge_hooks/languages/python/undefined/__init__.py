"""Invented symbols in Python.

ty resolves imports and types, and most of what it reports on ordinary code is no fault. So each
of its complaints goes to a rule that looks for a reason to doubt it: `members`, `keywords` or
`modules`. The rules in `names` and `packages` need no resolver. `removals` widens the search to
untouched users, `evident` tells when ty is not needed after all, and `review` puts it together.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from forge_hooks.core.change import Change
from forge_hooks.core.paths import suffix, upward
from forge_hooks.core.verdict import Finding
from forge_hooks.gates.symbols import NOTEBOOK, PYTHON
from forge_hooks.languages.python.environment import USUAL_FOLDERS
from forge_hooks.languages.python.undefined.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.undefined.resolver import Resolver


def start(change: Change) -> Callable[[], list[Finding]]:
    projects = [Project(change, folder, paths) for folder, paths in _by_environment(change).items()]
    resolvers = [_start_resolver(project) for project in projects]

    def finish() -> list[Finding]:
        from forge_hooks.languages.python.undefined.review import Review

        reviews = list(map(Review, projects, resolvers))
        try:
            found = [finding for review in reviews for finding in review.findings()]
        finally:
            for review in reviews:
                review.close()
        unique = {(f.path or "", f.line or 0, f.symbol or ""): f for f in found}
        return [unique[place] for place in sorted(unique)]

    return finish


def _by_environment(change: Change) -> dict[str, list[str]]:
    """The Python files of the change, by the nearest folder that has an environment of its own."""
    paths = {
        path
        for side in change.sides or [change]
        for file in side.judged
        for path in (file.path, file.old_path)
        if suffix(path) in (*PYTHON, NOTEBOOK)
    }
    marks = ("poetry.lock", *(f"{name}/pyvenv.cfg" for name in USUAL_FOLDERS))
    folders = {up for path in paths for up in upward(os.path.dirname(path))}
    homes = {
        folder
        for folder in folders
        if any(os.path.exists(os.path.join(change.repo.root, folder, mark)) for mark in marks)
    }
    groups: dict[str, list[str]] = {}
    for path in sorted(paths):
        home = next((up for up in upward(os.path.dirname(path)) if up in homes), "")
        groups.setdefault(home, []).append(path)
    return groups


def _start_resolver(project: Project) -> Resolver | None:
    """Give ty a head start on the files that will plainly need it, before anything is parsed."""
    mine = set(project.paths)
    needing = [
        file.path
        for file in project.change.select(*PYTHON)
        if file.path in mine and file.content
        if any(b"." in text or b"import " in text for _, text in file.added_text())
    ]
    if not needing:
        return None
    from forge_hooks.languages.python.undefined.resolver import Resolver

    resolver = Resolver(project)
    resolver.start(needing)
    return resolver
