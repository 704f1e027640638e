"""The environment variables with which a project's programs run."""

from __future__ import annotations

import os
import re
from posixpath import join

from forge_hooks.core import actor
from forge_hooks.core.git import foreign_environment
from forge_hooks.core.paths import is_inside, upward
from forge_hooks.core.text import decode
from forge_hooks.languages.python.imports import PROJECT_FILES
from forge_hooks.verify.installs import COMPILED, installs
from forge_hooks.verify.workspace import Workspace, users_path

PROBE = os.path.join(os.path.dirname(__file__), "probe")
NO_DOWNLOADS = {
    "COREPACK_ENABLE_NETWORK": "0",
    "GOTOOLCHAIN": "local",
    "RUSTUP_AUTO_INSTALL": "0",
    "UV_NO_SYNC": "1",
    "npm_config_update_notifier": "false",
    "npm_config_yes": "false",
}
# With these an agent could choose its tests, or switch assertions off, and leave no trace.
STEERING = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTHONOPTIMIZE")
PROJECT_NAME = r"""(?i)\bname\s*=\s*["']?([\w.-]+)"""


def variables_for(space: Workspace, folder: str = "") -> dict[str, str]:
    """For the project in `folder`, which is relative to the top of the repository."""
    env = NO_DOWNLOADS | foreign_environment()
    if actor.is_agent():
        env = {name: value for name, value in env.items() if name not in STEERING}
    tools = [space.path(join(above, "node_modules/.bin")) for above in upward(folder)]
    environment = space.python_environment(folder)
    if environment:
        tools.append(os.path.dirname(environment.python))
        env["VIRTUAL_ENV"] = environment.prefix
    env["PATH"] = os.pathsep.join([*filter(os.path.isdir, tools), users_path()])
    path = python_path(space, folder)
    if path:
        env["PYTHONPATH"] = path
    trees = space.other_trees(folder)
    if trees:  # probe/sitecustomize.py reads these
        env.update(FORGE_OTHER_TREES=os.pathsep.join(trees), FORGE_TREE=space.root)
        env["FORGE_STRAYS"] = space.strays if space.is_copy else os.devnull
    if not space.is_copy and not space.ignores_bytecode:
        env["PYTHONDONTWRITEBYTECODE"] = "1"
    return env | space.confinement.variables


def python_path(space: Workspace, folder: str) -> str:
    probe = PROBE if space.other_trees(folder) else None
    folders = (probe, *source_folders(space, folder), os.environ.get("PYTHONPATH"))
    return os.pathsep.join(filter(None, folders))


def source_folders(space: Workspace, folder: str) -> list[str]:
    """Pure Python source. It goes first, or an installed copy would be tested in its place."""
    copied = (each.source(space) for each in installs(space, folder) if not each.extensions)
    sources = dict.fromkeys([_own_source(space, folder), *copied])
    return [space.path(source) for source in sources if source is not None]


def _own_source(space: Workspace, folder: str) -> str | None:
    """The project's `src`, if the package there has the project's name."""
    source = join(folder, "src")
    snapshot = space.snapshot
    inside = [path for path in snapshot.entries if is_inside(path, source)]
    if not inside or any(path.endswith(COMPILED) for path in inside):
        return None
    manifests = (snapshot.read(join(folder, name)) or b"" for name in PROJECT_FILES)
    names = re.findall(PROJECT_NAME, decode(b"\n".join(manifests)))  # an author's may come first
    packages = (re.sub("[-._]", mark, name).lower() for name in names for mark in "_/")
    is_package = any(f"{source}/{package}/__init__.py" in inside for package in packages)
    return source if is_package else None
