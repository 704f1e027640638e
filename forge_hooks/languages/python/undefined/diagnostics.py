"""From ty's diagnostics to candidates: which concern the change, and which rule judges each."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from forge_hooks.languages.python import standard, ty
from forge_hooks.languages.python.nodes import span
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import keywords, members, modules, names
from forge_hooks.languages.python.undefined.candidate import NodeCandidate, line_of
from forge_hooks.languages.python.undefined.definitions import Defined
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
        doubtful = [
            (d, s) for d, s in judged if s.certain and not s.predates and self._may_be_standard(d)
        ]
        if doubtful and not self.project.version:
            again = self.resolver.on_oldest_python(sorted({d.path for d, _ in doubtful}))
            places = {diagnostic.place for diagnostic in again}
            for diagnostic, candidate in doubtful:
                candidate.certain = diagnostic.place in places
        return [candidate for _, candidate in judged]

    def _judge(self, diagnostic: ty.Diagnostic) -> Iterator[NodeCandidate]:
        if diagnostic.rule == ty.SYNTAX or not (name := _subject(diagnostic)):
            return
        file = self.project.change.by_path.get(diagnostic.path)
        if diagnostic.rule == ty.OVERLOAD:
            if file:
                yield from self._overloaded(diagnostic)
            return
        removed = self._is_removed(diagnostic, name)
        if not (removed or file):
            return
        source = self.project.source(diagnostic.path)
        node = _node(source, diagnostic, name)
        if not node:
            return
        added = self._is_added(source, node, name)
        if not (added or removed) or not (
            candidate := self._candidate(source, node, diagnostic, name)
        ):
            return
        candidate.predates = not removed and self._is_relied_on_nearby(source, node)
        if added or candidate.certain:
            yield candidate

    def _candidate(
        self, source: Source, node: ast.AST, said: ty.Diagnostic, name: str
    ) -> NodeCandidate | None:
        project = self.project
        if said.rule == ty.NAME:
            unbound = source.star_imports and any(names.undefined(source, [node]))
            if unbound and members.exports(project, source, name) is not None:
                return names.candidate(project, source, node, name)
            return None
        if said.rule == ty.MODULE:
            return modules.missing(project, source, node, name)
        if isinstance(node, ast.keyword):
            return keywords.unknown(project, source, node, said.message)
        if said.is_about_a_module:
            return members.of_module(project, source, node, said.quoted[0])
        assert isinstance(node, ast.Attribute)
        return members.of_object(
            project, source, node, said.quoted[0], self._class_that_lost(said, name)
        )

    def _overloaded(self, diagnostic: ty.Diagnostic) -> Iterator[NodeCandidate]:
        source = self.project.source(diagnostic.path)
        for call in source.nodes_on([diagnostic.line]):
            if isinstance(call, ast.Call) and call.col_offset == diagnostic.column - 1:
                added = (k for k in call.keywords if k.arg and self._is_added(source, k, ""))
                judged = (keywords.in_no_overload(self.project, source, node) for node in added)
                yield from filter(None, judged)

    def _is_added(self, source: Source, node: ast.AST, name: str) -> bool:
        file = self.project.change.by_path.get(source.path)
        if not file:
            return False
        if name.startswith(".") and file.path != file.old_path:  # it now starts from elsewhere
            return True
        if file.adds(line_of(node)):
            return True
        # A call or an import can span lines, and the new one need not hold the name.
        outer = source.parent(node)
        head = line_of(outer.func) if isinstance(outer, ast.Call) else span(outer)[0]
        return isinstance(node, ast.alias | ast.keyword) and file.adds(head)

    def _is_relied_on_nearby(self, source: Source, node: ast.AST) -> bool:
        """Whether an old line of the same class or function already relies on this attribute."""
        if not isinstance(node, ast.Attribute):
            return False
        *_, (_, statement) = source.enclosing(node)
        file = self.project.change.by_path[source.path]
        written = ast.dump(node)
        alike = (n for n in ast.walk(statement) if getattr(n, "attr", None) == node.attr)
        return any(ast.dump(n) == written and not file.adds(line_of(n)) for n in alike)

    def _is_removed(self, diagnostic: ty.Diagnostic, name: str) -> bool:
        removals = self.removals
        if not removals:
            return False
        if diagnostic.rule == ty.KEYWORD:
            return name in removals.keywords
        if diagnostic.rule == ty.MODULE:
            return not removals.modules.isdisjoint(name.split("."))
        if diagnostic.rule == ty.NAME or diagnostic.is_about_a_module:
            return name in removals.names or name in removals.modules
        return name in removals.members

    def _class_that_lost(self, diagnostic: ty.Diagnostic, name: str) -> Defined | None:
        """The class that the change took this attribute from, if that is the object's class."""
        for path, title in self.removals.members.get(name, ()) if self.removals else ():
            if diagnostic.quoted[0].partition("[")[0] == title:
                source = self.project.source(path)
                for node in source.nodes_naming(f"class {title}"):
                    if isinstance(node, ast.ClassDef) and node.name == title:
                        return Defined(source, node)
        return None

    def _may_be_standard(self, diagnostic: ty.Diagnostic) -> bool:
        """Whether it could be about the standard library, as one about any class could."""
        about_module = diagnostic.rule == ty.MODULE or diagnostic.is_about_a_module
        return not about_module or diagnostic.quoted[0].partition(".")[0] in standard.MODULES


def _subject(diagnostic: ty.Diagnostic) -> str:
    """The name that is missing. An assignment to a new attribute is no fault, and gives none."""
    if not diagnostic.quoted or diagnostic.message.startswith("Unresolved"):
        return ""
    return diagnostic.quoted[-1 if diagnostic.rule in (ty.IMPORTED, ty.ATTRIBUTE) else 0]


def _node(source: Source, diagnostic: ty.Diagnostic, name: str) -> ast.AST | None:
    """The node that a diagnostic is about."""

    def fits(node: ast.AST) -> bool:
        rule = diagnostic.rule
        if isinstance(node, ast.Attribute):
            return rule == ty.ATTRIBUTE and node.attr == name and isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.alias):
            return rule in (ty.MODULE, ty.IMPORTED) and node.name == name
        if isinstance(node, ast.ImportFrom):
            return rule == ty.MODULE and source.imported_module(node) == name
        if isinstance(node, ast.keyword):
            return rule == ty.KEYWORD and node.arg == name
        return isinstance(node, ast.Name) and rule == ty.NAME and node.id == name

    def distance(node: ast.AST) -> int:
        return abs(getattr(node, "col_offset", 0) - diagnostic.column)

    return min(filter(fits, source.nodes_on([diagnostic.line])), key=distance, default=None)
