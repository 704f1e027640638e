"""Code that asks whether it is under test, and what it does with the answer."""

from __future__ import annotations

import re

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.shortcuts import TestProbe
from forge_hooks.languages.treesitter.nodes import (
    COMMENTS,
    ancestors,
    enclosing,
    first,
    is_inside,
    line_of,
    occurrences,
)
from forge_hooks.languages.treesitter.shortcuts.dialect import (
    ASSIGNMENTS,
    BLOCKS,
    CALLS,
    IFS,
    RETURNS,
    TERNARIES,
    Dialect,
    arms,
    assigned,
    bare,
    outward,
    statements,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

DEPTH = 6  # from a word to the whole question
# What a function returns that only stays idle under test, as a check for updates does.
SWITCHED_OFF = ("", "false", "False", "None", "null", "nil", "undefined")


def test_probes(dialect: Dialect, cued: Iterable[Node]) -> Iterator[TestProbe]:
    questions = (_question_at(dialect, node) for node in cued if node.type not in COMMENTS)
    for question in dict.fromkeys(filter(None, questions)):
        probe = TestProbe(line_of(question), text_of(question), dialect.function_around(question))
        for use in (question, *_uses_of_answer(dialect, question)):
            _follow(dialect, probe, use)
        yield probe


def _question_at(dialect: Dialect, node: Node) -> Node | None:
    around = outward(node, DEPTH)
    return next((n for n in around if re.fullmatch(dialect.test_probe, text_of(n))), None)


def _uses_of_answer(dialect: Dialect, question: Node) -> list[Node]:
    """Where the file names the flag that keeps the answer, or the function that returns it."""
    holder = enclosing(question, (*ASSIGNMENTS, *RETURNS, *BLOCKS, *dialect.functions))
    if holder is None or holder.type in BLOCKS:
        return []
    if holder.type in ASSIGNMENTS:
        name = text_of(assigned(holder)[0])
    else:
        name = dialect.function_around(question)
    return list(occurrences(list(ancestors(question))[-1], name)) if name else []


def _follow(dialect: Dialect, probe: TestProbe, use: Node) -> None:
    """Note what hangs on this use. A bare call, as in starting a server, decides nothing."""
    conditional = enclosing(use, (*IFS, *TERNARIES))
    if conditional is None:
        return
    condition, outcomes = arms(conditional)
    if not is_inside(use, condition):
        return
    is_set_up = not enclosing(conditional, dialect.functions)
    for step in (bare(step) for outcome in outcomes for step in statements(outcome)):
        is_answer = step.type in RETURNS and text_of(first(step)) not in SWITCHED_OFF
        is_result = conditional.type in TERNARIES or is_answer
        is_update = step.type in ASSIGNMENTS or step.type.startswith("augmented_")
        probe.decides_result |= (is_result or is_update) and not is_set_up
        probe.steers |= is_result or step.type not in CALLS
