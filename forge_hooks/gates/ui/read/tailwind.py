"""Tailwind's utility classes as the declarations that they stand for.

A theme value becomes the variable that Tailwind 4 gives it, such as `var(--color-red-500)`, so a
project's own theme and the default one resolve like any other custom property.
"""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path

from forge_hooks.gates.ui.model import COMPUTED, DARK, Declaration, Place, StyleRule
from forge_hooks.gates.ui.values.tokens import UNKNOWN

WEIGHTS = (
    "thin", "extralight", "light", "normal", "medium", "semibold", "bold", "extrabold", "black",
)  # fmt: skip
SHADES = (50, 100, 200, 300, 400, 500, 600, 700, 800, 900, 950)
FIXED = {
    "outline-none": ("outline", "none"),
    "outline-hidden": ("outline", "none"),
    "outline-0": ("outline", "none"),
    "outline": ("outline-style", "solid"),
    "absolute": ("position", "absolute"),
    "fixed": ("position", "fixed"),
    "hidden": ("display", "none"),
    "sr-only": ("clip-path", "inset(50%)"),
    "underline": ("text-decoration", "underline"),
    "scroll-smooth": ("scroll-behavior", "smooth"),
    "animate-none": ("animation", "none"),
    "ring-0": ("box-shadow", "none"),
    "shadow-none": ("box-shadow", "none"),
    "bg-transparent": ("background-color", "transparent"),
    **{f"font-{name}": ("font-weight", f"{n}00") for n, name in enumerate(WEIGHTS, 1)},
}
COLOURED = {
    "text": "color",
    "bg": "background-color",
    "border": "border-color",
    "divide": "border-color",
    "fill": "fill",
    "stroke": "stroke",
    "ring": "outline-color",
    "outline": "outline-color",
    "from": "background-image",
    "via": "background-image",
    "to": "background-image",
}
LONGEST_CLASS = 500  # anything longer is data, such as an inline image
NOT_COLOURS = (
    r"text-(left|center|right|justify|start|end|\w*wrap|balance|pretty|ellipsis|clip)"
    r"|bg-(cover|contain|center|fixed|none|(no-)?repeat.*|clip-.*|top|bottom)"
)
# Utilities that cannot set a colour. Any other class might, from a stylesheet that we cannot see.
COLOURLESS = (
    r"-?(flex|grid|block|inline|relative|sticky|container|group|peer|items|justify|self|place|col"
    r"|row|order|grow|shrink|basis|[wh]|size|min|max|m[xytrblse]?|top|right|bottom|left|inset|z"
    r"|overflow|leading|tracking|uppercase|lowercase|capitalize|italic|truncate|whitespace|break"
    r"|list|cursor|select|transition|duration|ease|transform|antialiased|aspect|object|line)(-.+)?"
)
VARIANT_CONDITIONS = {
    "motion-safe": "@media (prefers-reduced-motion: no-preference)",
    "motion-reduce": "@media (prefers-reduced-motion: reduce)",
    "print": "@media print",
}


@cache
def default_theme(version: int) -> dict[str, str]:
    theme = json.loads(Path(__file__).with_name("tailwind.json").read_bytes())
    variables: dict[str, str] = theme["both"] | theme[str(version)]["sizes"]
    for name, row in theme[str(version)]["colours"].items():
        shades = zip(SHADES, row.split(), strict=True)
        variables |= {f"--color-{name}-{shade}": f"#{value}" for shade, value in shades}
    return variables


def rules(classes: str, place: Place, outer: StyleRule | None = None) -> list[StyleRule]:
    """One rule for each set of variants. The first is for the classes that have none."""
    outer = outer or StyleRule(("&",))
    groups: dict[tuple[str, ...], StyleRule] = {(): _variant_rule((), outer)}
    for offset, line in enumerate(classes.split("\n")):
        for word in line.split():
            variants, utility = _split(word)
            meaning = _meaning(utility)
            if meaning:
                if variants not in groups:
                    groups[variants] = _variant_rule(variants, outer)
                where = place._replace(line=place.line + offset)
                groups[variants].declarations.append(Declaration(*meaning, where, "!" in word))
    return list(groups.values())


def is_utility(word: str) -> bool:
    utility = _split(word)[1]
    return bool(_meaning(utility) or re.fullmatch(f"{COLOURLESS}|{NOT_COLOURS}", utility))


def _split(word: str) -> tuple[tuple[str, ...], str]:
    if len(word) > LONGEST_CLASS:
        return (), COMPUTED
    *variants, utility = re.split(r":(?![^\[(]*[\])])", word)
    return tuple(variants), utility.strip("!")


def _variant_rule(variants: tuple[str, ...], outer: StyleRule) -> StyleRule:
    rule = StyleRule(outer.selectors, outer.scheme, outer.conditions)
    for variant in variants:
        if variant == "dark":
            rule.scheme = DARK
        elif variant in VARIANT_CONDITIONS or re.fullmatch(r"(max-)?(sm|md|lg|\d?xl)", variant):
            rule.conditions += (VARIANT_CONDITIONS.get(variant, f"@media {variant}"),)
        else:
            rule.selectors = tuple(f"{selector}:{variant}" for selector in rule.selectors)
    return rule


@cache
def _meaning(utility: str) -> tuple[str, str] | None:
    """The property and value that a utility class sets. None for one that we do not read."""
    if utility in FIXED:
        return FIXED[utility]
    if COMPUTED in utility or re.fullmatch(NOT_COLOURS, utility):
        return None
    found = re.fullmatch(r"-?(?:[pm][xytrblse]?|gap(?:-[xy])?|space-[xy])-(.+)", utility)
    if found:
        is_step = re.fullmatch(r"\d+(\.\d+)?", found[1])
        size = f"calc(var(--spacing) * {found[1]})" if is_step else _themed("spacing", found[1])
        return "margin", size
    found = re.fullmatch(r"rounded(?:-(?:[trblse]|[tbse][lrse]))?(?:-(.+))?", utility)
    if found:
        return "border-radius", _themed("radius", found[1] or "DEFAULT")
    found = re.fullmatch(r"border(?:-[xytrblse])?(?:-(\d+)|-\[(\d+)px\])?", utility)
    if found:
        return "border-width", f"{found[1] or found[2] or 1}px"
    found = re.fullmatch(r"(?:ring|outline)(?:-(\d+)|-\[(\d+)px\])?", utility)
    if found:
        return "box-shadow", f"0 0 0 {found[1] or found[2] or 3}px"
    found = re.fullmatch(r"text-(xs|sm|base|lg|\d?xl|\[(?:[\d.]|clamp).*?\])(/.+)?", utility)
    if found:
        return "font-size", _themed("text", found[1])
    found = re.fullmatch(r"(?:(bg|text)-)?opacity-(\d+)", utility)
    if found:
        return "opacity", f"{found[2]}%"
    kind, _, name = utility.partition("-")
    if kind == "shadow":
        return "box-shadow", _themed(kind, name or "DEFAULT")
    if kind == "font" and name:
        return "font-family", _themed(kind, name)
    if kind in ("animate", "slide", "zoom") and utility not in ("animate-in", "animate-out"):
        return "animation", name
    return (COLOURED[kind], _colour(name)) if kind in COLOURED and name else None


def _themed(namespace: str, name: str) -> str:
    if name.startswith("["):
        return name.strip("[]").replace("_", " ").removeprefix("color:")
    return f"var{name}" if name.startswith("(") else f"var(--{namespace}-{name})"


def _colour(name: str) -> str:
    found = re.fullmatch(r"(.+)/(\d+)", name)
    if found:
        return f"color-mix(in srgb, {_themed('color', found[1])} {found[2]}%, transparent)"
    return UNKNOWN if "/[" in name else _themed("color", name)
