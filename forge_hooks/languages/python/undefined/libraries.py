"""The installed and standard code that a file imports. It is read only once there is a suspect."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator

from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import TEST_FOLDERS
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined.project import Project

# Their objects turn up in files that do not import them.
EVERYWHERE = ("builtins", "collections", "datetime", "io", "logging", "pathlib", "re", "asyncio")


def standard_classes(source: Source) -> list[type]:
    """The classes of the standard modules that the file imports, and of the commonest ones."""
    modules = filter(None, map(standard.load, [*EVERYWHERE, *_imported(source)]))
    found = (each for module in modules for each in vars(module).values())
    return list(dict.fromkeys(each for each in found if isinstance(each, type)))


def sources_with(project: Project, source: Source, pattern: str) -> Iterator[Source]:
    """The files that match, in the installed packages which this file imports or belongs to."""
    wanted = re.compile(pattern.encode())
    for package in _packages(project, source):
        for path in _files(project, package):
            if wanted.search(project.read(path) or b""):
                yield project.source(path)


def may_bind(project: Project, source: Source, name: str) -> bool:
    """Whether an object from the code that this file imports could have the attribute."""
    if any(hasattr(cls, name) for cls in standard_classes(source)):
        return True
    return any(sources_with(project, source, rf"(?:def |self\.|\n +){name} *[(:=]"))


def is_typed(project: Project, source: Source) -> bool:
    """Whether this is installed code whose authors keep it true for type checkers (PEP 561)."""
    package = _package_of(project, source.path)
    return bool(package) and os.path.isfile(f"{package}/py.typed")


def package_name(project: Project, source: Source) -> str:
    """The installed package that holds this file. Empty for one of the repository."""
    return os.path.basename(_package_of(project, source.path))


def _packages(project: Project, source: Source) -> list[str]:
    if os.path.isabs(source.path):
        return [_package_of(project, source.path)]
    names = sorted({module.partition(".")[0] for module in _imported(source)} - {""})
    return [f"{folder}/{name}" for name in names for folder in project.installed]


def _package_of(project: Project, path: str) -> str:
    for folder in project.installed:
        if path.startswith(f"{folder}/"):
            top = path.removeprefix(f"{folder}/").partition("/")[0]
            return f"{folder}/{top.removesuffix('.py')}"
    return ""


@remembered
def _imported(source: Source) -> list[str]:
    aliases = (node for node in source.nodes_naming("import ") if isinstance(node, ast.Import))
    froms = (node for node in source.nodes_naming("import ") if isinstance(node, ast.ImportFrom))
    plain = [alias.name for node in aliases for alias in node.names]
    return sorted({*plain, *map(source.imported_module, froms)})


@remembered
def _files(project: Project, package: str) -> list[str]:
    found = [f"{package}.py"] if os.path.isfile(f"{package}.py") else []
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = set(subfolders) - TEST_FOLDERS - {"__pycache__"}
        found += (f"{folder}/{name}" for name in names if name.endswith((".py", ".pyi")))
    return sorted(found)
