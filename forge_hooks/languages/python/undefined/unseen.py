"""Faults that ty lets pass: in strings, behind a module's `__getattr__`, and on untyped objects."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import (
    awaits,
    calls,
    fallbacks,
    members,
    patches,
    untyped,
)
from forge_hooks.languages.python.undefined.candidate import NodeCandidate
from forge_hooks.languages.python.undefined.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.undefined.removals import Removals


def in_new_code(
    project: Project, source: Source, nodes: Iterable[ast.AST], old_text: str
) -> Iterator[NodeCandidate]:
    for node in nodes:
        yield from filter(None, _new(project, source, node, old_text))


def in_old_code(project: Project, source: Source, removals: Removals) -> Iterator[NodeCandidate]:
    """Those that the change causes, by what it removes or alters elsewhere."""
    for node in removals.uses_in(source):
        yield from filter(None, _broken(project, source, node, removals))


def _new(
    project: Project, source: Source, node: ast.AST, old_text: str
) -> Iterator[NodeCandidate | None]:
    yield _of_module(project, source, node)
    yield _of_patch(project, source, node)
    if isinstance(node, ast.Attribute):
        yield untyped.invented(project, source, node, old_text)
    elif isinstance(node, ast.Await):
        yield awaits.on_plain_function(project, source, node)
    elif isinstance(node, ast.Call):
        yield from calls.unknown_columns(project, source, node)


def _broken(
    project: Project, source: Source, node: ast.AST, removals: Removals
) -> Iterator[NodeCandidate | None]:
    if getattr(node, "attr", getattr(node, "name", "")) in removals.names:
        yield _of_module(project, source, node)
    if isinstance(node, ast.Attribute):
        for lost in removals.members.get(node.attr, ()):
            yield untyped.removed(project, source, node, lost)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        for cls, old in removals.methods.get(last_name(node), ()):
            yield untyped.stale_call(project, source, node, cls, old)
    patch = _of_patch(project, source, node)
    if patch and patch.name in {*removals.names, *removals.members}:
        yield patch


def _of_module(project: Project, source: Source, node: ast.AST) -> NodeCandidate | None:
    dotted = fallbacks.module_asked(project, source, node)
    return members.of_module(project, source, node, dotted) if dotted else None


def _of_patch(project: Project, source: Source, node: ast.AST) -> NodeCandidate | None:
    if isinstance(node, ast.Call) and patches.is_patch(source, node):
        return patches.missing_target(project, source, node)
    return None
