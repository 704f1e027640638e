"""Branches and small tables that lead from fixed inputs to a result of their own."""

from __future__ import annotations

from functools import cache

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.shortcuts import Branch
from forge_hooks.languages.treesitter.nodes import (
    descendants,
    enclosing,
    field,
    field_text,
    kind,
    line_of,
    occurrences,
    parts,
)
from forge_hooks.languages.treesitter.shortcuts.dialect import (
    ASSIGNMENTS,
    CALLS,
    IFS,
    RETURNS,
    TERNARIES,
    Dialect,
    arguments,
    arms,
    assigned,
    bare,
    chain,
    statements,
    values,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from tree_sitter import Node

CASES = ("case_clause", "switch_case")
SWITCHES = ("match_statement", "switch_statement")
COMPARISONS = ("comparison_operator", "binary_expression")
EQUALS = ("==", "===", "in")
MATCHING = ("equals", "includes", "startswith")
MOST_ROWS = 3  # a longer table is the product's data
# Where a value is only compared, looked up or handed back.
PASSIVE = ("comparison_operator", "subscript", "subscript_expression", "return_statement")


def branches(dialect: Dialect, cued: Iterable[Node]) -> Iterator[Branch]:
    kinds = (*IFS, *TERNARIES, *CASES, "pair")
    holders = (node if node.type in kinds else enclosing(node, kinds) for node in cued)
    is_computed = cache(_is_computed)  # one function may have a thousand branches
    for holder in dict.fromkeys(filter(None, holders)):
        compared, outcome = _sides(holder)
        results = _results(outcome)
        inputs = tuple(value for _, literal in compared for value in values(literal) or ())
        # What an arm computes is of interest only where a variable is singled out: `n == 1999`.
        is_single = all(kind(subject) == "identifier" for subject, _ in compared)
        if inputs and (results is not None or is_single):
            text = f"{inputs} {results}"
            branch = Branch(line_of(holder), text, dialect.function_around(holder))
            branch.inputs = inputs
            branch.results = results
            function = enclosing(holder, dialect.functions)
            branch.is_computed = any(is_computed(_names(each), function) for each, _ in compared)
            yield branch


def _sides(holder: Node) -> tuple[list[tuple[Node | None, Node]], list[Node]]:
    """Each subject with the literal that it must equal, and the statements that then run."""
    if holder.type == "pair":
        is_small = holder.parent is not None and holder.parent.named_child_count <= MOST_ROWS
        return [(None, parts(holder)[0])] if is_small else [], parts(holder)[1:]
    if holder.type in CASES:
        switch = holder.parent and holder.parent.parent
        subject = field(switch, "subject") or field(switch, "value")
        pattern, *rest = parts(holder)
        return [(subject, pattern)], [step for part in rest for step in statements(part)]
    condition, outcomes = arms(holder)
    return list(_equalities(condition)) if condition else [], statements(next(iter(outcomes), None))


def _equalities(condition: Node) -> Iterator[tuple[Node | None, Node]]:
    for node in descendants(condition):
        if node.type in COMPARISONS and any(child.type in EQUALS for child in node.children):
            left, *_, right = parts(node)
            yield (left, right) if values(right) is not None else (right, left)
        elif node.type in CALLS and _method_of(node) in MATCHING and arguments(node):
            receiver = field(node, "function", "object") or field(node, "object") or node
            given = arguments(node)[0]
            yield (receiver, given) if values(given) is not None else (given, receiver)


def _method_of(call: Node) -> str:
    return "".join(chain(call)[-1:]).lower() or field_text(call, "name")


def _results(outcome: list[Node]) -> tuple[str, ...] | None:
    """The literal that an arm is, returns or assigns. None if it does anything else."""
    steps = [bare(step) for step in outcome if step.type != "break_statement"]
    if len(steps) != 1:
        return None
    result: Node | None = steps[0]
    if steps[0].type in RETURNS:
        result = next(iter(parts(result)), None)
    elif steps[0].type in ASSIGNMENTS:
        result = assigned(steps[0])[1]
    return values(result) if result else None


def _names(subject: Node | None) -> tuple[str, ...]:
    """The variables or members that a subject is made of."""
    inside = descendants(subject) if subject else ()
    variables = (text_of(node) for node in inside if node.type == "identifier")
    return tuple(chain(subject)[-1:] or variables)


def _is_computed(names: tuple[str, ...], function: Node | None) -> bool:
    """Whether the function does more with these than to compare them or look them up."""
    if not names:  # a table's key, where no rule is in sight
        return True
    body = field(function, "body")
    return bool(body and any(map(_is_worked_on, occurrences(body, *names))))


def _is_worked_on(use: Node) -> bool:
    holder = use.parent
    if holder and use in (field(holder, "attribute"), field(holder, "property")):  # `self.size`
        holder = holder.parent
    if holder is None or holder.type in PASSIVE:
        return False
    is_compared = any(child.type in EQUALS for child in holder.children)
    return not (is_compared or any(n.type in SWITCHES for n in (holder, holder.parent) if n))
