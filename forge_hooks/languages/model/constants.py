"""Conditions whose outcome is known without running them, in any language.

A truth is True, False, or None when it depends on something.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Node = TypeVar("Node")
    # A number, the text of an unknown, or an operator between its operands.
    Split = Callable[[Node], float | str | tuple[Node, str, Node]]

Terms = dict[str, float]  # how many times each unknown is counted
UNIT = ""  # the term that holds the plain number


def negation(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def disjunction(truths: Iterable[bool | None]) -> bool | None:
    known = set(truths)
    if True in known:
        return True
    return None if None in known else False


def conjunction(truths: Iterable[bool | None]) -> bool | None:
    return negation(disjunction(map(negation, truths)))


def cancels(left: Node, right: Node, split: Split[Node]) -> bool:
    """Whether the two sides differ by a fixed amount, as `f(x) - f(x) + 12` and `12` do."""
    if not any(isinstance(split(side), tuple) for side in (left, right)):
        return False
    return _sum(_terms(left, split), _terms(right, split), -1).keys() <= {UNIT}


def _terms(node: Node, split: Split[Node]) -> Terms:
    part = split(node)
    if isinstance(part, str):
        return {part: 1}
    if not isinstance(part, tuple):
        return {UNIT: part} if part else {}
    left = _terms(part[0], split)
    operator = part[1]
    right = _terms(part[2], split)
    if operator in ("+", "-"):
        return _sum(left, right, 1 if operator == "+" else -1)
    for factor, other in ((left, right), (right, left)):
        if operator == "*" and factor.keys() <= {UNIT}:
            return _sum({}, other, factor.get(UNIT, 0))
    if (operator in ("/", "//") and left == right) or (operator == "**" and not right):
        return {UNIT: 1}
    return {} if operator in ("%", "^") and left == right else {f"{left}{operator}{right}": 1}


def _sum(first: Terms, second: Terms, times: float) -> Terms:
    """`first + times * second`, without the terms that come to nothing."""
    total = {term: first.get(term, 0) + times * second.get(term, 0) for term in first | second}
    return {term: count for term, count in total.items() if count}
