"""Targets of `mock.patch` and `monkeypatch.setattr`, which are names in strings."""

from __future__ import annotations

import ast
import builtins

from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, Suggestion
from forge_hooks.languages.python.nodes import dotted_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    attributes,
    binders,
    classes,
    definitions,
    members,
    modules,
    scopes,
)
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import Defined
from forge_hooks.languages.python.undefined.project import Project

PATCHERS = (".patch", ".patch.object", ".monkeypatch.setattr", ".monkeypatch.delattr")
MOCK_LIBRARIES = ("mock", "mocker", "monkeypatch")
CREATING = ("create", "raising")


def is_patch(source: Source, node: ast.AST) -> bool:
    """Whether it is a call that fails unless its target exists. `client.patch("a.b")` is none."""
    if not isinstance(node, ast.Call) or not f".{dotted_name(node)}".endswith(PATCHERS):
        return False
    if any(keyword.arg in CREATING or keyword.arg is None for keyword in node.keywords):
        return False
    first, *others = dotted_name(node).split(".")
    if first == "patch":
        found = scopes.lookup(source, node, first)[1]
        others = [source.imported_module(binding).rpartition(".")[2] for binding in found]
    return any(name in MOCK_LIBRARIES for name in (first, *others))


def missing_target(project: Project, source: Source, call: ast.Call) -> NodeCandidate | None:
    """The candidate for the first part of the target that does not exist."""
    match call.args:
        case [ast.Constant(str(target)) as text, *_] if "." in target:
            top, *path = target.split(".")
            owner = definitions.module_named(project, source, top)
        case [value, ast.Constant(str(target)) as text, *_] if not isinstance(value, ast.Subscript):
            top = dotted_name(value)
            path = [target]
            owner = definitions.resolve(project, source, value)
        case _:
            return None
    for name in path:
        if owner is None or not name.isidentifier():
            break
        options = _names_without(project, owner, name)
        if options is not None and not binders.attached_to(project, name):
            fix = Suggestion(name, options, f"patch a name that {top} has")
            message = f"{top} has no {name} to patch"
            certain = not modules.may_be_built(project, source, f"{top}.{name}")
            return NodeCandidate(
                MISSING_ATTRIBUTE, source, text, name, message, fix, certain=certain
            )
        # In a string, `shop.Store` is the module even if the package has its class by that name.
        is_package = isinstance(owner, Source) and owner.is_package
        inner = is_package and definitions.find_module(project, source, f"{top}.{name}")
        owner = inner or definitions.member_of(project, owner, name)
        top += f".{name}"
    return None


def _names_without(project: Project, owner: object, name: str) -> set[str] | None:
    """The names of a module or a class that lacks this one. None if it may have it."""
    if name.startswith("__") or hasattr(builtins, name):  # `patch("app.open")` works anywhere
        return None
    if isinstance(owner, Source):
        if owner.is_package and name in modules.inside(project, owner, "."):
            return None
        return members.exports(project, owner, name)
    is_class = isinstance(owner, Defined) and isinstance(owner.node, ast.ClassDef)
    if not is_class or attributes.may_get(project, owner, name, exact=True):
        return None
    return classes.attributes(owner)
