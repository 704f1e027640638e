"""What the tree-sitter languages share: making definitions, and finding the references in them.

A language fills in the tables with its grammar's node kinds, and says what binds a local name.
"""

from __future__ import annotations

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.outline import (
    CALLED,
    CONDITIONAL,
    INFERRED,
    MENTIONED,
    Definition,
    Outline,
)
from forge_hooks.languages.treesitter.nodes import doc_of, field, first, heading, line_of, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Mapping
    from typing import ClassVar

    from tree_sitter import Node

    Locals = dict[str, str]  # each name, with a reference to its type, or nothing
    Frame = tuple[Iterator[Node], Definition, Locals, int]  # nodes, whose they are, and how used

LONGEST_CHAIN = 12


class Reader:
    # These start a chain.
    NAMES: ClassVar[Collection[str]]
    # The fields that hold the owner and the member.
    MEMBERS: ClassVar[Mapping[str, tuple[str, str]]]
    # The field that holds what is called.
    CALLS: ClassVar[Mapping[str, str]]
    # These stand for their first child: `(x)`, `await x`, `List<T>`.
    WRAPPERS: ClassVar[Collection[str]]
    # A name that is bound inside one of these ends with it.
    SCOPES: ClassVar[Collection[str]]
    # `bindings` is asked about these.
    BINDERS: ClassVar[Collection[str]]
    # All children but the first may not run.
    BRANCHES: ClassVar[Collection[str]]
    # How everything inside these is used.
    USE_FLAGS: ClassVar[Mapping[str, int]]
    # `enter` is asked about these.
    SPECIAL: ClassVar[Collection[str]] = ()
    # Nothing inside these is read.
    SKIPPED: ClassVar[Collection[str]] = ()

    _NOTABLE: ClassVar[frozenset[str]]  # any other node is only passed through

    def __init_subclass__(cls) -> None:
        tables = (cls.MEMBERS, cls.CALLS, cls.SCOPES, cls.BINDERS, cls.BRANCHES, cls.USE_FLAGS)
        cls._NOTABLE = frozenset().union(cls.NAMES, cls.SPECIAL, cls.SKIPPED, *tables)

    def __init__(self) -> None:
        self.facts = Outline()
        self.defined: dict[str, list[Definition]] = {}  # by name
        self._from_local = False  # the last reference starts with the type of a local variable

    def bindings(self, node: Node, scope: Locals) -> Iterable[tuple[str, str]]:
        """The local names that a node brings in, each with its type."""
        raise NotImplementedError

    def enter(self, node: Node, owner: Definition, scope: Locals) -> Definition | None:
        """The definition that owns the uses inside a node, or None to leave the node out."""
        return owner

    def define(self, name: str, kind: str, node: Node, body: Node | None = None) -> Definition:
        signature = heading(node, body or field(node, "body"))
        end = node.end_point[0] + 1
        definition = Definition(name, kind, line_of(node), end, signature, doc=doc_of(node))
        self.defined.setdefault(name, []).append(definition)
        return self.facts.define(definition)

    def reference(self, node: Node | None, scope: Locals) -> str:
        """The dotted chain that an expression or a type spells."""
        members = ""
        length = 0
        self._from_local = False
        while node is not None and length < LONGEST_CHAIN:
            kind = node.type
            if kind in self.NAMES:
                name = text_of(node)
                held = scope.get(name)
                if held is None:
                    return name + members
                if held:
                    self._from_local = held != "self"
                    return held + members
                break
            if kind in self.MEMBERS:
                owner, member = self.split(node)
                if owner is not None:
                    members = f".{text_of(member)}{members}"
                    length = length + 1
                node = owner or member
            elif kind in self.CALLS:
                node = node.child_by_field_name(self.CALLS[kind])
            else:
                node = first(node) if kind in self.WRAPPERS else None
        return members[members.rfind(".") :]  # of something unknown, only the last member

    def split(self, node: Node) -> tuple[Node | None, Node | None]:
        owner, member = self.MEMBERS[node.type]
        return node.child_by_field_name(owner), node.child_by_field_name(member)

    def type_of(self, scope: Locals, *clues: Node | None) -> str:
        """The first of an annotation, a value and so on that tells a type."""
        for clue in filter(None, clues):
            reference = self.reference(clue, scope)
            if reference and not reference.startswith("."):
                return reference
        return ""

    def collect(
        self, root: Node | None, owner: Definition, scope: Locals | None = None, how: int = 0
    ) -> None:
        """Note every reference under a node as a use by `owner`. A cold build is mostly this."""
        stack: list[Frame] = [(iter([root]), owner, dict(scope or {}), how)] if root else []
        notable = self._NOTABLE
        starts_chain = self.NAMES
        words = self.facts.words
        while stack:
            nodes, owner, names, how = stack[-1]
            for node in nodes:
                kind = node.type
                if kind not in notable:
                    if node.named_child_count:
                        stack.append((iter(node.named_children), owner, names, how))
                        break
                elif kind not in starts_chain:
                    frames = self._open(node, kind, owner, names, how)
                    if frames:
                        stack += frames
                        break
                elif (name := text_of(node)) in names:
                    words.add(name)
                else:
                    owner.use(name, node.start_point[0] + 1, how)
            else:
                stack.pop()

    def collect_function(
        self, node: Node, owner: Definition, scope: Locals, result: Node | None
    ) -> None:
        """All of a function but its name. Its `result` type is only mentioned."""
        unread = (field(node, "name"), field(node, "receiver"))
        for part in parts(node):
            if part not in unread:
                self.collect(part, owner, scope, MENTIONED if part == result else 0)

    def _open(
        self, node: Node, kind: str, owner: Definition, scope: Locals, how: int
    ) -> list[Frame]:
        """Read a node that the tables name. What is left inside it comes back, the last first."""
        if kind in self.SKIPPED:
            return []
        if kind in self.SPECIAL and (inner := self.enter(node, owner, scope)) is not owner:
            if inner is None:
                return []
            owner = inner
            how = 0
        if kind in self.MEMBERS or kind in self.CALLS:
            rest = self._note(node, kind, owner, scope, how)
            return [(iter(rest), owner, scope, how)] if rest else []
        if kind in self.SCOPES:
            scope = dict(scope)
        if kind in self.BINDERS:
            scope.update(list(self.bindings(node, scope)))
        children = node.named_children
        how = how | self.USE_FLAGS.get(kind, 0)
        if kind not in self.BRANCHES:
            return [(iter(children), owner, scope, how)]
        condition = iter(children[:1])
        branches = iter(children[1:])
        return [(branches, owner, scope, how | CONDITIONAL), (condition, owner, scope, how)]

    def _note(
        self, node: Node, kind: str, owner: Definition, scope: Locals, how: int
    ) -> list[Node]:
        """Record a member or a call, and give the nodes inside it that are still to be read."""
        rest = node.named_children
        if kind in self.CALLS:
            how |= CALLED
        if kind in self.MEMBERS:
            base, name = self.split(node)
        else:
            base = None
            name = node.child_by_field_name(self.CALLS[kind])
            called = name.type if name else ""
            if name and called in self.MEMBERS and called not in self.CALLS:  # one use, not two
                rest.remove(name)
                return self._note(name, called, owner, scope, how) + rest
        if name is not None and (reference := self.reference(node, scope)):
            inferred = INFERRED if self._from_local and "." in reference else 0
            owner.use(reference, name.end_point[0] + 1, how | inferred)
        for part in (base, name):
            if part is not None and not part.named_child_count and part in rest:
                rest.remove(part)
        return rest
