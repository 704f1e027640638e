"""The repository's own Python projects, as an environment has them installed."""

from __future__ import annotations

import csv
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from glob import glob
from posixpath import join
from urllib.parse import unquote, urlsplit

from forge_hooks.core import state
from forge_hooks.core.root import relative_to
from forge_hooks.core.text import decode
from forge_hooks.verify.workspace import Workspace

COMPILED = (".pyx", ".c", ".cc", ".cpp", ".rs", ".f90")
EXTENSIONS = (".so", ".pyd")


@dataclass
class Install:
    project: str  # its folder in the repository
    site: str
    files: list[str]  # relative to `site`; an editable install lists none of its source

    @property
    def extensions(self) -> list[str]:
        return [join(self.site, name) for name in self.files if name.endswith(EXTENSIONS)]

    def source(self, space: Workspace) -> str | None:
        """The folder from which its modules were copied, if they were."""
        modules = [name for name in self.files if name.endswith(".py")]
        for folder in ("src", "lib", "python", ""):
            top = join(self.project, folder).rstrip("/")
            if any(join(top, name) in space.snapshot.entries for name in modules):
                return top
        return None


def installs(space: Workspace, folder: str) -> Iterator[Install]:
    """What was installed from a checkout of this repository, for the project in `folder`."""
    trees = sorted([space.origin, *space.siblings], reverse=True)  # one may lie inside another
    for site in space.site_packages(folder):
        for note in sorted(glob("*.dist-info/direct_url.json", root_dir=site)):
            origin = _origin(decode(state.read(site, note) or b""))
            places = (relative_to(tree, join(origin, "x")) for tree in trees if origin)
            if place := next(filter(None, places), None):
                record = decode(state.read(site, join(os.path.dirname(note), "RECORD")) or b"")
                files = [row[0] for row in csv.reader(record.splitlines()) if row]
                yield Install(os.path.dirname(place), site, files)


def _origin(note: str) -> str:
    """The folder that an installer says it built from (PEP 610)."""
    try:
        facts = json.loads(note)
        return unquote(urlsplit(facts["url"]).path) if "dir_info" in facts else ""
    except (ValueError, KeyError, TypeError):
        return ""
