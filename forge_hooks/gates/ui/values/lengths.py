"""Lengths in pixels. Those that depend on the page, as `em` and `%` do, are left out."""

from __future__ import annotations

from collections.abc import Sequence

from forge_hooks.gates.ui.values import tokens
from forge_hooks.gates.ui.values.tokens import Token

PIXELS = {"px": 1.0, "rem": 16.0, "pt": 4 / 3}
LONGEST = 1e9


def of(value: str) -> list[float]:
    return among(tokens.of(value))


def among(nodes: Sequence[Token]) -> list[float]:
    # Of bare numbers, only 0 is a length.
    sizes = (_number(node) for node in nodes if node.type != "number" or node.value == 0)
    return [round(size, 2) for size in sizes if size is not None and abs(size) < LONGEST]


def _number(node: Token) -> float | None:
    if node.type == "number":
        return float(node.value)
    if node.type == "dimension" and node.lower_unit in PIXELS:
        return float(node.value) * PIXELS[node.lower_unit]
    if node.type == "() block":
        return _calculate(tokens.solid(node.content))
    if tokens.is_function(node, "calc", "clamp"):  # a fluid size counts at its largest
        return _calculate(tokens.solid(tokens.by_comma(node.arguments)[-1]))
    return None


def _calculate(nodes: list[Token]) -> float | None:
    terms: list[float] = []
    for sign, node in zip(["+", *nodes[1::2]], nodes[::2], strict=False):
        number = _number(node)
        if number is None:
            return None
        if sign == "+":
            terms.append(number)
        elif sign == "-":
            terms.append(-number)
        elif sign == "*":
            terms[-1] *= number
        elif sign == "/" and number:
            terms[-1] /= number
        else:
            return None
    return sum(terms)
