"""Uses that the source itself shows to be sound, so that nobody need wait for ty.

Each test here is one by which the rules would dismiss a diagnostic, if ty made one.
"""

from __future__ import annotations

import ast
from types import ModuleType

from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import Function
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import classes, members, scopes
from forge_hooks.languages.python.undefined.callees import callee_of
from forge_hooks.languages.python.undefined.definitions import find_module, resolve, submodule
from forge_hooks.languages.python.undefined.project import Project


def is_sound(project: Project, source: Source, node: ast.AST) -> bool:
    """Whether the source itself shows an import, an attribute or a call to be right."""
    outer = source.parent(node)
    dotted = source.imported_module(node)
    if isinstance(node, ast.alias) and isinstance(outer, ast.ImportFrom):
        if _has(project, _module(project, source, dotted), node.name):
            return True
        return _module(project, source, submodule(dotted, node.name)) is not None
    if dotted:  # a name with no dot is for `packages` to judge
        return "." not in dotted or _module(project, source, dotted) is not None
    if isinstance(node, ast.Await):
        call = node.value
        callee = callee_of(project, source, call) if isinstance(call, ast.Call) else None
        return callee is not None and callee.is_async
    if isinstance(node, ast.Call):
        return _is_sound_call(project, source, node)
    return isinstance(node, ast.Attribute) and _is_sound_attribute(project, source, node)


def _is_sound_call(project: Project, source: Source, call: ast.Call) -> bool:
    function = call.func
    if _is_untyped_parameter(source, getattr(function, "value", function)):
        return True
    callee = callee_of(project, source, call)
    if callee is None or (callee.is_async and not isinstance(source.parent(call), ast.Await)):
        return False
    return not callee.is_altered and callee.fits(call)


def _is_sound_attribute(project: Project, source: Source, node: ast.Attribute) -> bool:
    if not isinstance(node.ctx, ast.Load) or _is_untyped_parameter(source, node.value):
        return True
    owner = resolve(project, source, node.value)
    if isinstance(owner, Source | ModuleType):
        return _has(project, owner, node.attr)
    cls, _ = classes.class_of(project, source, node.value)
    return cls is not None and classes.may_have(project, cls, node.attr)


def _module(project: Project, importer: Source, dotted: str) -> object | None:
    if dotted.partition(".")[0] in standard.MODULES:
        return standard.load(dotted)
    return find_module(project, importer, dotted)


def _has(project: Project, module: object | None, name: str) -> bool:
    if isinstance(module, Source):
        return members.exports(project, module, name) is None
    return module is not None and members.is_standard_name(project, module, name)


def _is_untyped_parameter(source: Source, value: ast.expr) -> bool:
    """Whether it is a parameter with no annotation and no default, of which ty knows nothing."""
    if not isinstance(value, ast.Name):
        return False
    function, found = scopes.lookup(source, value, value.id)
    if not isinstance(function, Function) or len(found) != 1:
        return False
    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    if isinstance(source.parent(function), ast.ClassDef):
        required = required[1:]  # the first is the instance or the class
    return any(parameter is found[0] and not parameter.annotation for parameter in required)
