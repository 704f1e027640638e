"""Modules with a `__getattr__`. ty lets any name pass there, though most serve a few old ones."""

from __future__ import annotations

import ast

from forge_hooks.languages.python import standard
from forge_hooks.languages.python.nodes import walk
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import scopes
from forge_hooks.languages.python.undefined.definitions import files_for, resolve, submodule
from forge_hooks.languages.python.undefined.project import Project


def may_serve(module: Source, name: str) -> bool:
    """False if it has no `__getattr__`, or one that spells out other names and refuses the rest."""
    match scopes.module_bindings(module, "__getattr__"):
        case []:
            return False
        case [ast.FunctionDef(args=ast.arguments(args=[asked]), decorator_list=[]) as function]:
            spelt = (node.value for node in walk(function) if isinstance(node, ast.Constant))
            return name in spelt or not _refuses(function.body, asked.arg)
    return True


def module_asked(project: Project, source: Source, node: ast.AST) -> str:
    """The module that `node` takes a name from, if it has a `__getattr__` and no stub."""
    dotted = _written_module(source, node)
    if not dotted or dotted.partition(".")[0] in standard.MODULES:
        return ""
    path = next((p for p in files_for(project, source, dotted) if project.read(p) is not None), "")
    if not path.endswith(".py") or b"\ndef __getattr__(" not in (project.read(path) or b""):
        return ""
    module = project.source(path)
    if isinstance(node, ast.Attribute) and resolve(project, source, node.value) is not module:
        return ""  # a package may bind its submodule's name to something else
    return dotted if project.read(f"{path}i") is None else ""


def _written_module(source: Source, node: ast.AST) -> str:
    match node:
        case ast.alias(name=name) if name != "*" and not name.startswith("__"):
            return source.imported_module(source.parent(node))
        case ast.Attribute(ast.Name() as owner, name, ast.Load()) if not name.startswith("__"):
            match scopes.lookup(source, owner, owner.id)[1]:
                case [ast.alias() as alias, *_]:
                    package = source.imported_module(source.parent(alias))
                    if package:
                        return submodule(package, alias.name)
                    return alias.name if alias.asname else owner.id
    return ""


def _refuses(block: list[ast.stmt], asked: str) -> bool:
    """Whether the block raises for each name that it does not spell out."""
    pending = block[::-1]
    while pending:
        statement = pending.pop()
        if isinstance(statement, ast.If) and _spells_out(statement.test, asked):
            pending += statement.orelse[::-1]
        elif not isinstance(statement, ast.Import | ast.ImportFrom | ast.Expr):
            return isinstance(statement, ast.Raise)
    return False


def _spells_out(test: ast.expr, asked: str) -> bool:
    match test:
        case ast.Compare(ast.Name(id=name), [ast.Eq()], [ast.Constant()]):
            return name == asked
        case ast.Compare(
            ast.Name(id=name), [ast.In()], [ast.Set(items) | ast.Tuple(items) | ast.List(items)]
        ):
            return name == asked and all(isinstance(item, ast.Constant) for item in items)
    return False
