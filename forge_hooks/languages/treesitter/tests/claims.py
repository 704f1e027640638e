"""How much a condition claims, or an assertion that goes by a name such as `assertEquals`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.assertions import EXACT, INERT, PARTIAL, VAGUE, Assertion
from forge_hooks.languages.model.atoms import literal, names
from forge_hooks.languages.model.constants import cancels
from forge_hooks.languages.treesitter.nodes import field, parts
from forge_hooks.languages.treesitter.tests import matchers
from forge_hooks.languages.treesitter.tests.nodes import bare, chain_of, operation, truth
from forge_hooks.languages.treesitter.tests.variables import STRINGS, Variables, unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

OPPOSITES = {"==": "!=", "!=": "==", "&&": "||", "||": "&&"}
EXISTENCE = {"instanceof", "instanceof_expression", "is_some", "is_ok"}
ZERO = {literal(0)}
DEFAULT_TOLERANCE = 0.01


class Claims:
    def __init__(self, variables: Variables) -> None:
        self.atoms = variables.atoms

    def of_condition(self, node: Node, *, holds: bool = True) -> list[Assertion]:
        """The assertions that a condition is true, or that it is false."""
        node = bare(node)
        operator, operands = operation(node)
        if truth(node) is not None:
            return [Assertion(INERT, self.atoms(node))]
        if operator == "!":
            return self.of_condition(operands[0], holds=not holds)
        if not holds:
            operator = OPPOSITES.get(operator, operator)
        if operator in ("&&", "||"):
            each = [claim for part in operands for claim in self.of_condition(part, holds=holds)]
            if operator == "&&":
                return each
            weakest = min(PARTIAL, *(claim.strength for claim in each))
            return [Assertion(weakest, each[0].subject, self.atoms(node), len(operands))]
        if operator in ("==", "!="):
            return self._equality(operands[0], operands[1], holds=operator == "==")
        if operator in ("<", "<=", ">", ">="):
            return [self._comparison(PARTIAL, *operands)]
        return self._predicate(node, operator, holds=holds)

    def of_matcher(
        self, name: str, operands: Sequence[Node], *, negated: bool = False
    ) -> list[Assertion]:
        """The subject is one of the first two operands. A third may be a tolerance."""
        word = matchers.word(name)
        subject = operands[0]
        expected = operands[1] if len(operands) > 1 else None
        has_boolean = any(_boolean(operand) is not None for operand in operands[:2])
        if expected and has_boolean and matchers.equates(name):
            return self._equality(subject, expected, holds=not negated)
        if word in (*matchers.TRUE, *matchers.FALSE) and name != "toBe":
            return self.of_condition(subject, holds=(word in matchers.TRUE) != negated)
        strength = matchers.strength(name, text_of(expected), negated=negated)
        assertion = self._comparison(strength, subject, expected)
        assertion.slack = _tolerance(name, text_of(operands[2]) if len(operands) > 2 else "")
        return [assertion.seeking(_sought(name, expected) if expected and not negated else None)]

    def _predicate(self, node: Node, operator: str, *, holds: bool) -> list[Assertion]:
        """A call or a value that is taken as true or as false."""
        call = chain_of(node)
        if call.name.lower().endswith(("equal", "equals")) and len(call.arguments) in (1, 2):
            *_, left, right = parts(node)[0], *call.arguments  # `a.equals(b)` or `equal(a, b)`
            return self._equality(left, right, holds=holds)
        if not holds:
            return [self._comparison(EXACT, node)]
        is_vague = not EXISTENCE.isdisjoint((operator, node.type, call.name))
        assertion = self._comparison(VAGUE if is_vague else PARTIAL, node)
        sought = _sought(call.name, call.arguments[-1]) if call.arguments else None
        return [assertion.seeking(sought)]

    def _equality(self, left: Node, right: Node, *, holds: bool) -> list[Assertion]:
        for subject, other in ((left, right), (right, left)):
            answer = _boolean(other)
            if answer is not None:
                return self.of_condition(subject, holds=answer == holds)
        return [self._comparison(EXACT if holds else VAGUE, left, right)]

    def _comparison(self, strength: int, left: Node, right: Node | None = None) -> Assertion:
        sides = self.atoms(left), self.atoms(right)
        is_same = right and (text_of(left) == text_of(right) or cancels(left, right, _split))
        if is_same or not any(map(names, sides)):
            strength = INERT
        elif operation(bare(left))[0] == "typeof":
            strength = VAGUE
        elif strength == EXACT and (_is_size(left) or _is_size(right)) and ZERO not in sides:
            strength = PARTIAL
        assertion = Assertion.between(strength, *sides)
        if left.type == "identifier" and assertion.subject == sides[0]:
            assertion.variable = text_of(left)
        return assertion


def _tolerance(name: str, given: str) -> float:
    if not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)(e-?\d)?", given):
        return DEFAULT_TOLERANCE if matchers.is_near(name) else 0
    is_digits = name == "toBeCloseTo"
    return 10 ** -max(-99, min(float(given), 99)) if is_digits else float(given)


def _split(node: Node) -> float | str | tuple[Node, str, Node]:
    node = bare(node)
    operator, operands = operation(node)
    if len(operands) == 2:
        return operands[0], operator, operands[1]
    return float(text) if re.fullmatch(r"\d+(\.\d+)?", text := text_of(node)) else text


def _sought(name: str, argument: Node) -> str | None:
    """The text that a call such as `contains` looks for."""
    if argument.type not in (*STRINGS, "regex") or not matchers.seeks_text(name):
        return None
    return unquoted(field(argument, "pattern") or argument)


def _boolean(node: Node) -> bool | None:
    return {"true": True, "false": False}.get(text_of(node).removeprefix("Boolean.").lower())


def _is_size(node: Node | None) -> bool:
    return node is not None and chain_of(node).name in ("len", "length", "size")
