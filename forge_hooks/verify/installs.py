"""The repository's own Python projects, as an environment has them installed."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from glob import glob
from posixpath import join

from forge_hooks.core.root import relative_to
from forge_hooks.languages.python.distributions import distribution
from forge_hooks.languages.python.imports import SOURCE_FOLDERS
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
        for folder in (*SOURCE_FOLDERS, "python", ""):
            top = join(self.project, folder).rstrip("/")
            if any(join(top, name) in space.snapshot.entries for name in modules):
                return top
        return None


def installs(space: Workspace, folder: str) -> Iterator[Install]:
    """What was installed from a checkout of this repository, for the project in `folder`."""
    trees = sorted([space.origin, *space.siblings], reverse=True)  # one may lie inside another
    for site in space.site_packages(folder):
        for note in sorted(glob("*.dist-info/direct_url.json", root_dir=site)):
            metadata = distribution(join(site, os.path.dirname(note)))
            origin = _origin(metadata.read_text("direct_url.json") or "")
            places = (relative_to(tree, join(origin, "x")) for tree in trees if origin)
            place = next(filter(None, places), None)
            if place:
                yield Install(os.path.dirname(place), site, list(map(str, metadata.files or ())))


def _origin(note: str) -> str:
    """The folder that an installer says it built from (PEP 610)."""
    from urllib.parse import unquote, urlsplit

    try:
        facts = json.loads(note)
        path = unquote(urlsplit(facts["url"]).path)
        project, is_from_tox, _ = path.partition("/.tox/")  # it installs an archive that it built
        return project if "dir_info" in facts or is_from_tox else ""
    except (ValueError, KeyError, TypeError):
        return ""
