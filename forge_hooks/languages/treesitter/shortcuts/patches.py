"""Tests that assert on the result of a function that they have replaced."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.shortcuts import PatchedCall
from forge_hooks.languages.treesitter.nodes import (
    ancestors,
    descendants,
    enclosing,
    field,
    is_inside,
    line_of,
    parts,
)
from forge_hooks.languages.treesitter.shortcuts.dialect import (
    CALLS,
    MEMBERS,
    Dialect,
    Patch,
    arguments,
    bare,
    chain,
    last_value,
    outward,
    values,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

DEPTH = 5  # from a cue to the whole patch
UNDOING = r"\b(undo|stop|stopall|restore|mockRestore|restoreAllMocks|reload)\("
CONVERSIONS = ("len", "str", "int", "list", "sorted", "round", "approx", "String", "Number")
MOCK_CHECK = (
    r"\b(assert_(not_)?(called|awaited|any|has)|called|call_count|call_args|to\w*BeenCalled)"
)


def patched_calls(dialect: Dialect, cued: Iterable[Node]) -> Iterator[PatchedCall]:
    around = (above for node in cued for above in outward(node, DEPTH))
    for node in dict.fromkeys(around):
        for patch in dialect.patches(node):
            found = next(_assertions_on(dialect, patch), None)
            if found:
                yield found


def _assertions_on(dialect: Dialect, patch: Patch) -> Iterator[PatchedCall]:
    if not re.search(rf"\b{re.escape(patch.name)}\(", text_of(patch.scope)):
        return
    # A result may be taken inside a `with` block, and asserted on after it.
    is_block = patch.scope.type == "with_statement"
    region = (is_block and enclosing(patch.scope, dialect.functions)) or patch.scope
    by_test: dict[Node, list[Node]] = {}
    for node in descendants(region):
        test = enclosing(node, dialect.functions) if dialect.operands(node) else None
        if test and patch.fixture in text_of(field(test, "parameters")):
            by_test.setdefault(test, []).append(node)
    for test, assertions in by_test.items():
        hollow = [node for node in assertions if _is_on_stand_in(dialect, patch, node, test)]
        if hollow:
            name = ".".join(filter(None, (patch.owner, patch.name)))
            found = PatchedCall(line_of(patch.node), name, dialect.function_around(hollow[0]))
            found.assertion_line = line_of(hollow[0])
            others = (node for node in assertions if node not in hollow)
            found.is_only_subject = all(re.search(MOCK_CHECK, text_of(node)) for node in others)
            yield found


def _is_on_stand_in(dialect: Dialect, patch: Patch, assertion: Node, test: Node) -> bool:
    """Whether the stand-in is the only code whose result the assertion looks at."""
    origins = [_origin(operand, test) for operand in dialect.operands(assertion)]
    computed = [origin for origin in origins if values(origin) is None]
    calls = [origin for origin in computed if origin.type in CALLS and _reaches(patch, origin)]
    others = (origin for origin in computed if origin not in calls)
    return bool(calls) and all(origin.type == "identifier" for origin in others)


def _origin(node: Node, test: Node) -> Node:
    """The call or the literal that a value comes from, through variables and conversions."""
    while True:
        node = bare(node)
        source: Node | None = None
        if node.type == "identifier":
            source = last_value(node, test)
        elif node.type in (*MEMBERS, "subscript", "subscript_expression", "not_operator"):
            source = parts(node)[0]
        elif node.type in CALLS and "".join(chain(node)[-1:]) in CONVERSIONS:
            source = next(iter(arguments(node)), None)
        if source is None:
            return node
        node = source


def _reaches(patch: Patch, call: Node) -> bool:
    """Whether the call leads to the stand-in. `from a import f` keeps the real `f`."""
    *receiver, name = chain(call) or [""]
    if name != patch.name or not is_inside(call, patch.scope):
        return False
    start = patch.scope.start_byte
    between = (patch.scope.text or b"")[patch.node.end_byte - start : call.start_byte - start]
    since = between.decode(errors="replace")
    if call.start_byte < patch.node.start_byte or re.search(UNDOING, since):
        return False
    if not receiver:
        return not patch.owner or bool(re.search(rf"\bimport .*\b{re.escape(name)}\b", since))
    is_on_class = patch.owner[:1].isupper()  # then any object may be one of it
    alias = f"{patch.owner} as {receiver[-1]}\n"
    is_aliased = bool(patch.owner) and alias in text_of(list(ancestors(call))[-1])
    return is_on_class or is_aliased or patch.owner == receiver[-1]
