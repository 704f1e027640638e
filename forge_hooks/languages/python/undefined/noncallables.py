"""Calls of what cannot be called: a module, a property's value, a plain object."""

from __future__ import annotations

import ast
import re
from types import ModuleType

from forge_hooks.languages.model.candidates import NOT_CALLABLE
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    attributes,
    binders,
    callees,
    classes,
    displayed,
    flows,
    scopes,
)
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import resolve
from forge_hooks.languages.python.undefined.project import Project


def called(project: Project, source: Source, chain: ast.Call, kind: str) -> NodeCandidate | None:
    """The candidate for a call of a `kind` of value. None if it may be callable after all."""
    value = _first_doubtful(project, source, chain).func
    if kind.startswith("<module "):
        what = "a module" if _is_plain_module(resolve(project, source, value)) else ""
    else:
        what = _plain_type(project, source, value, kind)
    name = last_name(value)
    message = f"{name} is {what}, and cannot be called"
    return NodeCandidate(NOT_CALLABLE, source, value, name, message, "") if what else None


def _is_plain_module(found: object) -> bool:
    """False for one that may put a function in its own place, through `sys.modules`."""
    if isinstance(found, Source):
        return "sys.modules" not in found.text
    return isinstance(found, ModuleType)


def _plain_type(project: Project, source: Source, value: ast.expr, kind: str) -> str:
    """The value's type, in words. Empty if it may be callable."""
    owners = displayed.classes_of(project, source, kind)
    if " | " in kind or not owners:  # `handler = None` is a placeholder
        return ""
    for cls in owners:
        if attributes.may_get(project, cls, "__call__") or attributes.is_open(project, cls, ""):
            return ""
    return "" if _may_be_replaced(project, source, value) else f"of type {classes.title(owners[0])}"


def _first_doubtful(project: Project, source: Source, call: ast.Call) -> ast.Call:
    """In a chain such as `Store().size().real()`, the first call that is not plainly sound."""
    links = [call]
    node: ast.AST = call.func
    while isinstance(node, ast.Attribute | ast.Call):
        if isinstance(node, ast.Call):
            links.insert(0, node)
        node = node.func if isinstance(node, ast.Call) else node.value
    for link in links:
        callee = callees.callee_of(project, source, link)
        is_class = classes.class_of(project, source, link)[0] is not None
        if not (is_class or (callee and callee.signature and not callee.is_altered)):
            return link
    return call


def _may_be_replaced(project: Project, source: Source, value: ast.expr) -> bool:
    """Whether something else may have been put there, by an assignment or by a subclass."""
    if isinstance(value, ast.Name):
        bound = scopes.lookup(source, value, value.id)[1]
        if len(bound) > 1 or any(isinstance(binding, ast.arg) for binding in bound):
            return True
        return flows.is_only_promised(project, source, value)
    if not isinstance(value, ast.Attribute):
        return True
    if isinstance(resolve(project, source, value.value), ModuleType):
        return False
    declaring = binders.declaring(project, value.attr)
    for cls in declaring:
        is_method = any(not each.decorator_list for each in classes.methods(cls.node, value.attr))
        assignments = re.findall(rf"\b{value.attr} =", cls.source.text_of(cls.node))
        if len(assignments) > 1 or (is_method and len(declaring) > 1):
            return True
    return bool(binders.attached_to(project, value.attr))
