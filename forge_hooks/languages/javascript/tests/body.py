"""What asserts, fails and skips in a JavaScript test."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.grammars import text_of
from forge_hooks.languages.model.assertions import EXACT, Assertion
from forge_hooks.languages.model.tests import Skip
from forge_hooks.languages.treesitter.nodes import descendants, field, field_text, parts
from forge_hooks.languages.treesitter.tests.nodes import CLOSURES, Chain, truth
from forge_hooks.languages.treesitter.tests.walker import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

CONTEXTS = ("this", "t", "test", "ctx", "context")
CONTEXT_METHODS = (  # of the `t` that AVA and tape hand to a test
    r"(not)?(deep|strict|loose)*equals?|is|not|ok|notok|true|truthy|fals[ey]|throws\w*|like|regex"
    r"|match|same|snapshot"
)


class ScriptWalker(Walker):
    def asserted_by(self, chain: Chain, node: Node) -> list[Assertion]:
        if chain.name == "catch" and len(chain.links) > 1:
            chain = Chain(chain.links[:-1])
        if chain.owner == "expectTypeOf" and len(chain.links) > 1:
            return [Assertion(EXACT, self.atoms(node))]
        if chain.owner.startswith(("expect", "should")) or chain.names[:2] == ["t", "expect"]:
            return self._expectation(chain)
        if "should" in chain.names[1:-1]:
            should = next(n for n in descendants(node) if field_text(n, "property") == "should")
            return self._matching(parts(should)[0], chain)
        if chain.arguments and "assert" in chain.names[:2]:
            return self.claims.of_matcher(chain.name, chain.arguments)
        if chain.arguments and len(chain.links) == 2 and chain.owner in ("t", "st"):
            return self._of_context(chain)
        return list(self._of_response(chain)) if "expect" in chain.names[1:] else []

    def _expectation(self, chain: Chain) -> list[Assertion]:
        """`expect(subject)`, which checks nothing until a matcher follows."""
        if not chain.calls or not chain.calls[0].arguments or chain.calls[0] is chain.links[-1]:
            return []
        is_applied = chain.is_call or "to" in chain.names  # only chai's matchers need no call
        return self._matching(chain.calls[0].arguments[0], chain) if is_applied else []

    def _matching(self, subject: Node, chain: Chain) -> list[Assertion]:
        name = chain.name
        if name in ("toBe", "toEqual") and text_of(subject).endswith(".mock.calls.length"):
            name = "toHaveBeenCalledTimes"
            subject = field(subject, "object", "object", "object") or subject
        operands = [subject, *chain.arguments]
        return self.claims.of_matcher(name, operands, negated="not" in chain.names)

    def _of_context(self, chain: Chain) -> list[Assertion]:
        if not re.fullmatch(CONTEXT_METHODS, chain.name.lower()):
            return []
        name = {"is": "equal", "not": "notEqual"}.get(chain.name, chain.name)
        return self.claims.of_matcher(name, chain.arguments)

    def _of_response(self, chain: Chain) -> Iterator[Assertion]:
        """A request that is followed by what it should give, as in `get("/").expect(200)`."""
        sent = (a for call in chain.calls if call.name != "expect" for a in call.arguments)
        request = self.atoms(*(a for a in sent if a.type not in CLOSURES)) | {"request"}
        for call in (call for call in chain.calls if call.name == "expect"):
            values = [a for a in call.arguments if a.type not in CLOSURES and text_of(a) != "done"]
            names_a_header = len(values) == 2 and values[0].type == "string"
            for value in values[1:] if names_a_header else values:
                assertion = Assertion(EXACT, request, self.atoms(value))
                assertion.text = f".expect({', '.join(map(text_of, values))})"
                yield assertion

    def fails(self, chain: Chain) -> bool:
        passes_an_error = chain.name == "done" and bool(chain.arguments)
        return passes_an_error or chain.name in ("fail", "unreachable")

    def skip(self, chain: Chain, line: int) -> Skip | None:
        match chain.names:
            case ["pending" | "skip"] if chain.is_call:
                pass
            case [owner, "skip" | "todo" | "fixme"] if chain.is_call and owner in CONTEXTS:
                pass
            case _:
                return None
        given = chain.arguments[0] if chain.arguments else None  # a reason, or a condition
        is_conditional = given and given.type != "string" and not truth(given)
        return Skip(line, conditions=1 if is_conditional else 0)

    def rows(self, node: Node) -> list[Node]:
        over = looped_over(node)
        table = over and self.variables.value(over)
        return parts(table) if table and table.type == "array" else []


def looped_over(node: Node) -> Node | None:
    """What a `for` or a `forEach` goes through."""
    if node.type == "for_in_statement":
        return field(node, "right")
    if node.type == "call_expression" and field_text(node, "function", "property") == "forEach":
        return field(node, "function", "object")
    return None
