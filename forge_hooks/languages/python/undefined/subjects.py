"""Finding the node that one of ty's diagnostics is about."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from forge_hooks.languages.python import ty
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source


def node_of(source: Source, said: ty.Diagnostic) -> ast.AST | None:
    """The import, name or attribute that is missing, or the call or `await` that is wrong."""
    nodes = source.nodes_on([said.line])
    if said.rule in ty.NAMES:
        # An assignment to a new attribute is no fault.
        if not said.quoted or said.message.startswith("Unresolved"):
            return None
        named = (node for node in nodes if _is_named(source, node, said))
        return min(
            named, key=lambda n: abs(getattr(n, "col_offset", 0) - said.column), default=None
        )
    offset = len(source.lines[said.line - 1][: said.column - 1].encode())  # ty counts characters
    here = [node for node in nodes if _start(node) == (said.line, offset)]  # the outermost first
    if said.rule in ty.MISUSES:
        return _only([node for node in here if _is_whole_value(source, node)])
    parents = list(map(source.parent, here))
    if said.rule == ty.NOT_AWAITABLE:
        return _only([outer for outer in parents if isinstance(outer, ast.Await)])
    if said.rule in (ty.MISSING_ARGUMENT, ty.OVERLOAD, ty.NOT_CALLABLE):
        return _call_named([node for node in here if isinstance(node, ast.Call)], said)
    pairs = zip(here, parents, strict=True)  # it points at an argument
    return _only(
        [call for node, call in pairs if isinstance(call, ast.Call) and node is not call.func]
    )


def _is_named(source: Source, node: ast.AST, said: ty.Diagnostic) -> bool:
    rule = said.rule
    name = said.quoted[-1 if rule in (ty.IMPORTED, ty.ATTRIBUTE) else 0]
    if isinstance(node, ast.Attribute):
        return rule == ty.ATTRIBUTE and node.attr == name and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.alias):
        return rule in (ty.MODULE, ty.IMPORTED) and node.name == name
    if isinstance(node, ast.ImportFrom):
        return rule == ty.MODULE and source.imported_module(node) == name
    return isinstance(node, ast.Name) and rule == ty.NAME and node.id == name


def _is_whole_value(source: Source, node: ast.AST) -> bool:
    """Whether it is a call or a variable, and not just the start of one, as `a` is of `a.b()`."""
    outer = source.parent(node)
    is_start = isinstance(outer, ast.Attribute) or getattr(outer, "func", None) is node
    return isinstance(node, ast.Call | ast.Name) and not is_start


def _call_named(calls: list[ast.Call], said: ty.Diagnostic) -> ast.AST | None:
    """Of the calls in a chain such as `Store().get()`, which all start alike, the one meant."""
    if len(calls) == 1:
        return calls[0]
    if said.rule == ty.NOT_CALLABLE:  # the message does not tell: give the whole chain
        return calls[0] if calls else None
    title = said.quoted[-1].rpartition(".")[2] if " of " in said.message else "__init__"
    named = [call for call in calls if last_name(call.func) == title]
    if title == "__init__" and not named:  # a class is called, which is where a chain starts
        return calls[-1] if calls else None
    return _only(named)


def _start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _only(nodes: Sequence[ast.AST]) -> ast.AST | None:
    return nodes[0] if len(nodes) == 1 else None
