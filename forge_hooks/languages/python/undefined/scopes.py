"""Which statements bind a name, by Python's own scoping rules."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from forge_hooks.core.memo import remembered
from forge_hooks.languages.python.nodes import Definition, Function, last_name, parameters, walk
from forge_hooks.languages.python.source import Source

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Bindings = dict[str, list[ast.AST]]


def lookup(source: Source, node: ast.AST, name: str) -> tuple[ast.AST | None, list[ast.AST]]:
    """The scope that gives `name` its meaning at `node`, and what binds the name there."""
    for scope in visible_scopes(source, node):
        found = bindings(scope).get(name)
        if found:
            if not any(isinstance(binding, ast.Global) for binding in found):
                return scope, found
            break
    found = module_bindings(source, name)
    return (source.tree if found else None), found


def module_bindings(source: Source, name: str) -> list[ast.AST]:
    """Functions that declare the name `global` count too."""
    found = bindings(source.tree).get(name, [])
    declaring = source.global_statements
    scopes = (next(visible_scopes(source, n), None) for n in declaring if name in n.names)
    inner = (binding for scope in scopes if scope for binding in bindings(scope)[name])
    return found + [binding for binding in inner if not isinstance(binding, ast.Global)]


def visible_scopes(source: Source, node: ast.AST) -> Iterator[ast.AST]:
    """Innermost first, without the module. A class's names are hidden from its methods."""
    nested = False
    way = set[ast.AST]()
    for outer, child in source.enclosing(node):
        way.add(child)
        if isinstance(outer, Comprehension):
            inside = outer.generators[0].iter not in way
        elif isinstance(outer, Definition):
            inside = isinstance(child, ast.stmt)
        else:
            inside = isinstance(outer, ast.Lambda) and child is outer.body
        if inside:
            if not (nested and isinstance(outer, ast.ClassDef)):
                yield outer
            nested = True


def bindings(scope: ast.AST) -> Bindings:
    """Each name that a scope binds, with the nodes that bind it."""
    known = vars(scope).get("bindings")
    if known is None:
        known = vars(scope)["bindings"] = {}
        for name, node in _bound_in(scope):
            known.setdefault(name, []).append(node)
    found: Bindings = known
    return found


@remembered
def attributes(cls: ast.AST) -> set[str]:
    """What a class defines, or assigns to an instance."""
    found = set(bindings(cls))
    for node in walk(cls):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            found.add(node.attr)
        elif isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__slots__":
            found.update(re.findall(r"\w+", ast.unparse(node.value)))
    return found


def _bound_in(scope: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(scope, Function | ast.Lambda):
        yield from ((parameter.arg, parameter) for parameter in parameters(scope.args))
    pending: list[ast.AST]
    if isinstance(scope, Comprehension):
        pending = [generator.target for generator in scope.generators]
    else:
        body = getattr(scope, "body", [])
        pending = [*body] if isinstance(body, list) else [body]
    while pending:
        node = pending.pop()
        for name in names_bound_by(node):
            yield name, node
        if isinstance(node, ast.comprehension):  # a walrus inside binds here; the target does not
            pending += [node.iter, *node.ifs]
        elif isinstance(node, Definition):  # so does one in a decorator, a default or a base
            pending += (n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.stmt))
        elif isinstance(node, ast.arguments):
            pending += filter(None, [*node.defaults, *node.kw_defaults])
        elif not isinstance(node, ast.Lambda | ast.Name | ast.Constant):
            pending += ast.iter_child_nodes(node)


def names_bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    if isinstance(node, ast.arg):
        return [node.arg]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.Global):
        return node.names
    if isinstance(node, ast.MatchMapping):
        return [node.rest] if node.rest else []
    named = isinstance(node, (Definition, ast.ExceptHandler, ast.MatchAs, ast.MatchStar))
    return [name] if named and (name := getattr(node, "name", None)) else []
