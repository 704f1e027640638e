"""Judging ty's diagnostics about attributes and imported names."""

from __future__ import annotations

import ast
import os
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from forge_hooks.core.memo import remembered
from forge_hooks.core.text import words_in
from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, MISSING_IMPORT, Suggestion
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import classes, fallbacks, modules, names, scopes
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import (
    Defined,
    find_module,
    resolve,
    submodule,
)
from forge_hooks.languages.python.undefined.project import GLOBS, Project

UNINFORMATIVE_TYPES = r"None|object|.* [|&] .*|\(.*|def .*|bound method .*|<super.*|~.*"


def of_module(project: Project, source: Source, node: ast.AST, dotted: str) -> NodeCandidate | None:
    """The candidate for a name that `node` imports or reads from a module. None if it may exist."""
    statement = source.parent(node)
    owner = None
    if isinstance(node, ast.alias) and isinstance(statement, ast.ImportFrom):
        rule = MISSING_IMPORT
        name = node.name
        written = source.imported_module(statement)
        owner = find_module(project, source, written) or standard.load(written)
    else:
        assert isinstance(node, ast.Attribute)
        rule = MISSING_ATTRIBUTE
        name = node.attr
        written = dotted
        owner = find_module(project, source, dotted) or resolve(project, source, node.value)
    if isinstance(owner, Source):
        options = exports(project, owner, name)
        if options is None:
            return None
        options |= modules.inside(project, source, written)
        fix = modules.unstaged(project, source, written, name)
    elif owner is not None:
        if is_standard_name(project, owner, name):
            return None
        options = set(dir(owner))
        fix = ""
    elif rule == MISSING_IMPORT and modules.is_own_folder(project, source, written):
        options = modules.inside(project, source, written)
        fix = modules.unstaged(project, source, written, name)
    else:
        return None
    if name in options and isinstance(owner, Source | None):
        return None
    aliases = {dotted.rpartition(".")[2], last_name(getattr(node, "value", node))}
    if aliases & classes.assigned_on(project, name):
        return None
    if not isinstance(owner, Source) or not os.path.isabs(owner.path):
        supplied = modules.may_be_built(project, source, submodule(written, name))
    else:  # a plugin may add it, if the project has been using it all along
        supplied = bool(project.change.before.grep([f"{dotted}.{name}"], GLOBS))
    repair = fix or Suggestion(name, options, f"use a name that {dotted} has")
    message = f"the module {dotted} has no {name}"
    return NodeCandidate(rule, source, node, name, message, repair, certain=not supplied)


def unseen_by_ty(
    project: Project, source: Source, nodes: Iterable[ast.AST]
) -> Iterator[NodeCandidate]:
    """The names that these nodes take from a module whose `__getattr__` will refuse them."""
    asked = ((node, fallbacks.module_asked(project, source, node)) for node in nodes)
    return filter(None, (of_module(project, source, n, dotted) for n, dotted in asked if dotted))


def of_object(
    project: Project, source: Source, node: ast.Attribute, kind: str, lost_by: Defined | None
) -> NodeCandidate | None:
    """The candidate for an attribute of an object. None if it may exist.

    `kind` is ty's name for the object's type. `lost_by` is the class that the change took it from.
    """
    name = node.attr
    cls, exact = classes.class_of(project, source, node.value)
    cls = cls or lost_by
    if cls is None:
        if re.fullmatch(UNINFORMATIVE_TYPES, kind) or _is_defined_somewhere(project, name):
            return None
        fix = "check the name, or narrow the type"
        message = f"{kind.partition('[')[0]} has no {name}"
        return NodeCandidate(MISSING_ATTRIBUTE, source, node, name, message, fix, certain=False)
    if classes.may_have(project, cls, name) or classes.assigned_on(project, name):
        return None
    heirs = classes.descendants(project, cls) if isinstance(cls, Defined) and not exact else []
    if any(_supplies(project, heir, name) for heir in heirs):
        return None
    if isinstance(cls, Defined) and (name in _around(cls) or _has_factory(cls, name)):
        return None
    title = cls.node.name if isinstance(cls, Defined) else getattr(cls, "__name__", kind)
    # A mixin that nothing here uses is completed by someone else's class.
    unfinished = not exact and not heirs and "mixin" in words_in(title)
    called = getattr(source.parent(node), "func", None) is node
    options = chain.from_iterable(map(classes.attributes, classes.lineage(project, cls)))
    repair = Suggestion(name, options, f"use a name that {title} has")
    certain = (called or lost_by is not None) and not unfinished
    return NodeCandidate(
        MISSING_ATTRIBUTE, source, node, name, f"{title} has no {name}", repair, certain=certain
    )


def exports(project: Project, module: Source, name: str, depth: int = 0) -> set[str] | None:
    """The names of a module. None if it may have `name` in a way that ty does not see."""
    if not module.is_parsed or scopes.module_bindings(module, name) or depth > 4:
        return None
    found = set(scopes.bindings(module.tree))
    if module.is_stub or project.read(f"{module.path}i") is not None:
        # The stub speaks for compiled and generated names, but seldom lists the private ones.
        return None if name.startswith("_") or f'"{name}"' in module.text else found
    if names.is_dynamic(module) or fallbacks.may_serve(module, name):
        return None
    for star in module.star_imports:
        more = _passed_on(project, module, module.imported_module(star), name, depth)
        if more is None:
            return None
        found |= more
    return found


def _passed_on(
    project: Project, module: Source, dotted: str, name: str, depth: int
) -> set[str] | None:
    """What `from dotted import *` gives the module, in the terms of `exports`."""
    library = standard.load(dotted)
    if library:
        return None if name in dir(library) else set()
    inner = find_module(project, module, dotted)
    if not inner:
        return None
    hidden = name.startswith("_") or "__all__" in scopes.bindings(inner.tree)
    if not hidden and inner.is_package and name in modules.inside(project, inner, "."):
        return None  # importing a submodule, anywhere, binds it in its package
    if hidden and scopes.module_bindings(inner, name):
        return None if re.search(rf"[\"']{name}[\"']|__all__(?:\.| \+=)", inner.text) else set()
    return exports(project, inner, name, depth + 1)


def is_standard_name(project: Project, module: object, name: str) -> bool:
    """Whether a standard module has the name here, and not only because our Python is newer."""
    ours = sys.version_info[:2]
    may_be_too_new = name in getattr(module, "__all__", ()) and (project.version or ours) < ours
    return standard.may_have(module, name) and not may_be_too_new


def _around(cls: Defined) -> set[str]:
    """The names of the classes that enclose this one, which some test runners pass inward."""
    outer = (node for node, _ in cls.source.enclosing(cls.node) if isinstance(node, ast.ClassDef))
    return set[str]().union(*map(scopes.bindings, outer))


def _has_factory(cls: Defined, name: str) -> bool:
    """Whether its file may make subclasses with `type(name, bases, {...})` that hold the name."""
    as_key = re.search(rf"[\"']{name}[\"'][:\]]", cls.source.text)
    return bool(as_key and re.search(r"\btype\([^()]*,\s*\(", cls.source.text))


def _supplies(project: Project, heir: Defined, name: str) -> bool:
    """Whether a subclass, or any of its bases, may define the name."""
    family = classes.lineage(project, heir)
    return any(member is None or classes.defines(project, member, name) for member in family)


@remembered
def _is_defined_somewhere(project: Project, name: str) -> bool:
    definition = rf"{name}(?:(?<=def {name})\b|(?<=class {name})\b| *=[^=]|: |[\"'])".encode()
    contents = (project.read(path) or b"" for path in project.mentioning(name))
    return any(re.search(definition, content) for content in contents)
