"""A value as tinycss2's tokens, and back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import tinycss2  # type: ignore[import-untyped]

Token = Any  # tinycss2 has no annotations
UNKNOWN = "forge-unknown"  # takes the place of a value that the source does not tell
MOST_BRACKETS = 100  # each is a level of recursion for whatever reads the value


@cache
def spaced(value: str) -> list[Token]:
    try:
        nodes = tinycss2.parse_component_value_list(value, skip_comments=True)
    except ValueError:  # a number of thousands of digits, which Python will not convert
        return spaced(UNKNOWN)
    return spaced(UNKNOWN) if _is_too_deep(nodes) else list(nodes)


@cache
def of(value: str) -> list[Token]:
    return solid(spaced(value))


def solid(nodes: Sequence[Token]) -> list[Token]:
    return [node for node in nodes if node.type not in ("whitespace", "comment")]


def text(nodes: Sequence[Token]) -> str:
    return " ".join(tinycss2.serialize(n for n in nodes if n.type != "comment").split())


def by_comma(nodes: Sequence[Token]) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for node in nodes:
        if node == ",":
            groups.append([])
        else:
            groups[-1].append(node)
    return groups


def is_function(node: Token, *names: str) -> bool:
    return node.type == "function" and node.lower_name in names


def _is_too_deep(level: Sequence[Token]) -> bool:
    for _ in range(MOST_BRACKETS):
        level = [inner for node in level for inner in _inside(node)]
        if not level:
            return False
    return True


def _inside(node: Token) -> Sequence[Token]:
    return getattr(node, "arguments", None) or getattr(node, "content", ())
