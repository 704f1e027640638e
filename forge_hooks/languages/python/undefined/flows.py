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
    if isinstance(value, ast.Name):
        bound = list(map(source.parent, scopes.lookup(source, value, value.id)[1]))
        if len(bound) == 1 and isinstance(bound[0], ast.Assign):
            value = bound[0].value
    callee = callees.callee_of(project, source, value) if isinstance(value, ast.Call) else None
    if not callee or not isinstance(callee.function, Defined) or not callee.node:
        return []
    # A method may be overridden, and a decorator may wrap the result.
    if callee.is_method or callee.is_async or callee.node.returns or callee.node.decorator_list:
        return []
    home = callee.function.source
    results = (node.value for node in statements(callee.node) if isinstance(node, ast.Return))
    found = [classes.class_of(project, home, result)[0] for result in results if result]
    return found if all(found) else []
