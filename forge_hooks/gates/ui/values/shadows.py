"""Shadows in one spelling: for each layer, `x y blur spread colour`."""

from __future__ import annotations

from forge_hooks.gates.ui.values import colours, lengths, tokens


def elevation(value: str) -> str | None:
    """The layers that lift an element. Rings and inset lines are borders by other means."""
    layers = []
    for layer in tokens.by_comma(tokens.of(value)):
        sizes = lengths.among(layer)
        words = tokens.text(layer).lower()
        if any(sizes[:3]) and "inset" not in words and "transparent" not in words:
            outline = " ".join(f"{size:zg}" for size in [*sizes, 0.0, 0.0, 0.0][:4])
            layers.append(f"{outline} {next(colours.among(layer), 'currentcolor')}")
    return ", ".join(layers) or None


def blur(shadow: str) -> float:
    """The widest blur of an `elevation`."""
    return max(float(layer.split()[2]) for layer in shadow.split(", "))


def shape(shadow: str) -> tuple[str, ...]:
    """An `elevation` without its colours."""
    return tuple(layer.rpartition(" ")[0] for layer in shadow.split(", "))
