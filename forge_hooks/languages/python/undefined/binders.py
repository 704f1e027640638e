"""What in the repository binds a name, whatever the object: classes, assignments and strings."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from forge_hooks.core.memo import remembered
from forge_hooks.languages.python.nodes import Function, last_name, parameters, walk
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import classes, scopes
from forge_hooks.languages.python.undefined.definitions import Defined
from forge_hooks.languages.python.undefined.project import Project

# These only spare us the parsing of files that merely read the name.
MAY_BIND = r"{name}(?:(?<=def {name})\b|(?<=class {name})\b|[\"']| *(?:[,:)][^=\n]*)?=[^=]|: )"
MAY_ATTACH = r"\.(?<!\bself\.){name}(?: *[,:][^=\n(]*| *)=[^=]|setattr\([^)]*[\"']{name}[\"']"
MAY_PATCH = r"\n(?:async )?def \w+\(\s*(?:self|cls)\b"


@remembered
def is_bound(project: Project, name: str) -> bool:
    """Whether a class or a module defines the name, or code could make an attribute of it."""
    return bool(attached_to(project, name)) or any(
        name in scopes.bindings(source.tree)
        or _declaring_in(project, source, name)
        or _holds_as_data(source, name)
        for source in _sources(project, name, MAY_BIND)
    )


@remembered
def declaring(project: Project, name: str) -> list[Defined]:
    """The classes that define the name, or assign it to their instances."""
    sources = _sources(project, name, MAY_BIND)
    return [cls for source in sources for cls in _declaring_in(project, source, name)]


def _declaring_in(project: Project, source: Source, name: str) -> list[Defined]:
    around = (node for node in source.nodes_naming(name) if isinstance(node, ast.ClassDef))
    found = (Defined(source, node) for node in around)
    return [cls for cls in found if classes.defines(project, cls, name)]


@remembered
def attached_to(project: Project, name: str) -> set[str]:
    """The last name of each object on which this attribute is set from outside."""
    owners = set()
    for source in _sources(project, name, MAY_ATTACH):
        for node in source.nodes_naming(name):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                if node.attr == name and last_name(node.value) != "self":
                    owners.add(last_name(node.value))
            elif isinstance(node, ast.Call) and last_name(node).strip("_") == "setattr":
                texts = [arg.value for arg in node.args if isinstance(arg, ast.Constant)]
                if name in texts:
                    owners.add(last_name(node.args[0]))
    return owners


@remembered
def is_patched_in(project: Project, name: str) -> bool:
    """Whether a method that is written outside its class has this name, or sets it on `self`.

    A decorator puts such a method into the class: `@patch def total(self: Cart)`.
    """
    for source in _sources(project, name, MAY_PATCH):
        for function in source.tree.body:
            if isinstance(function, Function) and _is_loose_method(function):
                stored = (n for n in walk(function) if isinstance(n, ast.Attribute))
                names = {node.attr for node in stored if isinstance(node.ctx, ast.Store)}
                if name in names or name == function.name:
                    return True
    return False


def _is_loose_method(function: Function) -> bool:
    first = [parameter.arg for parameter in parameters(function.args)[:1]]
    return bool(function.decorator_list) and first in (["self"], ["cls"])


@remembered
def is_passed_as_data(project: Project, name: str) -> bool:
    """Whether the name is a string or a keyword, from which a library could make an attribute.

    Logging does so with `extra={"request_id": 1}`.
    """
    return any(_holds_as_data(source, name) for source in _sources(project, name, MAY_BIND))


def _holds_as_data(source: Source, name: str) -> bool:
    return any(
        (isinstance(node, ast.Constant) and node.value == name)
        or (isinstance(node, ast.keyword) and node.arg == name)
        for node in source.nodes_naming(name)
    )


@remembered
def is_backref(project: Project, name: str) -> bool:
    """Whether SQLAlchemy's `backref="orders"` gives this attribute to another model."""
    return any(_sources(project, name, r"backref[=(]\s*[\"']{name}[\"']"))


def _sources(project: Project, name: str, template: str) -> Iterator[Source]:
    """The files that match, each parsed only when its turn comes."""
    pattern = re.compile(template.format(name=name).encode())
    paths = (path for path in project.mentioning(name) if pattern.search(project.read(path) or b""))
    return map(project.source, paths)
