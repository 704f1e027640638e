"""Following imports to the module, class or function that an expression names.

ty says that something is missing. This finds the place where it should be, to see whether code
there makes names at run time, and to suggest a name that it does have.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator

from forge_hooks.languages.python import imports, standard
from forge_hooks.languages.python.nodes import Definition, last_name, walk
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import scopes
from forge_hooks.languages.python.undefined.project import Project

MOST_HOPS = 12


class Defined:
    """A class or a function in source code. Two are equal if they hold the same node."""

    def __init__(self, source: Source, node: Definition) -> None:
        self.source = source
        self.node = node

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Defined) and other.node is self.node

    def __hash__(self) -> int:
        return hash(self.node)


def find_module(project: Project, importer: Source, dotted: str) -> Source | None:
    """The file of a module, which may be relative. A namespace package has none."""
    for path in files_for(project, importer, dotted):
        if project.read(path) is not None:
            return project.source(path)
    return None


def files_for(project: Project, importer: Source, dotted: str) -> list[str]:
    """Each file that could be the module, in the order of Python's search."""
    return [path for place in places(project, importer, dotted) for path in imports.files_at(place)]


def files_imported(project: Project, source: Source) -> Iterator[str]:
    """Each file that an import in this one could load, the packages on the way included."""
    for node in walk(source.tree):
        if not isinstance(node, ast.alias):
            continue
        dotted = source.imported_module(node)
        if isinstance(source.parent(node), ast.ImportFrom):
            dotted = submodule(dotted, node.name)
        ends = [index for index, char in enumerate(dotted) if char == "."]
        for end in [*ends, len(dotted)]:
            yield from files_for(project, source, dotted[:end] or ".")


def places(project: Project, importer: Source, dotted: str) -> list[str]:
    """Where the module could lie, as paths without an ending, in the order of Python's search."""
    folder = importer.folder
    return list(imports.places(dotted, folder, lambda: project.search_path(folder)))


def submodule(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


def resolve(project: Project, source: Source, node: ast.AST, hops: int = 0) -> object | None:
    """A `Source` for a module, a `Defined`, or the standard library's own object.

    None means that it is something else, or could be several things.
    """
    if isinstance(node, ast.Subscript):
        return resolve(project, source, node.value, hops)
    if isinstance(node, ast.Attribute):
        return member_of(project, resolve(project, source, node.value, hops), node.attr, hops)
    if not isinstance(node, ast.Name):
        return None
    found = scopes.lookup(source, node, node.id)[1]
    if found:
        return _meaning(project, source, found, hops)
    return member_of(project, source, node.id, hops) or getattr(builtins, node.id, None)


def member_of(project: Project, owner: object, name: str, hops: int = 0) -> object | None:
    """What `owner.name` is, in the terms of `resolve`."""
    if owner is None or hops > MOST_HOPS:
        return None
    if isinstance(owner, Defined):
        return _meaning(project, owner.source, scopes.bindings(owner.node).get(name, []), hops)
    if not isinstance(owner, Source):
        return standard.member(owner, name)
    found = _meaning(project, owner, scopes.module_bindings(owner, name), hops)
    if found:
        return found
    for star in owner.star_imports:
        found = member_of(
            project, module_named(project, owner, owner.imported_module(star)), name, hops + 4
        )
        if found:
            return found
    return find_module(project, owner, f".{name}") if owner.is_package else None


def _meaning(project: Project, source: Source, found: list[ast.AST], hops: int) -> object | None:
    found = [node for node in found if not _is_overload(node)]
    imported = {node.name.partition(".")[0] for node in found if isinstance(node, ast.alias)}
    repeated_import = len(imported) == 1 and all(isinstance(n, ast.alias) for n in found)
    if hops > MOST_HOPS or not (len(found) == 1 or repeated_import):
        return None
    node = found[0]
    if isinstance(node, Definition):
        return Defined(source, node)
    statement = source.parent(node)
    if isinstance(node, ast.alias) and isinstance(statement, ast.ImportFrom):
        module = source.imported_module(statement)
        owner = module_named(project, source, module)
        inner = member_of(project, owner, node.name, hops + 1) if owner is not source else None
        return inner or module_named(project, source, submodule(module, node.name))
    if isinstance(node, ast.alias):
        return module_named(
            project, source, node.name if node.asname else node.name.partition(".")[0]
        )
    if isinstance(statement, ast.Assign):
        return resolve(project, source, statement.value, hops + 1)
    return None


def _is_overload(node: ast.AST) -> bool:
    return "overload" in map(last_name, getattr(node, "decorator_list", ()))


def module_named(project: Project, importer: Source, dotted: str) -> object | None:
    return standard.load(dotted) or find_module(project, importer, dotted)
