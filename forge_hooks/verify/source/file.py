"""One file, and its altered versions: with probes, or with one fault."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from forge_hooks.languages.model.edits import Edit, apply
from forge_hooks.languages.model.statements import Dialect, Statement
from forge_hooks.languages.treesitter.nodes import line_of
from forge_hooks.verify.source.faults import faults


@dataclass
class StatementFile:
    path: str
    content: bytes
    root: Node
    dialect: Dialect
    statements: list[Statement]

    def mutants(self, statement: Statement) -> Iterator[Mutant]:
        """A statement outside any function takes none."""
        if statement.function:
            for kind, node, text in faults(statement, self.dialect):
                edit = Edit.replacing(node, text)
                yield Mutant(self.path, line_of(node), statement.function, kind, edit, self)

    def distortion(self, dropped: Mutant) -> Mutant:
        """For a fault that drops a result, the one that only makes that result wrong."""
        edit = dropped.edit
        text = self.dialect.distorted(self.content[edit.start : edit.end].decode(errors="replace"))
        return replace(dropped, edit=Edit(edit.start, edit.end, text))

    def with_probes(self, numbered: Mapping[int, Statement], log: str, loaded: int) -> bytes:
        """Each statement reports its number as it runs, and the file reports `loaded`."""
        probes = [self.dialect.probe(s.node, number) for number, s in numbered.items()]
        openings = [opening for opening, _ in probes]
        # Where one probe ends and another starts, the inner or earlier one closes first.
        closings = [closing for _, closing in reversed(probes)]
        edits = [*closings, self.dialect.prologue(self.root, log, loaded), *openings]
        return self.dialect.unchecked(apply(self.content, edits))


@dataclass(frozen=True)
class Mutant:
    path: str
    line: int
    function: str
    kind: str
    edit: Edit
    source: StatementFile = field(repr=False, compare=False)

    @property
    def last_line(self) -> int:
        return self.line + self.source.content.count(b"\n", self.edit.start, self.edit.end)

    @property
    def content(self) -> bytes:
        return self.source.dialect.unchecked(apply(self.source.content, [self.edit]))
