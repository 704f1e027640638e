"""What a host gives to a Python file, by the three signs that `languages.hosted` describes."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator

from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import upward
from forge_hooks.languages import PYTHON
from forge_hooks.languages.hosted import Surroundings
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined.project import Project

BUILTINS_STUB = "__builtins__.pyi"
SETTINGS = (
    "pyproject.toml", "setup.cfg", "tox.ini", ".flake8", "ruff.toml", ".ruff.toml", ".pylintrc",
    "pylintrc", "mypy.ini", ".mypy.ini",
)  # fmt: skip
NAMING_BUILTINS = ("__init__.py", "conftest.py", BUILTINS_STUB, *SETTINGS)
# How mypy, pylint and deptry are told that the module `{name}` is there.
EXCUSED_IMPORT = (
    r"\[mypy-[^\]]*\b{name}\b[^\[]*ignore_missing_imports"
    r"""|module *= *(?:\[[^\]]*)?["']{name}\b[^\[]*ignore_missing_imports"""
    r"|(?:ignored.modules|DEP001) *=[^=]*\b{name}\b"
)
MOST_NEIGHBOURS = 200


@remembered
def around(project: Project, source: Source) -> Surroundings:
    def declared() -> set[str]:
        from forge_hooks.languages.python import manifest

        return manifest.declared(project.change.after)

    return Surroundings(PYTHON.name, source.path, project.disk.read, declared)


def linter_knows_name(project: Project, source: Source, name: str) -> bool:
    """Whether a file adds the name to the built-in ones, or tells a linter that it is one."""
    mention = rf"builtins\b[^\n]*\b{name}\b|builtins *=[^=]*\b{name}\b".encode()
    return any(
        re.search(rf"\b{name}\b".encode() if path.endswith(BUILTINS_STUB) else mention, content)
        for path, content in _nearby(project, source, NAMING_BUILTINS).items()
        if name.encode() in content and (b"builtins" in content or path.endswith(BUILTINS_STUB))
    )


def linter_excuses_import(project: Project, source: Source, name: str) -> bool:
    pattern = EXCUSED_IMPORT.format(name=name).encode()
    settings = _nearby(project, source, SETTINGS).items()
    return any(
        re.search(pattern, content)
        for path, content in settings
        if path != source.path and name.encode() in content
    )


@remembered
def _nearby(project: Project, source: Source, names: tuple[str, ...]) -> dict[str, bytes]:
    """The file itself, and those of these names that lie beside or above it."""
    paths = (posixpath.join(up, name) for up in upward(source.folder) for name in names)
    return {path: project.disk.read(path) or b"" for path in (source.path, *paths)}


def older_neighbours(project: Project, source: Source, name: str) -> Iterator[Source]:
    """The untouched scripts beside a file that hold a word. A host's scripts lie together."""
    folder = project.repo.path(source.folder)
    listed = sorted(os.listdir(folder))[:MOST_NEIGHBOURS] if os.path.isdir(folder) else []
    if "__init__.py" in listed:  # Python itself loads the modules of a package
        return
    for path in (posixpath.join(source.folder, file) for file in listed if file.endswith(".py")):
        if path not in project.change.by_path and name.encode() in (project.disk.read(path) or b""):
            yield Source(path, project.change.before.read(path) or b"")
