"""Following a function from top to bottom, to see what it checks and whether that counts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial

from forge_hooks.languages.model.assertions import (
    PARTIAL,
    SWALLOWED,
    UNREACHABLE,
    Assertion,
    Call,
    Reach,
)
from forge_hooks.languages.model.tests import Body, Skip
from forge_hooks.languages.treesitter.nodes import descendants, field, first, line_of, parts
from forge_hooks.languages.treesitter.tests.claims import Claims
from forge_hooks.languages.treesitter.tests.nodes import (
    CALLS,
    CLOSURES,
    MEMBERS,
    Chain,
    any_field,
    chain_of,
    lines_of,
    one_line,
    stands_alone,
    start_of_chain,
    statements,
    truth,
)
from forge_hooks.languages.treesitter.tests.variables import Variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

# Leaving one of these early does not end the test.
ENCLOSURES = (
    *CLOSURES, "for_statement", "for_in_statement", "enhanced_for_statement", "for_expression",
    "while_statement", "while_expression", "do_statement", "loop_expression", "match_arm",
    "switch_case", "switch_default", "switch_block_statement_group", "switch_rule",
    "expression_case", "type_case", "default_case", "communication_case", "let_declaration",
)  # fmt: skip
BINDINGS = (
    "variable_declarator", "assignment_expression", "short_var_declaration", "var_spec",
    "assignment_statement", "let_declaration", "range_clause", "for_in_statement",
    "enhanced_for_statement", "for_expression", "let_condition",
)  # fmt: skip
EXITS = {
    f"{word}_{form}"
    for word in ("return", "continue", "break")
    for form in ("statement", "expression")
}
PRINTING = ("log", "Log", "Logf", "Println", "Printf", "println", "Helper", "Parallel")


class Walker:
    """Reads one function. Each language answers the questions that come before `read`."""

    def __init__(self, shared: Mapping[str, Node]) -> None:
        self.body = Body()
        self.variables = Variables(shared)
        self.atoms = self.variables.atoms
        self.claims = Claims(self.variables)
        self.depth = 0  # of closures: a skip inside one is that of a subtest
        self.fails_in_the_end = False  # then the test passes only by returning early

    def asserted_by(self, chain: Chain, node: Node) -> list[Assertion]:
        """The assertions that a chain of calls makes."""
        raise NotImplementedError

    def fails(self, chain: Chain) -> bool:
        """Whether the call fails the test outright."""
        raise NotImplementedError

    def skip(self, chain: Chain, line: int) -> Skip | None:
        """The skip, if the call is one."""
        return None

    def rows(self, node: Node) -> list[Node]:
        """The cases, if the node is a table of them."""
        return []

    def catches_failure(self, handler: Node) -> bool:
        """Whether a `catch` clause would take an assertion's failure."""
        return True

    def read(self, block: Node | None, fault: str = "") -> Body:
        if block:
            self.fails_in_the_end = any(map(self._is_failure, statements(block)[-1:]))
            self.walk(block, Reach(fault))
            self.body.atoms |= self.variables.mentioned_in(block).union(*self.body.cases)
        return self.body

    def walk(self, node: Node, reach: Reach) -> Reach:
        """Read the node, and return the reach of whatever follows it."""
        if node.type in ("if_statement", "if_expression"):
            return self._branch(node, reach)
        if node.type in ("try_statement", "try_with_resources_statement"):
            self._attempt(node, reach)
            return reach
        self.body.cases += map(self.atoms, self.rows(node))
        if node.type in CALLS or (node.type in MEMBERS and stands_alone(node)):
            self._chain(node, reach)
            return reach
        after = self._children(node, reach)
        if node.type in EXITS:
            return reach.within(UNREACHABLE)
        return reach if node.type in ENCLOSURES else after

    def record(self, claims: Iterable[Assertion], node: Node, reach: Reach) -> None:
        for assertion in claims:
            _, assertion.end = lines_of(node)
            self.body.record(assertion, reach, line_of(node), one_line(node))

    def leads_to_failure(self, block: Node) -> bool:
        return any(map(self._is_failure, statements(block)))

    def _children(self, node: Node, reach: Reach) -> Reach:
        value = any_field(node, "value", "right") if node.type in BINDINGS else None
        if value:  # it is worked out before the name is bound
            reach = self.walk(value, reach)
            target = any_field(node, "name", "left", "pattern")
            if target:
                self.variables.bind(target, value)
        if node.type.startswith(("while", "for")) and truth(field(node, "condition")) is False:
            reach = reach.within(UNREACHABLE)
        self.depth += node.type in CLOSURES
        for child in node.named_children:
            if child != value:
                reach = self.walk(child, reach)
        self.depth -= node.type in CLOSURES
        return reach

    def _chain(self, node: Node, reach: Reach) -> None:
        chain = chain_of(node)
        line = line_of(node)
        skip = self.skip(chain, line)
        if skip:
            skip.conditions = skip.conditions or int(reach.guarded or self.depth > 0)
            if not reach.fault:
                self.body.skips.append(skip)
            return
        claims = self.asserted_by(chain, node)
        inside = reach.within(SWALLOWED if self._swallows(chain) else "")
        self.record(claims, node, inside)
        is_idle = chain.name in PRINTING or (claims and not claims[0].strength)
        if not (reach.fault or is_idle):
            shape = ("(" if link.is_call else "." for link in chain.links)
            self.body.statements.append("".join(shape))
        is_unused = not claims and stands_alone(node)
        for call in chain.calls:
            text = one_line(node) if is_unused and call.name == chain.name else ""
            self.body.calls.append(Call(call.name, self.atoms(*call.arguments), reach, line, text))
        for call in chain.calls:
            for argument in call.arguments:
                self.walk(argument, inside)
        if not chain.owner and (start := start_of_chain(node)).type not in CALLS:
            self.walk(start, reach)  # such as a closure that is called on the spot

    def _swallows(self, chain: Chain) -> bool:
        if chain.name == "catch" and chain.arguments:
            return not self._is_watchful(chain.arguments[0])
        return chain.name == "catch_unwind"

    def _branch(self, node: Node, reach: Reach) -> Reach:
        condition = field(node, "condition")
        then = field(node, "consequence")
        otherwise = field(node, "alternative")
        assert condition and then
        self._arm(field(node, "initializer"), reach)
        self.walk(condition, reach)
        if self.leads_to_failure(then):
            self.record(self.claims.of_condition(condition, holds=False), condition, reach)
            return self._arm(otherwise, reach)
        if otherwise and self.leads_to_failure(otherwise):
            self.record(self.claims.of_condition(condition), condition, reach)
            return self.walk(then, reach)
        returns = any(one_line(step).rstrip(";") == "return" for step in statements(then))
        if returns and self.fails_in_the_end and not self.depth:
            self.record(self.claims.of_condition(condition), condition, reach)
        known = truth(condition)
        if known is None:
            return self.body.branch(reach, partial(self.walk, then), partial(self._arm, otherwise))
        self._arm(otherwise if known else then, reach.within(UNREACHABLE))
        return self._arm(then if known else otherwise, reach)

    def _arm(self, node: Node | None, reach: Reach) -> Reach:
        return self.walk(node, reach) if node else reach

    def _attempt(self, node: Node, reach: Reach) -> None:
        block = field(node, "body")
        handlers = parts(node, "catch_clause")
        swallowed = any(self.catches_failure(h) and not self._is_watchful(h) for h in handlers)
        inside = reach.within(SWALLOWED if swallowed else "")
        if block and handlers and self.leads_to_failure(block):  # "throws", spelled out
            steps = statements(block)
            attempted = (step for step in steps if not self._is_failure(step))
            self.record([Assertion(PARTIAL, self.atoms(*attempted))], steps[0], reach)
        for handler in handlers:
            *parameters, _ = parts(handler)
            if parameters:
                self.variables.bind(parameters[0], block)
        for child in parts(node):
            self.walk(child, inside if child == block else reach)

    def _is_watchful(self, handler: Node) -> bool:
        """Whether a handler fails, or looks at what it caught."""
        return any(
            self._is_failure(node)
            or (node.type in CALLS and self.asserted_by(chain_of(node), node))
            for node in descendants(handler)
        )

    def _is_failure(self, node: Node) -> bool:
        if node.type in ("expression_statement", "return_statement"):
            node = first(node) or node
        return node.type == "throw_statement" or (node.type in CALLS and self.fails(chain_of(node)))
