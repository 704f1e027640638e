"""Names that a module lacks, whether they are imported from it or read as its attributes."""

from __future__ import annotations

import ast
import os
import re
import sys

from forge_hooks.languages.model.candidates import MISSING_ATTRIBUTE, MISSING_IMPORT, Suggestion
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    binders,
    fallbacks,
    libraries,
    modules,
    names,
    scopes,
)
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import (
    find_module,
    resolve,
    submodule,
)
from forge_hooks.languages.python.undefined.project import GLOBS, Project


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
    short = dotted.rpartition(".")[2]
    aliases = {short, last_name(getattr(node, "value", node))}
    if aliases & binders.attached_to(project, name):
        return None
    if not isinstance(owner, Source) or not os.path.isabs(owner.path):
        supplied = modules.may_be_built(project, source, submodule(written, name))
    else:  # a plugin may add it, if the project has been using it all along
        supplied = bool(project.change.before.grep([f"{short}.{name}"], GLOBS))
        # Or the package's own code does: Django's test runner sets `mail.outbox`.
        if any(libraries.sources_with(project, owner, rf"\b{short}\.{name} =")):
            return None
    repair = fix or Suggestion(name, options, f"use a name that {dotted} has")
    message = f"the module {dotted} has no {name}"
    return NodeCandidate(rule, source, node, name, message, repair, certain=not supplied)


def exports(project: Project, module: Source, name: str, depth: int = 0) -> set[str] | None:
    """The names of a module. None if it may have `name` in a way that ty does not see."""
    if not module.is_parsed or scopes.module_bindings(module, name) or depth > 4:
        return None
    found = set(scopes.bindings(module.tree))
    if module.is_stub and "__getattr__" in found:  # `pycurl._pycurl`: any name may be there
        return None
    if module.is_stub or project.read(f"{module.path}i") is not None:
        # The stub speaks for compiled and generated names, but seldom lists the private ones.
        listings = map(module.parent, scopes.module_bindings(module, "__all__"))
        is_listed = any(f'"{name}"' in module.text_of(listing) for listing in listings)
        return None if name.startswith("_") or is_listed else found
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
