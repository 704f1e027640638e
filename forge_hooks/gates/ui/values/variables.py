"""Putting values in the place of `var()` and `light-dark()`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from forge_hooks.gates.ui.model import DARK
from forge_hooks.gates.ui.values import tokens
from forge_hooks.gates.ui.values.tokens import UNKNOWN, Token

LONGEST_CHAIN = 12  # of variables that are defined by one another
MOST_TOKENS = 5_000  # variables that each use the last one twice would never end


def is_variable(value: str) -> bool:
    return "var(" in value.lower() or "light-dark(" in value


def substitute(value: str, lookup: Callable[[str], str | None], scheme: str) -> str:
    try:
        return _Substitution(lookup, scheme).join(tokens.spaced(value), ())
    except (OverflowError, RecursionError):
        return UNKNOWN


class _Substitution:
    """`chain` is the variables that are being replaced, outermost first."""

    def __init__(self, lookup: Callable[[str], str | None], scheme: str) -> None:
        self.lookup = lookup
        self.scheme = scheme
        self.budget = MOST_TOKENS

    def join(self, nodes: Sequence[Token], chain: tuple[str, ...]) -> str:
        self.budget -= len(nodes)
        if self.budget < 0:
            raise OverflowError
        return "".join([self.expand(node, chain) for node in nodes]).strip()

    def expand(self, node: Token, chain: tuple[str, ...]) -> str:
        if node.type == "() block":
            return f"({self.join(node.content, chain)})"
        if node.type != "function":
            return str(node.serialize())
        first, *rest = tokens.by_comma(node.arguments)
        if node.lower_name == "light-dark" and rest:
            return self.join(rest[0] if self.scheme == DARK else first, chain)
        if node.lower_name == "var":
            return self.variable(tokens.text(first), rest, chain)
        return f"{node.name}({self.join(node.arguments, chain)})"

    def variable(self, name: str, fallback: list[list[Token]], chain: tuple[str, ...]) -> str:
        if name in chain or len(chain) > LONGEST_CHAIN:
            return UNKNOWN
        found = self.lookup(name)
        if found is not None and found != "initial":
            return self.join(tokens.spaced(found), (*chain, name))
        return ", ".join(self.join(part, chain) for part in fallback) if fallback else UNKNOWN
