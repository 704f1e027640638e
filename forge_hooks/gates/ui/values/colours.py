"""The colours that a value names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from tinycss2 import color4  # type: ignore[import-untyped]

from forge_hooks.gates.ui.colour import Colour, in_space
from forge_hooks.gates.ui.values import tokens
from forge_hooks.gates.ui.values.tokens import Token

SPELLINGS_OF_SRGB = ("srgb", "hsl", "hwb")
CLEAR = ("none", "0 0", "inherit")  # backgrounds that show what is behind them


@cache
def parse(value: str) -> Colour | None:
    """The colour that a value consists of."""
    nodes = tokens.of(value)
    return _colour(nodes[0]) if len(nodes) == 1 else None


def among(nodes: Sequence[Token]) -> Iterator[Colour]:
    """Every visible colour, those of gradients too."""
    for node in nodes:
        if node.type == "function" and node.lower_name.endswith("gradient"):
            yield from among(node.arguments)
        else:
            found = _colour(node)
            if found and found.alpha:
                yield found


def flatten(backgrounds: Iterable[str]) -> Colour | None:
    """The colour that shows through these layers, top first. An image makes it unknown."""
    veils: list[Colour] = []
    for value in backgrounds:
        if value in CLEAR:
            continue
        layer = parse(value)
        if not layer:
            return None
        if layer.alpha == 1:
            for veil in reversed(veils):
                layer = veil.over(layer)
            return layer
        veils.append(layer)
    return None


def _colour(node: Token) -> Colour | None:
    try:
        if tokens.is_function(node, "color-mix"):
            return _mix(*tokens.by_comma(tokens.solid(node.arguments)))
        found = color4.parse_color(node)
        if not isinstance(found, color4.Color):
            return None
        if found.space in SPELLINGS_OF_SRGB:
            return Colour.from_srgb(found.to("srgb").coordinates, found.alpha)
        space = "xyz-d65" if found.space == "xyz" else found.space
        return Colour.of(in_space(space, [c or 0 for c in found.coordinates], found.alpha))
    except (ArithmeticError, ValueError):  # no channels, or one too large to convert
        return None


def _mix(method: list[Token], *parts: list[Token]) -> Colour | None:
    found = [next(filter(None, map(_colour, part)), None) for part in parts]
    space = tokens.text(method[1:2]).lower()
    if len(found) != 2 or not (found[0] and found[1]) or space not in color4.COLOR_SPACES:
        return None
    share = _second_share(*map(_percentage, parts))
    if share is None:
        return None
    if not found[1].alpha:  # how Tailwind fades a colour; it is the same in every space
        return found[0]._replace(alpha=round(found[0].alpha * (1 - share), 2))
    return Colour.of(found[0].color.mix(found[1].color, share, space=space))


def _percentage(part: list[Token]) -> float | None:
    return next((node.value for node in part if node.type == "percentage"), None)


def _second_share(first: float | None, second: float | None) -> float | None:
    if first is None:
        first = 50 if second is None else 100 - second
    if second is None:
        second = 100 - first
    is_valid = 0 <= first <= 100 and 0 <= second <= 100 and first + second > 0
    return second / (first + second) if is_valid else None
