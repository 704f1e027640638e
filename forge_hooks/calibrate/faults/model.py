"""A source file that can take a fault, and the fault once it is planted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import TypeVar

from tree_sitter import Node, Query, QueryCursor

from forge_hooks.core import grammars
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.text import decode
from forge_hooks.languages import Language, grammar_of, language_of
from forge_hooks.languages.model.edits import Edit, apply
from forge_hooks.languages.model.faults import FaultSites
from forge_hooks.verify.source import parse

LARGEST_FILE = 300_000  # nobody wrote a larger one by hand
Item = TypeVar("Item")
Site = tuple[str, Sequence[Edit]]  # what is done, in words, and the edits that do it
Form = Callable[["HostFile"], Iterable[Site]]  # every place for one form of fault, in random order


@dataclass
class PlantedFault:
    kind: str
    form: str
    path: str
    line: int
    what: str
    content: bytes = field(repr=False)
    original: bytes = field(repr=False)
    round: int = 0  # its number among those of its kind


@dataclass
class HostFile:
    """A file in which faults are planted. `tree` is the repository, and `chance` is seeded."""

    tree: Change
    path: str
    content: bytes
    grammar: str
    language: Language
    sites: FaultSites
    root: Node
    chance: Random

    @classmethod
    def read(cls, tree: Change, file: ChangedFile, chance: Random) -> HostFile | None:
        """None for a file in another language, and for one that is huge or does not parse."""
        language = language_of(file.path)
        grammar = grammar_of(file.path)
        if not (language and language.faults and grammar):
            return None
        if not file.content or len(file.content) > LARGEST_FILE:
            return None
        root = parse(file.path, file.content)
        if root is None:
            return None
        sites = language.faults.SITES
        return cls(tree, file.path, file.content, grammar, language, sites, root, chance)

    def faults(self, kind: str, name: str, form: Form) -> Iterator[PlantedFault]:
        """The faults of one form, without those that break the syntax and so are too easy."""
        for what, edits in form(self):
            content = apply(self.content, edits)
            if parse(self.path, content):
                line = self.content.count(b"\n", 0, edits[0].start) + 1
                yield PlantedFault(kind, name, self.path, line, what, content, self.content)

    def matches(self, query: str, within: Node | None = None) -> list[dict[str, Node]]:
        """The captures of each match, in random order."""
        found = QueryCursor(_compiled(self.grammar, query)).matches(within or self.root)
        return self.shuffled({name: nodes[0] for name, nodes in c.items()} for _, c in found)

    def find(self, query: str, within: Node | None = None) -> list[Node]:
        """What a query captures as `@it`, in random order."""
        return [match["it"] for match in self.matches(query, within)] if query else []

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        listed = list(items)
        self.chance.shuffle(listed)
        return listed

    def removal(self, definition: Node) -> Edit:
        """The edit that deletes a definition, with the decorators and attributes above it."""
        parent = definition.parent
        if parent and parent.type in ("decorated_definition", "export_statement"):
            definition = parent
        first = definition
        while first.prev_sibling and first.prev_sibling.type in ("attribute_item", "line_comment"):
            first = first.prev_sibling
        return Edit(first.start_byte, definition.end_byte, self.sites.nothing)

    def before(self, node: Node, text: str) -> Edit:
        """The edit that puts a statement or a decorator ahead of a node."""
        start = node.start_byte
        indent = decode(self.content[start - node.start_point.column : start])
        return Edit.inserting(start, f"{text}; " if indent.strip() else f"{text}\n{indent}")


@cache
def _compiled(grammar: str, query: str) -> Query:
    return Query(grammars.language(grammar), query)
