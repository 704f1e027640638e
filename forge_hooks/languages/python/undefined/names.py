"""Undefined names. One file decides this, so it needs no resolver unless it imports `*`."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from forge_hooks.core.memo import remembered
from forge_hooks.languages.model.candidates import UNDEFINED_NAME, Suggestion
from forge_hooks.languages.python.nodes import Function, last_name, span, walk
from forge_hooks.languages.python.parse import parse_as_ours
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import scopes
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.project import Project

# Built into other versions and platforms, or put there by IPython and type checkers.
BUILT_IN = {
    *dir(builtins), "WindowsError", "PythonFinalizationError", "ImportCycleError", "frozendict",
    "get_ipython", "reveal_type", "reveal_locals",
}  # fmt: skip
# Ways to bind a module's names that no statement shows.
DYNAMIC = (
    r"\b(?:globals|locals|vars)\(\)(?:\[.*\] *=[^=]|\.update|\.setdefault)|= *globals\(\)\s"
    r"|, *globals\(\)\)|\(globals\(\)[,)]|(?<![\w.])exec(?:file)?\(|sys\.modules\[__name__\]"
    r"|global_enum|\._convert_\("
)
# Files that a tool runs with names of its own in scope.
HOSTED_MARK = "# Databricks notebook source"
HOSTED = r"get_ipython\(\)|c = get_config\(\)"
OUT_OF_ORDER = ("TypeAlias", "TypeVar", "IfExp")  # nodes not evaluated as they are read


def undefined(source: Source, nodes: Iterable[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    """Those of the nodes that read a name which nothing has bound, each with that name."""
    for node in nodes:
        for name in _names_read(source, node):
            if name in BUILT_IN or name in source.type_parameters or _is_dunder(name):
                continue
            scope, found = scopes.lookup(source, node, name)
            if not found:
                is_missing = not _is_generic(source, node, name)
            else:
                is_missing = _is_too_early(source, node, scope, found)
            if is_missing or _is_only_for_typing(source, node, found):
                yield node, name


def candidate(project: Project, source: Source, node: ast.AST, name: str) -> NodeCandidate:
    certain = isinstance(node, ast.Name) and not _may_be_injected(project, source, name)
    fix: str | Suggestion
    found = scopes.lookup(source, node, name)[1]
    if _is_only_for_typing(source, node, found):
        message = f"{name} exists only under TYPE_CHECKING, and is used at run time"
        fix = "import it outside `if TYPE_CHECKING`, or inside the function that uses it"
    elif found:
        message = f"{name} is used before it is defined"
        fix = "define it before this line"
    else:
        message = f"{name} is not defined"
        around = [*scopes.visible_scopes(source, node), source.tree]
        visible = chain(BUILT_IN, *map(scopes.bindings, around))
        standard = name in sys.stdlib_module_names
        fix = (
            f"add `import {name}`" if standard else Suggestion(name, visible, "define or import it")
        )
    return NodeCandidate(UNDEFINED_NAME, source, node, name, message, fix, certain=certain)


@remembered
def is_dynamic(source: Source) -> bool:
    signs = ("globals()", "locals()", "vars()", "exec", "sys.modules", "_enum", "_convert_")
    return any(sign in source.text for sign in signs) and _in_code(source, DYNAMIC)


@remembered
def _is_hosted(source: Source) -> bool:
    """Whether a tool runs the file with names of its own in scope."""
    return source.text.startswith(HOSTED_MARK) or _in_code(source, HOSTED)


def _in_code(source: Source, pattern: str) -> bool:
    """Whether it matches on a line of code, and not only in a docstring or a comment."""
    lines = (
        source.text.count("\n", 0, hit.start()) + 1 for hit in re.finditer(pattern, source.text)
    )
    return any(isinstance(node, ast.Name) for line in lines for node in source.nodes_on([line]))


def may_be_gettext(project: Project) -> bool:
    """Whether `gettext.install`, or the like of it, may have made `_` a built-in name."""
    paths = {*project.mentioning("gettext"), *project.mentioning("builtins")}
    installing = rb"\binstall\(|builtins\b.*(?:\._\b|[\"']_[\"'])"
    return any(re.search(installing, project.read(path) or b"") for path in paths)


def depends_on_flow(source: Source, node: ast.AST) -> bool:
    """Whether it reads a local variable that is set only further down, or in another branch."""
    if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Load):
        return False
    scope, found = scopes.lookup(source, node, node.id)
    if not isinstance(scope, Function) or scope is not next(scopes.visible_scopes(source, node)):
        return False
    handlers = [
        outer for outer, _ in source.enclosing(node) if isinstance(outer, ast.ExceptHandler)
    ]
    first = min(span(binding)[0] for binding in found)
    # What a `try` assigns last is not there in its handlers.
    is_tried = any(first >= span(source.parent(handler))[0] for handler in handlers)
    return (first > node.lineno or is_tried) and not _is_shared(source, node.id)


def _is_shared(source: Source, name: str) -> bool:
    """Whether another function may bind it first."""
    return bool(re.search(rf"(?:global|nonlocal) .*\b{name}\b", source.text))


def shadowed(source: Source, nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The uses, all over a function, of each name that one of these nodes imports inside it."""
    for node in nodes:
        if isinstance(node, ast.alias):
            function = next(scopes.visible_scopes(source, node), None)
            names = scopes.names_bound_by(node)
            reads = walk(function) if isinstance(function, Function) else ()
            yield from (read for read in reads if isinstance(read, ast.Name) and read.id in names)


def _names_read(source: Source, node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        is_updated = isinstance(source.parent(node), ast.AugAssign)
        return [] if isinstance(node.ctx, ast.Store) and not is_updated else [node.id]
    quoted = isinstance(node, ast.Constant) and node.value
    if isinstance(quoted, str) and is_annotation(source, node) and "Literal" not in quoted:
        match parse_as_ours(quoted):
            case ast.Module([ast.Expr(value)]):
                return [name.id for name in walk(value) if isinstance(name, ast.Name)]
    return []


def is_annotation(source: Source, node: ast.AST) -> bool:
    for outer, child in source.enclosing(node):
        if child in (getattr(outer, "annotation", None), getattr(outer, "returns", None)):
            return True
        holds_values = last_name(outer) in ("Literal", "Annotated") or isinstance(outer, ast.Call)
        if isinstance(outer, ast.stmt) or (holds_values and isinstance(node, ast.Constant)):
            break
    return False


def _is_generic(source: Source, node: ast.AST, name: str) -> bool:
    declared = (getattr(outer, "type_params", ()) for outer, _ in source.enclosing(node))
    return any(parameter.name == name for parameters in declared for parameter in parameters)


def _is_only_for_typing(source: Source, node: ast.AST, found: list[ast.AST]) -> bool:
    """Whether running code reads a name that only `if TYPE_CHECKING:` binds."""
    if not found or source.is_stub or "TYPE_CHECKING" not in source.text:
        return False
    if not all(_is_never_run(source, binding) for binding in found) or source.star_imports:
        return False
    # On Python 3.11, `type Pair = ...` reaches us as `Pair = lambda: ...`.
    is_alias = any(
        isinstance(outer, ast.stmt) and re.match(r"\s*type \w", source.lines[outer.lineno - 1])
        for outer, _ in source.enclosing(node)
    )
    is_bound = any(type(outer).__name__ == "TypeVar" for outer, _ in source.enclosing(node))
    is_lazy = is_alias or is_bound or is_annotation(source, node)
    return not is_lazy and not _is_never_run(source, node)


def _is_never_run(source: Source, node: ast.AST) -> bool:
    for outer, child in source.enclosing(node):
        match outer:
            case ast.If(test, body) if last_name(test) == "TYPE_CHECKING" and child in body:
                return True
            case ast.IfExp(test, value) if last_name(test) == "TYPE_CHECKING" and child is value:
                return True
            case ast.If(ast.UnaryOp(ast.Not(), test), _, orelse) if child in orelse:
                if last_name(test) == "TYPE_CHECKING":
                    return True
    return False


def _is_own_value(source: Source, node: ast.AST, binding: ast.AST) -> bool:
    """Whether the node is read to make the value that `binding` is given, as in `a = a + 1`."""
    if not isinstance(binding, ast.Name):  # an import or a definition, whose parent is slow to find
        return False
    statement = source.parent(binding)
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return False
    return any(outer is statement for outer, _ in source.enclosing(node))


def _is_too_early(
    source: Source, node: ast.AST, scope: ast.AST | None, found: list[ast.AST]
) -> bool:
    """Whether the name is read in straight-line code above everything that binds it."""
    others = [binding for binding in found if binding is not node]  # `x += 1` binds too
    above = (binding for binding in others if span(binding)[0] <= span(node)[1])
    if not all(_is_own_value(source, node, binding) for binding in above):
        return False
    if source.is_stub or source.star_imports or not isinstance(scope, Function | ast.Module):
        return False
    inner = next(scopes.visible_scopes(source, node), source.tree)
    if inner is not scope or is_annotation(source, node):
        return False
    for outer, _ in source.enclosing(node):
        if outer is scope:
            break
        repeats = others and isinstance(outer, ast.For | ast.AsyncFor | ast.While)
        never_runs = last_name(getattr(outer, "test", outer)) == "TYPE_CHECKING"
        if repeats or never_runs or type(outer).__name__ in OUT_OF_ORDER:
            return False
    return not _is_shared(source, last_name(node))


def _may_be_injected(project: Project, source: Source, name: str) -> bool:
    if is_dynamic(source) or _is_hosted(source):
        return True
    from forge_hooks.languages.python.undefined import hosts

    around = hosts.around(project, source)
    if around.supply_name(name) or around.may_supply_any_name():
        return True
    return hosts.linter_knows_name(project, source, name)


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
