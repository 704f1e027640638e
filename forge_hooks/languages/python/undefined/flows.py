"""The classes of the values that reach an expression through a call. ty does not follow these."""

from __future__ import annotations

import ast

from forge_hooks.languages.python.nodes import Function, dotted_name, statements
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import callees, classes, scopes
from forge_hooks.languages.python.undefined.definitions import Defined
from forge_hooks.languages.python.undefined.project import Project


def passed(project: Project, source: Source, value: ast.expr) -> list[object]:
    """What this file's calls pass for a parameter of its function. Empty unless each shows it."""
    if not isinstance(value, ast.Name):
        return []
    function, bound = scopes.lookup(source, value, value.id)
    if not isinstance(function, Function) or source.parent(function) is not source.tree:
        return []
    parameters = [parameter.arg for parameter in function.args.posonlyargs + function.args.args]
    if len(bound) > 1 or value.id not in parameters:
        return []
    position = parameters.index(value.id)
    found = []
    for call in source.nodes_naming(f"{function.name}("):
        if isinstance(call, ast.Call) and dotted_name(call.func) == function.name:
            given = call.args[position : position + 1]
            found.append(classes.class_of(project, source, given[0])[0] if given else None)
    return found if all(found) else []


def returned(project: Project, source: Source, value: ast.expr) -> list[object]:
    """What an unannotated function returns to this call, or to the variable that holds it."""
    callee = _maker(project, source, value)
    if not callee or not callee.node:
        return []
    # A method may be overridden, and a decorator may wrap the result.
    if callee.is_method or callee.is_async or callee.node.returns or callee.node.decorator_list:
        return []
    return _results(project, callee)


def is_only_promised(project: Project, source: Source, value: ast.expr) -> bool:
    """Whether its type rests on the annotation of one of the repository's functions, and no more.

    Nothing checks `def get_model(name) -> Model: return REGISTRY[name]`.
    """
    callee = _maker(project, source, value, unpacked=True)
    if not (callee and callee.node and callee.node.returns and classes.is_own(callee.function)):
        return False
    found = _results(project, callee)
    return callee.node.name != "__init__" and (not found or tuple in found)


def _maker(
    project: Project, source: Source, value: ast.expr, *, unpacked: bool = False
) -> callees.Callee | None:
    """What is called to give the value, or to give the variable its only value."""
    bound = scopes.lookup(source, value, value.id)[1] if isinstance(value, ast.Name) else []
    if len(bound) == 1:
        statement = source.parent(bound[0])
        if unpacked and isinstance(statement, ast.Tuple):
            statement = source.parent(statement)
        if isinstance(statement, ast.Assign):
            value = statement.value
    return callees.callee_of(project, source, value) if isinstance(value, ast.Call) else None


def _results(project: Project, callee: callees.Callee) -> list[object]:
    """The class of each value that it returns. Empty unless each shows it."""
    assert isinstance(callee.function, Defined)
    inside = statements(callee.function.node)
    results = (node.value for node in inside if isinstance(node, ast.Return) and node.value)
    found = [classes.class_of(project, callee.function.source, result)[0] for result in results]
    return found if all(found) else []
