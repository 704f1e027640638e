"""One pass over a change: gather the suspects, and give each its severity."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from functools import cached_property

from forge_hooks.core.change import TREE
from forge_hooks.core.changed_file import MODIFIED, RENAMED, ChangedFile
from forge_hooks.core.paths import matches, suffix
from forge_hooks.core.verdict import ERROR, NOTE, WARNING, Finding
from forge_hooks.gates.symbols import NOTEBOOK, PYTHON
from forge_hooks.languages.model.candidates import UNDECLARED_PACKAGE, UNDEFINED_NAME
from forge_hooks.languages.python.source import Source
from forge_hooks.languages.python.undefined import guards, names
from forge_hooks.languages.python.undefined.project import Project
from forge_hooks.languages.python.undefined.suspect import Suspect, line_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.undefined.removals import Removals
    from forge_hooks.languages.python.undefined.resolver import Resolver

IMPORTS = (ast.alias, ast.ImportFrom)
NEEDING_TYPES = (*IMPORTS, ast.Attribute, ast.keyword)
MOST_QUESTIONS = 40  # past this many, ty answers sooner than we can


class Review:
    def __init__(self, project: Project, resolver: Resolver | None) -> None:
        self.project, self.change, self._resolver = project, project.change, resolver
        self._mine = set(project.paths)
        self._to_resolve: set[str] = set()  # the files that ty must check
        self._questions: list[tuple[Source, ast.AST]] = []  # what it may not be needed for

    def findings(self) -> Iterator[Finding]:
        if self.project.complaint:
            fix = "create the environment or correct the setting, to check installed packages too"
            yield Finding("symbols", "no-environment", WARNING, self.project.complaint, fix=fix)
        suspects: list[Suspect] = []
        for file in self.change.select(*PYTHON):
            edited = file.added or file.path != file.old_path
            if file.path not in self._mine or file.content is None or not edited:
                continue
            if (source := self.project.source(file.path)).is_parsed:
                suspects += self._on_added_lines(file, source)
                self.project.release(file.path)
            else:
                message = "symbols are unchecked, because the file does not parse"
                yield Finding("symbols", "not-parsed", NOTE, message, path=file.path)
        suspects += self._in_notebooks()
        suspects += self._left_behind()
        suspects += self._from_ty()
        yield from filter(None, map(self._finding, suspects))

    def close(self) -> None:
        if self._resolver:
            self._resolver.close()

    def _on_added_lines(self, file: ChangedFile, source: Source) -> Iterator[Suspect]:
        nodes = list(source.nodes(file.adds))
        undefined = list(names.undefined(source, nodes))
        if (undefined and source.star_imports) or file.status == RENAMED:
            self._to_resolve.add(file.path)
        questions: list[ast.AST] = [node for node in nodes if isinstance(node, NEEDING_TYPES)]
        self._note_questions(source, questions)
        if not source.star_imports:
            yield from (names.suspect(self.project, source, *found) for found in undefined)
        imports = [node for node in nodes if isinstance(node, IMPORTS)]
        if not all(_is_standard(source, node) for node in imports):
            from forge_hooks.languages.python.undefined import packages

            self.project.look_for_untracked()
            new = (node for node in imports if file.adds(line_of(node)))
            yield from packages.suspects(self.project, source, new)
        if added := [node for node in questions if file.adds(line_of(node))]:
            from forge_hooks.languages.python.undefined import members

            yield from members.unseen_by_ty(self.project, source, added)

    def _in_notebooks(self) -> Iterator[Suspect]:
        for file in self.change.select(NOTEBOOK):
            if file.path in self._mine:
                from forge_hooks.languages.python.undefined import notebooks

                yield from notebooks.suspects(self.project, file)

    def _note_questions(self, source: Source, nodes: list[ast.AST]) -> None:
        if len(self._questions) + len(nodes) > MOST_QUESTIONS:
            self._to_resolve.add(source.path)
        else:
            self._questions += [(source, node) for node in nodes]

    def _from_ty(self) -> list[Suspect]:
        if not self._to_resolve and self._are_all_evident():
            return []
        from forge_hooks.languages.python.undefined.complaints import Complaints
        from forge_hooks.languages.python.undefined.resolver import Resolver

        self._resolver = self._resolver or Resolver(self.project)
        paths = self._to_resolve | {source.path for source, _ in self._questions}
        return Complaints(self._resolver, self._removals).suspects(paths)

    def _are_all_evident(self) -> bool:
        if not self._questions:
            return True
        from forge_hooks.languages.python.undefined.evident import is_sound

        return all(is_sound(self.project, source, node) for source, node in self._questions)

    def _left_behind(self) -> Iterator[Suspect]:
        """Uses, on lines that the change did not touch, of what it removes."""
        if any(file.status != MODIFIED for file, _ in self._shrunk):
            self.project.look_for_untracked()
        if not (removals := self._removals):
            return
        for file, old in self._shrunk:
            if file.is_regular:
                yield from self._newly_undefined(file, old)
        ignored = self.change.config.paths.get("ignore", ())
        users = [path for path in removals.users if not matches(path, ignored)]
        self._to_resolve.update(users)
        for source in map(self.project.source, users):
            from forge_hooks.languages.python.undefined import members, packages

            yield from members.unseen_by_ty(self.project, source, removals.uses_of_names(source))
            if removals.modules:
                imports = source.nodes_naming("import")
                yield from packages.suspects(self.project, source, imports, removals.modules)

    def _newly_undefined(self, file: ChangedFile, old: Source) -> Iterator[Suspect]:
        from forge_hooks.languages.python.undefined.removals import uses_of_unbound

        new = self.project.source(file.path)
        for node, name in names.undefined(new, uses_of_unbound(old, new)):
            if new.star_imports:
                self._to_resolve.add(file.path)
            elif not _is_undefined_in(old, name):
                yield names.suspect(self.project, new, node, name)

    @cached_property
    def _shrunk(self) -> list[tuple[ChangedFile, Source]]:
        """The files that lose a line or their name, each with its old version."""
        return [
            (file, Source(file.old_path, file.old_content))
            for side in self.change.sides or [self.change]
            for file in side.judged
            if file.old_path in self._mine and suffix(file.old_path) in PYTHON
            if file.old_content is not None and _shrinks(file)
        ]

    @cached_property
    def _removals(self) -> Removals | None:
        if not self._shrunk:
            return None
        from forge_hooks.languages.python.undefined.removals import Removals

        removals = Removals(self.project)
        for file, old in self._shrunk:
            removals.add(file, old)
        return removals

    def _finding(self, suspect: Suspect) -> Finding | None:
        path, message = suspect.source.path, suspect.message
        file, certain = self.change.by_path.get(path), suspect.certain
        if guards.is_guarded(suspect):
            if suspect.rule != UNDECLARED_PACKAGE:  # even an optional import is worth a look
                return None
            certain = False
        if line := guards.ignoring_line(suspect):
            is_new = self.change.scope != TREE and file and file.adds(line)
            if not (is_new and self.change.strict):
                return None
            certain, message = False, f"{message}, and a new comment hides that"
        if not (file and file.adds(suspect.line)) and self._shrunk:
            message += " after this change"
        if certain and suspect.rule == UNDEFINED_NAME and file:
            certain = not _has_long_done_without(file, suspect.symbol)
        return suspect.finding(ERROR if certain else WARNING, message)


def _is_standard(source: Source, node: ast.AST) -> bool:
    return source.imported_module(node).partition(".")[0] in sys.stdlib_module_names


def _has_long_done_without(file: ChangedFile, name: str) -> bool:
    """A name that the old version used and never bound is supplied by whatever runs the file."""
    old = file.old_content or b""
    return name.encode() in old and _is_undefined_in(Source(file.path, old), name)


def _shrinks(file: ChangedFile) -> bool:
    if file.path != file.old_path or not file.is_regular:
        return True
    remaining = iter((file.content or b"").splitlines())
    return not all(line in remaining for line in (file.old_content or b"").splitlines())


def _is_undefined_in(source: Source, name: str) -> bool:
    uses = [n for n in source.nodes_naming(name) if isinstance(n, ast.Name) and n.id == name]
    return not source.star_imports and any(names.undefined(source, uses))
