"""Font families and weights, each in one spelling."""

from __future__ import annotations

import re

from forge_hooks.gates.ui.values import tokens
from forge_hooks.gates.ui.values.tokens import UNKNOWN

KEYWORDS = ("inherit", "initial", "unset", "revert", UNKNOWN)
PICTURES = r"icon|awesome|symbols|emoji"
SYSTEM = r"-apple-system|blinkmac\w+|ui-[\w-]+|system-ui"
NAMED_WEIGHTS = {"normal": 400.0, "bold": 700.0}


def family(value: str) -> str | None:
    """The family that a stack asks for first, with its kind: `georgia, serif`."""
    stack = [
        " ".join(str(getattr(node, "value", UNKNOWN)) for node in group).lower()
        for group in tokens.by_comma(tokens.of(value))
    ]
    first = stack[0]
    kind = _kind(stack)
    if not first or not first.isprintable() or re.search(PICTURES, first):
        return None
    if any(word in first for word in KEYWORDS):
        return None
    is_system = first == kind or re.fullmatch(SYSTEM, first)
    return f"{'system-ui' if is_system else first}, {kind}"


def _kind(stack: list[str]) -> str:
    if re.search(r"mono|courier|consolas|menlo", " ".join(stack)):
        return "monospace"
    return "serif" if {"serif", "ui-serif", "georgia"}.intersection(stack) else "sans-serif"


def weight(value: str) -> float | None:
    return float(value) if re.fullmatch(r"\d{1,4}", value) else NAMED_WEIGHTS.get(value.lower())


def longhands(value: str) -> dict[str, str]:
    """The `font` shorthand as size, weight and family."""
    nodes = tokens.of(value)
    sizes = (i for i, n in enumerate(nodes) if n.type in ("dimension", "percentage", "function"))
    at = next(sizes, None)
    if at is None:
        return {}
    words = [node.serialize() for node in nodes]
    has_line_height = words[at + 1 : at + 2] == ["/"]
    return {
        "font-size": words[at],
        "font-weight": next(filter(weight, reversed(words[:at])), "normal"),
        "font-family": " ".join(words[at + 3 :] if has_line_height else words[at + 1 :]),
    }
