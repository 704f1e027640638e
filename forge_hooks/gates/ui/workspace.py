"""Files as a user names them, in a repository or outside of one."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from forge_hooks.core import state, trust
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.config import Config, find_home
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.paths import matches, slashed, suffix
from forge_hooks.core.root import find_root, relative_to
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.gates.ui import project, suffixes
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.fingerprint import REFERENCE, Fingerprint
from forge_hooks.gates.ui.model import StyleSource
from forge_hooks.gates.ui.read import read, readable
from forge_hooks.project.files import Files, files_of


class UiProject:
    """Outside a repository, the top is the folder that holds `.forge/`, or the current one."""

    def __init__(self) -> None:
        self.root = find_home()
        self.tree = Change.tree(Repository(self.root), ()) if find_root() else None

    @cached_property
    def files(self) -> Files:
        """Outside git there are no settings, and a path's name alone tells its kind."""
        return (
            files_of(self.tree) if self.tree else Files(Snapshot(Repository(self.root)), Config({}))
        )

    def settings(self, path: str) -> bytes | None:
        """The version of a `.forge/` file that applies to whoever is asking."""
        return self.tree.trusted(path) if self.tree else state.read(self.root, path)

    def design(self, paths: Sequence[str]) -> Design:
        """The design of these files and folders or, with none, of the whole project."""
        sources = {}
        for given in (file for path in paths or [self.root] for file in self._files(path)):
            name = relative_to(self.root, given) or os.path.abspath(given)
            if os.path.getsize(given) > PARSE_LIMIT:
                raise BadInput(f"{name} is over 2 MB, which is too large to parse")
            content = Path(given).read_bytes()
            if given in paths or suffixes.has_interface(name, content):
                sources[name] = read(name, content)
        if not sources:
            raise BadInput(
                f"no stylesheets, pages or components in {', '.join(paths) or self.root}"
            )
        return Design(sources.values(), self._context(sources))

    def _context(self, sources: dict[str, StyleSource]) -> list[StyleSource]:
        inside = [name for name in sources if not os.path.isabs(name)]
        found = project.context(self.files, inside) if self.tree else []
        linked = {path for source in sources.values() for path in source.stylesheets()}
        linked -= {*sources, *(source.path for source in found)}
        files = {path: Path(self.root, path) for path in linked if suffix(path) == ".css"}
        return found + readable((p, f.read_bytes()) for p, f in files.items() if f.is_file())

    def _files(self, given: str) -> Iterator[str]:
        if os.path.isdir(given):
            ignored = self.tree.config.paths.get("ignore", []) if self.tree else []
            for path in self._listing(given):
                file = f"{given}/{path}"
                is_wanted = suffixes.is_judged(path, self.files) and os.path.isfile(file)
                if is_wanted and not matches(relative_to(self.root, file) or path, ignored):
                    yield file
        elif not os.path.isfile(given):
            raise BadInput(f"{given} does not exist")
        elif suffix(given) not in suffixes.ALL:
            raise BadInput(f"{given} is not a kind of file that we read: {' '.join(suffixes.ALL)}")
        else:
            yield given

    def _listing(self, folder: str) -> list[str]:
        if find_root(folder):
            return Repository(folder).not_ignored()
        walk = os.walk(folder)
        return [
            slashed(os.path.relpath(f"{top}/{name}", folder))
            for top, _, files in walk
            for name in files
        ]

    def save_reference(self, design: Fingerprint) -> None:
        trust.require_person("replace the design reference")
        if not design.size:
            raise BadInput("these files set no colours, sizes or fonts; there is nothing to save")
        content = design.to_bytes()
        state.write(self.root, REFERENCE, content)
        trust.approve(self.root, REFERENCE, content)

    def keep(self, name: str, image: bytes, folder: str | None) -> str:
        """Save a screenshot, and give its path."""
        if folder:
            path = os.path.join(folder, name)
        else:
            path = state.prepare_file(self.root, f"{state.LOCAL}/ui/{name}")
        state.write_atomically(path, image)
        return os.path.abspath(path)
