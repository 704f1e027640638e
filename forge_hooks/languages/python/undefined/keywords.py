"""Keyword arguments that the callee does not take."""

from __future__ import annotations

import ast

from forge_hooks.core.text import clip
from forge_hooks.languages.model.candidates import UNKNOWN_KEYWORD, Suggestion
from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import Function, last_name, parameters
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import classes
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.definitions import Defined, resolve
from forge_hooks.languages.python.undefined.project import Project


def unknown(
    project: Project, source: Source, node: ast.keyword, message: str
) -> NodeCandidate | None:
    """The candidate for ty's `message` that this keyword fits no parameter. None if it may fit."""
    call = source.parent(node)
    name = node.arg or ""
    if not isinstance(call, ast.Call) or "`object." in message:  # a mixin's `super().__init__`
        return None
    callee = resolve(project, source, call.func)
    title = last_name(call.func)
    certain = callee is not None
    if not certain and isinstance(call.func, ast.Attribute) and "method" in message:
        cls, exact = classes.class_of(project, source, call.func.value)
        if not exact and _an_override_takes(project, title, name):
            return None
        callee = _method(project, cls, title)
        certain = True
    elif isinstance(callee, Defined) and isinstance(callee.node, ast.ClassDef):
        certain = not any(map(_is_opaque, classes.lineage(project, callee)))
        callee = _method(project, callee, "__init__")
    options = _signature(callee)
    if name in options:
        return None
    # Stubs leave private parameters out.
    certain = certain and not name.startswith("_") and not (callee and _is_opaque(callee))
    return _candidate(source, node, title, options, certain)


def is_taken(project: Project, source: Source, call: ast.Call, name: str) -> bool:
    """Whether the callee's own signature lists the keyword."""
    callee = resolve(project, source, call.func)
    if callee is None and isinstance(call.func, ast.Attribute):
        cls, _ = classes.class_of(project, source, call.func.value)
        callee = _method(project, cls, call.func.attr)
    elif isinstance(callee, Defined) and isinstance(callee.node, ast.ClassDef):
        callee = _method(project, callee, "__init__")
    return name in _signature(callee)


def in_no_overload(project: Project, source: Source, node: ast.keyword) -> NodeCandidate | None:
    """The candidate for a keyword that the real signature lacks. ty says only that no overload
    fits.
    """
    call = source.parent(node)
    assert isinstance(call, ast.Call)
    callee = resolve(project, source, call.func)
    options = _signature(callee)
    if not options or "**" in options or node.arg in options or _is_opaque(callee):
        return None
    return _candidate(source, node, last_name(call.func), options, True)


def _candidate(
    source: Source, node: ast.keyword, title: str, options: list[str], certain: bool
) -> NodeCandidate:
    name = node.arg or ""
    taken = [option for option in options if option not in ("self", "cls", "**")]
    advice = f"it takes {clip(', '.join(taken), 120)}" if taken else "remove it"
    fix = Suggestion(name, taken, advice)
    message = f"{title}() takes no argument named {name}"
    return NodeCandidate(UNKNOWN_KEYWORD, source, node, name, message, fix, certain=certain)


def _signature(callee: object) -> list[str]:
    """The names of the parameters, and `**` if it takes any other. Empty when unknown."""
    if not isinstance(callee, Defined):
        return standard.parameters_of(callee)
    function = callee.node
    if not isinstance(function, Function):
        return []
    return ["**" if p is function.args.kwarg else p.arg for p in parameters(function.args)]


def _method(project: Project, cls: object, name: str) -> object | None:
    for member in classes.lineage(project, cls):
        if not isinstance(member, Defined):
            return standard.member(member, name) if member else None
        found = classes.methods(member.node, name)
        if found:
            return Defined(member.source, found[0])
    return None


def _is_opaque(definition: object) -> bool:
    """Whether a definition is unknown, or may have been altered by a decorator."""
    return classes.is_altered(definition) if isinstance(definition, Defined) else not definition


def _an_override_takes(project: Project, method: str, name: str) -> bool:
    """Whether any method of this name takes the keyword, as the object may be of a subclass."""
    head = f"def {method}("
    return any(
        node.args.kwarg or name in (parameter.arg for parameter in parameters(node.args))
        for path in project.mentioning(method)
        if head.encode() in (project.read(path) or b"")
        for node in project.source(path).nodes_naming(head)
        if isinstance(node, Function) and node.name == method
    )
