"""From ty's diagnostics to candidates: which concern the change, and which rule judges each."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from forge_hooks.languages.python import standard, ty
from forge_hooks.languages.python.nodes import last_name, span, walk
from forge_hooks.languages.python.source import Source, old_source
from forge_hooks.languages.python.undefined import (
    attributes,
    awaits,
    calls,
    members,
    modules,
    names,
    noncallables,
    scopes,
    subjects,
)
from forge_hooks.languages.python.undefined.candidate import NodeCandidate, line_of
from forge_hooks.languages.python.undefined.project import Project
from forge_hooks.languages.python.undefined.resolver import Resolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.undefined.removals import Removals


class TyDiagnostics:
    def __init__(self, resolver: Resolver, removals: Removals | None) -> None:
        self.resolver = resolver
        self.project = resolver.project
        self.removals = removals

    def candidates(self, paths: set[str]) -> list[NodeCandidate]:
        parsed = {path for path in paths if self.project.read(path)}
        diagnostics = (d for d in self.resolver.diagnostics(parsed) if d.path in parsed)
        judged = [(d, candidate) for d in diagnostics for candidate in self._judge(d)]
        # With no environment the version is unknown, and an old Python may have what a new lacks.
        errors = ((d, c) for d, c in judged if c.certain and not c.predates)
        doubtful = [(d, c) for d, c in errors if not c.is_about_own_code and _may_be_standard(d)]
        if doubtful and not self.project.version:
            again = self.resolver.on_oldest_python(sorted({d.path for d, _ in doubtful}))
            places = {diagnostic.place for diagnostic in again}
            for diagnostic, candidate in doubtful:
                candidate.certain = diagnostic.place in places
        return [candidate for _, candidate in judged]

    def _judge(self, said: ty.Diagnostic) -> Iterator[NodeCandidate]:
        is_edited = said.path in self.project.change.by_path
        if said.rule == ty.SYNTAX or not (is_edited or self.removals):
            return
        if said.rule in ty.MISUSES and not awaits.is_about_a_coroutine(said):
            return
        source = self.project.source(said.path)
        node = subjects.node_of(source, said)
        if not node:
            return
        is_added = self._is_added(source, node)
        is_broken = self._is_broken_by_change(source, node, said)
        candidate = self._candidate(source, node, said) if is_added or is_broken else None
        if candidate and (is_added or candidate.certain):
            candidate.predates = not is_broken and self._was_there_before(source, node)
            yield candidate

    def _candidate(
        self, source: Source, node: ast.AST, said: ty.Diagnostic
    ) -> NodeCandidate | None:
        project = self.project
        if awaits.is_about_a_coroutine(said):
            value = node.value if isinstance(node, ast.Attribute) else node
            return awaits.missing(project, source, value)
        if isinstance(node, ast.Await):
            return awaits.needless(project, source, node, said.quoted[0])
        if isinstance(node, ast.Call) and said.rule == ty.NOT_CALLABLE:
            return noncallables.called(project, source, node, said.quoted[0])
        if isinstance(node, ast.Call):
            return calls.misfit(project, source, node, said)
        if isinstance(node, ast.Name):
            return _unresolved(project, source, node)
        if said.rule == ty.MODULE:
            return modules.missing(project, source, node, said.quoted[0])
        if said.is_about_a_module:
            return members.of_module(project, source, node, said.quoted[0])
        assert isinstance(node, ast.Attribute)
        if said.message.startswith("Function "):  # decorators attach what they like
            return None
        if names.is_annotation(source, node):  # `def config(self) -> config.Config`
            return None
        return attributes.missing(project, source, node, said.quoted[0])

    def _is_added(self, source: Source, node: ast.AST) -> bool:
        file = self.project.change.by_path.get(source.path)
        if not file:
            return False
        is_relative = isinstance(node, ast.ImportFrom) and node.level > 0
        if is_relative and file.path != file.old_path:  # it now starts from elsewhere
            return True
        # A call or an import can span lines, and the new one need not hold the name.
        if isinstance(node, ast.Call):
            lines = [line_of(node.func), *(span(each)[0] for each in (*node.args, *node.keywords))]
            is_shortened = source.text_of(node) not in old_source(file).text
            return any(map(file.adds, lines)) or is_shortened
        if isinstance(node, ast.alias) and file.adds(span(source.parent(node))[0]):
            return True
        return file.adds(line_of(node))

    def _was_there_before(self, source: Source, node: ast.AST) -> bool:
        """Whether the same class or function already had this attribute or call."""
        if not isinstance(node, ast.Attribute | ast.Call):
            return False
        *_, (_, statement) = source.enclosing(node)
        old = old_source(self.project.change.by_path[source.path])
        title = getattr(statement, "name", None)
        before = (each for each in old.tree.body if getattr(each, "name", None) == title)
        if isinstance(node, ast.Call):  # what is done with its result counts too
            node = source.parent(node)
        alike = (n for each in before for n in walk(each) if type(n) is type(node))
        return ast.dump(node) in map(ast.dump, alike)

    def _is_broken_by_change(self, source: Source, node: ast.AST, said: ty.Diagnostic) -> bool:
        removals = self.removals
        if not removals:
            return False
        if said.rule == ty.MODULE:
            return not removals.modules.isdisjoint(said.quoted[0].split("."))
        if said.rule == ty.NAME or said.is_about_a_module:
            return said.quoted[-1] in removals.names | removals.modules
        if said.rule == ty.ATTRIBUTE and not awaits.is_about_a_coroutine(said):
            return said.quoted[-1] in removals.members
        # The callee may have been imported under another name, which the message sees through.
        involved = {*map(last_name, walk(node)), *re.findall(r"\w+", " ".join(said.quoted))}
        if isinstance(node, ast.Name):
            bound = map(source.parent, scopes.lookup(source, node, node.id)[1])
            involved.update(last_name(getattr(each, "value", None)) for each in bound)
        changed = involved.intersection(removals.callees)
        old = [callee for name in changed for callee in removals.callees[name]]
        if old and said.rule in ty.ARGUMENTS and isinstance(node, ast.Call):
            return any(callee.fits(node) for callee in old)  # else it was wrong all along
        return bool(changed)


def _may_be_standard(said: ty.Diagnostic) -> bool:
    """Whether it could be about the standard library, as one about any class could."""
    if said.rule == ty.MODULE or said.is_about_a_module:
        return said.quoted[0].partition(".")[0] in standard.MODULES
    return said.rule in (ty.NAME, ty.ATTRIBUTE, *ty.ARGUMENTS)


def _unresolved(project: Project, source: Source, node: ast.Name) -> NodeCandidate | None:
    """The candidate for a name that no path has bound yet, or that no `import *` supplies."""
    if names.depends_on_flow(source, node):
        return names.candidate(project, source, node, node.id)
    unbound = source.star_imports and any(names.undefined(source, [node]))
    if unbound and members.exports(project, source, node.id) is not None:
        return names.candidate(project, source, node, node.id)
    return None
