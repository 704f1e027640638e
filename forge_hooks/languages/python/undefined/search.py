"""One pass over the files that share an environment: their new lines, and what they left behind."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from forge_hooks.core.changed_file import MODIFIED, RENAMED, ChangedFile
from forge_hooks.core.paths import matches, suffix
from forge_hooks.languages import PYTHON
from forge_hooks.languages.model.candidates import (
    NO_ENVIRONMENT,
    UNDECLARED_PACKAGE,
    UNDEFINED_NAME,
    Candidate,
    not_parsed,
)
from forge_hooks.languages.python.source import Source, old_source
from forge_hooks.languages.python.undefined import guards, names
from forge_hooks.languages.python.undefined.candidate import NodeCandidate, line_of
from forge_hooks.languages.python.undefined.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.python.undefined.removals import Removals
    from forge_hooks.languages.python.undefined.resolver import Resolver

IMPORTS = (ast.alias, ast.ImportFrom)
NEEDING_TYPES = (*IMPORTS, ast.Attribute, ast.Call, ast.Await)
PRECEDENTS = 5  # how many old files are searched for the same fault
MOST_QUESTIONS = 40  # past this many, ty answers sooner than we can


class EnvironmentSearch:
    def __init__(self, project: Project, resolver: Resolver | None) -> None:
        self.project = project
        self.change = project.change
        self._resolver = resolver
        self._mine = set(project.paths)
        self._to_resolve: set[str] = set()  # the files that ty must check
        self._questions: list[tuple[Source, ast.AST]] = []  # what it may not be needed for

    def candidates(self) -> Iterator[Candidate]:
        if self.project.complaint:
            fix = "create the environment or correct the setting, to check installed packages too"
            yield Candidate(NO_ENVIRONMENT, 0, "", self.project.complaint, fix=fix)
        candidates: list[NodeCandidate] = []
        for file in self.change.select(*PYTHON.suffixes):
            edited = file.added or file.path != file.old_path
            if file.path not in self._mine or file.content is None or not edited:
                continue
            source = self.project.source(file.path)
            if source.is_parsed:
                candidates += self._on_added_lines(file, source)
                self.project.release(file.path)
            else:
                yield not_parsed(file.path, "the file does not parse")
        candidates += self._in_notebooks()
        candidates += self._left_behind()
        candidates += self._from_ty()
        if any(each.name == "_" for each in candidates) and names.may_be_gettext(self.project):
            candidates = [each for each in candidates if each.name != "_"]
        yield from (self._in_context(each) for each in candidates if not self._is_of_namesake(each))

    def close(self) -> None:
        if self._resolver:
            self._resolver.close()

    def _on_added_lines(self, file: ChangedFile, source: Source) -> Iterator[NodeCandidate]:
        nodes = list(source.nodes(file.adds))
        undefined = list(names.undefined(source, {*nodes, *names.shadowed(source, nodes)}))
        if (undefined and source.star_imports) or file.status == RENAMED:
            self._to_resolve.add(file.path)
        questions = _questions(source, nodes, {node for node, _ in undefined})
        self._note_questions(source, questions)
        if not source.star_imports:
            yield from (names.candidate(self.project, source, *found) for found in undefined)
        imports = [node for node in nodes if isinstance(node, IMPORTS)]
        if not all(_is_standard(source, node) for node in imports):
            from forge_hooks.languages.python.undefined import packages

            self.project.look_for_untracked()
            new = (node for node in imports if file.adds(line_of(node)))
            yield from packages.candidates(self.project, source, new)
        added = [node for node in questions if file.adds(line_of(node))]
        if added:
            from forge_hooks.languages.python.undefined import unseen

            old_text = (file.old_content or b"").decode(errors="replace")
            yield from unseen.in_new_code(self.project, source, added, old_text)

    def _in_notebooks(self) -> Iterator[NodeCandidate]:
        for file in self.change.select(*PYTHON.embedded):
            if file.path in self._mine:
                from forge_hooks.languages.python.undefined import notebooks

                yield from notebooks.candidates(self.project, file)

    def _note_questions(self, source: Source, nodes: list[ast.AST]) -> None:
        if len(self._questions) + len(nodes) > MOST_QUESTIONS:
            self._to_resolve.add(source.path)
        else:
            self._questions += [(source, node) for node in nodes]

    def _from_ty(self) -> list[NodeCandidate]:
        if not self._to_resolve and self._can_skip_ty():
            return []
        from forge_hooks.languages.python.undefined.diagnostics import TyDiagnostics
        from forge_hooks.languages.python.undefined.resolver import Resolver

        self._resolver = self._resolver or Resolver(self.project)
        paths = self._to_resolve | {source.path for source, _ in self._questions}
        return TyDiagnostics(self._resolver, self._removals).candidates(paths)

    def _can_skip_ty(self) -> bool:
        if not self._questions:
            return True
        from forge_hooks.languages.python.undefined.shortcuts import is_sound

        return all(is_sound(self.project, source, node) for source, node in self._questions)

    def _left_behind(self) -> Iterator[NodeCandidate]:
        """Uses, on lines that the change did not touch, of what it removes."""
        if any(file.status != MODIFIED for file, _ in self._shrunk):
            self.project.look_for_untracked()
        removals = self._removals
        if not removals:
            return
        for file, old in self._shrunk:
            if file.is_regular:
                yield from self._newly_undefined(file, old)
        ignored = self.change.config.paths.get("ignore", ())
        users = [path for path in removals.users if not matches(path, ignored)]
        self._to_resolve.update(users)
        for source in map(self.project.source, users):
            from forge_hooks.languages.python.undefined import packages, unseen

            yield from unseen.in_old_code(self.project, source, removals)
            if removals.modules:
                imports = source.nodes_naming("import")
                yield from packages.candidates(self.project, source, imports, removals.modules)

    def _newly_undefined(self, file: ChangedFile, old: Source) -> Iterator[NodeCandidate]:
        from forge_hooks.languages.python.undefined.removals import uses_of_unbound

        new = self.project.source(file.path)
        for node, name in names.undefined(new, uses_of_unbound(old, new)):
            if new.star_imports:
                self._to_resolve.add(file.path)
            elif not _is_undefined_in(old, name):
                yield names.candidate(self.project, new, node, name)

    @cached_property
    def _shrunk(self) -> list[tuple[ChangedFile, Source]]:
        """The files that lose a line or their name, each with its old version."""
        return [
            (file, old_source(file))
            for side in self.change.sides or [self.change]
            for file in side.judged
            if file.old_path in self._mine and suffix(file.old_path) in PYTHON.suffixes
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

    def _is_of_namesake(self, candidate: NodeCandidate) -> bool:
        """`import redis` in `app/cache/redis.py` means the package, which ty may not have found."""
        source = candidate.source
        node = candidate.node
        while isinstance(node, ast.Attribute):
            node = node.value
        module = node.id if isinstance(node, ast.Name) else source.imported_module(node)
        is_own_name = source.path.endswith(f"/{module.partition('.')[0]}.py")
        is_of_module = candidate.rule not in (UNDEFINED_NAME, UNDECLARED_PACKAGE)
        if not (is_own_name and is_of_module) or source.folder in self.project.roots:
            return False
        is_imported = not isinstance(node, ast.Name) or f"\nimport {module}" in f"\n{source.text}"
        return is_imported and not any(
            os.path.exists(os.path.join(folder, module.partition(".")[0]))
            for folder in self.project.installed
        )

    def _in_context(self, candidate: NodeCandidate) -> NodeCandidate:
        """The candidate, with what the code and the comments around it say, and the old file."""
        candidate.is_guarded = guards.is_guarded(candidate)
        candidate.silenced_at = guards.ignoring_line(candidate)
        file = self.change.by_path.get(candidate.path)
        if file and candidate.certain and candidate.rule == UNDEFINED_NAME:
            candidate.predates = _was_undefined_before(file, candidate.name) or (
                file.adds(candidate.line) and self._has_precedent(candidate)
            )
        return candidate

    def _has_precedent(self, candidate: NodeCandidate) -> bool:
        """Whether an older script beside this one relies on the same unbound name."""
        from forge_hooks.languages.python.undefined.hosts import older_neighbours

        neighbours = older_neighbours(self.project, candidate.source, candidate.name)
        return any(_is_undefined_in(old, candidate.name) for old in islice(neighbours, PRECEDENTS))


def _questions(source: Source, nodes: list[ast.AST], undefined: set[ast.AST]) -> list[ast.AST]:
    """The nodes that ty could have something to say about."""
    return [
        node
        for node in nodes
        if getattr(node, "func", node) not in undefined
        if isinstance(node, NEEDING_TYPES) or names.depends_on_flow(source, node)
    ]


def _is_standard(source: Source, node: ast.AST) -> bool:
    return source.imported_module(node).partition(".")[0] in sys.stdlib_module_names


def _was_undefined_before(file: ChangedFile, name: str) -> bool:
    """Whether the old version used the name and never bound it, so that its runner supplies it."""
    return name.encode() in (file.old_content or b"") and _is_undefined_in(old_source(file), name)


def _shrinks(file: ChangedFile) -> bool:
    """Whether the file loses a line or its name."""
    if file.path != file.old_path or not file.is_regular:
        return True
    remaining = iter((file.content or b"").splitlines())
    return not all(line in remaining for line in (file.old_content or b"").splitlines())


def _is_undefined_in(source: Source, name: str) -> bool:
    uses = [n for n in source.nodes_naming(name) if isinstance(n, ast.Name) and n.id == name]
    return not source.star_imports and any(names.undefined(source, uses))
