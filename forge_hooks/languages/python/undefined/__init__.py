"""Missing names in Python.

ty resolves imports and types, and most of what it reports on ordinary code is no fault. So each
of its `diagnostics` goes to a rule that looks for a reason to doubt it: `modules`, `members`,
`attributes`, `calls` or `awaits`. The rules in `names` and `packages` need no resolver, and
`unseen` runs those for what ty cannot see. `removals` widens the search to untouched users,
`shortcuts` tells when ty is not needed after all, and `search` puts it together.
"""

from __future__ import annotations

import os

from forge_hooks.core.change import Change
from forge_hooks.core.paths import suffix, upward
from forge_hooks.core.verdict import Finding as Finding
from forge_hooks.languages import JAVASCRIPT as JAVASCRIPT
from forge_hooks.languages import PYTHON
from forge_hooks.languages.python.environment import USUAL_FOLDERS
from forge_hooks.languages.python.undefined.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.candidates import Candidate
    from forge_hooks.languages.protocols import FileKinds
    from forge_hooks.languages.python.undefined.resolver import Resolver


def start(change: Change, files: FileKinds) -> PythonSearch:
    return PythonSearch(change)


class PythonSearch:
    """ty starts at once, for each environment that the change concerns."""

    def __init__(self, change: Change) -> None:
        groups = _by_environment(change).items()
        self._projects = [Project(change, folder, paths) for folder, paths in groups]
        self._resolvers = list(map(_start_resolver, self._projects))

    def candidates(self) -> list[Candidate]:
        from forge_hooks.languages.python.undefined.search import EnvironmentSearch

        searches = list(map(EnvironmentSearch, self._projects, self._resolvers))
        try:
            return [candidate for search in searches for candidate in search.candidates()]
        finally:
            for search in searches:
                search.close()


def _by_environment(change: Change) -> dict[str, list[str]]:
    """The Python files of the change, by the nearest folder that has an environment of its own."""
    paths = {
        path
        for side in change.sides or [change]
        for file in side.judged
        for path in (file.path, file.old_path)
        if suffix(path) in PYTHON.suffixes + PYTHON.embedded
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
        for file in project.change.select(*PYTHON.suffixes)
        if file.path in mine and file.content
        if file.may_add(b".", b"import ")
    ]
    if not needing:
        return None
    from forge_hooks.languages.python.undefined.resolver import Resolver

    resolver = Resolver(project)
    resolver.start(needing)
    project.start_comparing()
    return resolver
