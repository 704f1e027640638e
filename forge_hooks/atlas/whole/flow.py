"""What may run next, and how doubtful that is. `walk` goes through this from the tests.

A node is a definition at one of four stages, or a call that waits for an object to receive it.
Doubt adds up along a path: a plain call costs nothing, and each condition or guess costs a little.
The amounts were tuned against traced test suites (docs/figures/atlas.md).
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from forge_hooks.atlas.linker import ChainStep
from forge_hooks.atlas.source import Symbol
from forge_hooks.atlas.suite import SuiteGraph
from forge_hooks.atlas.users import BUILTIN_MEMBERS
from forge_hooks.languages import PYTHON
from forge_hooks.languages.model import outline
from forge_hooks.languages.model.outline import (
    CALLED,
    CLASS,
    FUNCTION,
    IMPLICIT,
    INFERRED,
    METHOD,
    MODULE,
)

Node = tuple[str, Symbol | None, str]  # the stage, the definition or receiver, a called name
Edge = tuple[int, Node, int]  # its doubt, where it leads, its line

STARTS = "starts"  # a runner collects the module as a test file
RUNS = "runs"  # a function runs, a variable is read, a module is loaded
LOADS = "loads"  # it runs while a module loads, which says little of what it sets up for later
EXISTS = "exists"  # the class has an instance, so calls can reach its methods
CALL = "call"

DOUBT_OF_USE = {outline.CONDITIONAL: 2, outline.LATE: 2, outline.RARE: 6, outline.MENTIONED: 60}
SLIGHT = 2  # a receiver of unknown type, a function that is only passed on
PARTIAL = 5  # a class that is named for one member, a guessed instance
ENTRY = 8  # one entry of a table
UNSEEN = 12  # called from outside the repository, or some time after a module set it up
UNWRITTEN = 20  # the method of an operator that the code does not spell
MISTYPED = 24  # the receiver is not of the type that it seemed to be
UNNAMED = 50  # any method of an object may be called in a way that we cannot see

SMALLEST_TABLE = 4  # the references that make a variable a table

CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__")
# Python and its libraries call these with no operator in sight.
HIDDEN_CALLS = (
    "__aenter__", "__aexit__", "__aiter__", "__anext__", "__await__", "__bool__", "__call__",
    "__del__", "__eq__", "__get__", "__getattr__", "__getattribute__", "__hash__",
    "__init_subclass__", "__iter__", "__len__", "__missing__", "__next__", "__set__",
    "__set_name__", "__setattr__", "__str__",
)  # fmt: skip
PASSIVE_BASES = ("object", "ABC", "Generic", "Protocol")  # these never call a subclass's methods


@cache
def doubt_of(how: int) -> int:
    return sum(doubt for flag, doubt in DOUBT_OF_USE.items() if how & flag)


class Flow:
    def __init__(self, suite: SuiteGraph) -> None:
        self._suite = suite
        self.linker = suite.linker

    def edges(self, node: Node) -> Iterator[Edge]:
        stage, symbol, _ = node
        if stage == CALL or symbol is None:
            return
        if stage == STARTS:
            for root in self._suite.starts(symbol.file):
                yield 0, (EXISTS if root.kind == CLASS else RUNS, root, ""), root.line
        elif stage == EXISTS:
            yield from self._instance(symbol)
        elif stage == LOADS:
            yield from self._loading(symbol)
        elif symbol.kind == MODULE:
            yield from self._module(symbol)
        else:
            is_table = symbol.kind not in (FUNCTION, METHOD) and len(symbol.uses) >= SMALLEST_TABLE
            yield 0, (RUNS, symbol.file.module, ""), symbol.line
            yield from self._running(symbol, ENTRY if is_table else 0)
            if symbol.kind != CLASS and symbol.file.has_members(symbol.name):  # a JS object
                yield 0, (EXISTS, symbol, ""), symbol.line

    def _running(self, user: Symbol, doubt: int) -> Iterator[Edge]:
        in_test = self._suite.is_test_code(user.path)
        for reference, (line, how) in user.uses.items():
            steps = [] if how & outline.DECORATES else self.linker.steps(user, reference, how)
            for step in steps:
                base = doubt + doubt_of(how) + (PARTIAL if step.name == "*" else 0)
                guess = _guess(step.name, in_test=in_test)
                for extra, node in _step(step, how, guess, last=step.name == steps[-1].name):
                    yield base + extra, node, line

    def _instance(self, owner: Symbol) -> Iterator[Edge]:
        lineage = self.linker.lineage(owner)
        for ancestor in lineage:
            yield 0, (RUNS, ancestor, ""), owner.line
        extends_library = owner.file.language.imports.SCOPING.duck_typed and any(
            not base.endswith(PASSIVE_BASES) and not self.linker.meaning(ancestor.file.module, base)
            for ancestor in lineage
            for base in ancestor.bases
        )
        for member in self.linker.members(owner):
            yield _unnamed(member, extends_library), (RUNS, member, ""), member.line

    def _module(self, module: Symbol) -> Iterator[Edge]:
        file = module.file
        if not file.language.imports.SCOPING.runs_on_import:
            yield from self._running(module, UNSEEN)
            return
        for item in file.imports:
            if not item.lazy:
                for other, _ in self.linker.destinations(file, item):
                    yield 0, (RUNS, other.module, ""), item.line
        package = self.linker.package(file)
        if package:
            yield 0, (RUNS, package.module, ""), 1
        yield from self._running(module, 0 if self._suite.is_test_code(file.path) else UNSEEN)
        for symbol in file.symbols:
            if symbol.kind not in (FUNCTION, METHOD):
                yield from self._loading(symbol)
            elif symbol.kind == FUNCTION and symbol.traits & IMPLICIT:
                yield SLIGHT, (RUNS, symbol, ""), symbol.line
            if symbol.bases:
                for hook in self.linker.inherited(symbol, "__init_subclass__"):
                    yield 0, (LOADS, hook, ""), symbol.line

    def _loading(self, user: Symbol) -> Iterator[Edge]:
        for reference, (line, how) in user.uses.items():
            if how & CALLED and not how & outline.NESTED:
                for step in self.linker.steps(user, reference, how)[-1:]:
                    for callee in (c for symbol in step.found for c in self._callees(symbol)):
                        yield doubt_of(how), (LOADS, callee, ""), line

    def _callees(self, symbol: Symbol) -> list[Symbol]:
        names = CONSTRUCTORS if symbol.kind == CLASS else ()
        return [symbol, *(member for name in names for member in self.linker.member(symbol, name))]


def _guess(name: str, *, in_test: bool) -> int:
    """The doubt that something of unknown type is ours, and not a string, a number or a list."""
    if name.endswith("__"):
        return PARTIAL if in_test else UNSEEN
    return PARTIAL if name in BUILTIN_MEMBERS else SLIGHT


def _step(step: ChainStep, how: int, guess: int, *, last: bool) -> Iterator[tuple[int, Node]]:
    if step.untyped:
        yield guess, (CALL, None, step.name)
    elif step.receiver:
        yield 0, (CALL, step.receiver, step.name)
        if step.name != "*":
            # An interface's method has no body, and what implements it need not say so.
            abstract = all(map(has_no_body, step.found))
            yield guess if abstract else MISTYPED, (CALL, None, step.name)
    passed_on = SLIGHT if last and not how & CALLED else 0
    for symbol in step.found:
        if symbol.kind == CLASS:
            if last or not (how & INFERRED or step.name == "self"):
                yield passed_on if last else PARTIAL, (EXISTS, symbol, "")
        elif step.receiver and how & INFERRED:  # an override may run in its place
            yield PARTIAL, (RUNS, symbol, "")
        else:
            yield passed_on if symbol.kind == FUNCTION else 0, (RUNS, symbol, "")


def has_no_body(member: Symbol) -> bool:
    return member.kind == METHOD and all(how & outline.MENTIONED for _, how in member.uses.values())


def calls_its_base(member: Symbol) -> bool:
    return f"super.{member.bare_name}" in member.uses


def _unnamed(member: Symbol, extends_library: bool) -> int:
    """The doubt that a member of an existing object runs though no code of ours names it."""
    name = member.bare_name
    if name in CONSTRUCTORS:
        return 0
    if member.traits & outline.FIXTURE:  # it may override one that an inherited test asks for
        return SLIGHT
    if member.traits & IMPLICIT and member.file.language is not PYTHON:
        return SLIGHT
    if name in HIDDEN_CALLS or (extends_library and calls_its_base(member)):
        return PARTIAL
    if member.traits & IMPLICIT:
        return UNWRITTEN
    if member.kind != METHOD and member.uses:  # a field or a descriptor, which a metaclass reads
        return SLIGHT
    return UNSEEN if extends_library and name[0] != "_" else UNNAMED
