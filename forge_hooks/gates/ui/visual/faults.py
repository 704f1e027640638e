"""What is wrong with a rendered page, given the probe's measurements."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from forge_hooks.core.verdict import ERROR, WARNING, Severity
from forge_hooks.gates.ui import wcag
from forge_hooks.gates.ui.colour import Colour
from forge_hooks.gates.ui.values import colours

Measured = dict[str, Any]  # one element: its selector, tag, text and box, and what was asked
LEAST_TARGET = 24  # pixels, by WCAG 2.2's level AA


class PageFault(NamedTuple):
    rule: str
    severity: Severity
    cause: str
    fix: str
    element: Measured | None = None


def low_contrast(texts: list[Measured]) -> Iterator[PageFault]:
    for text in texts:
        ink = colours.parse(text["colour"])
        papers = _papers(text)
        if not (ink and ink.alpha and papers) or text["isOutlined"]:
            continue
        pairs = [(_as_painted(ink, paper, text["layers"]), paper) for paper in papers]
        pairs.sort(key=lambda pair: wcag.contrast(*pair))
        pair = pairs[len(pairs) // 4]  # on a picture, a few bad pixels leave a word readable
        required = wcag.required_ratio(text["size"], text["weight"])
        if wcag.contrast(*pair) < required:
            yield PageFault("low-contrast", ERROR, *wcag.too_faint(*pair, required), text)


def _papers(text: Measured) -> list[Colour]:
    """The pixels behind the text. Where no screenshot shows it, its ancestors' colours."""
    if text["behind"]:
        return [Colour(*pixel) for pixel in text["behind"]]
    paper = colours.flatten(background for background, _ in text["layers"])
    is_invisible = paper == colours.parse(text["colour"])
    return [paper] if paper and (text["isScrolledAway"] or is_invisible) else []


def _as_painted(ink: Colour, paper: Colour, layers: list[tuple[str, float]]) -> Colour:
    """Opacity fades a text together with the backgrounds that are inside the faded element."""
    faded = [depth for depth, (_, opacity) in enumerate(layers) if opacity < 1]
    if not faded:
        return ink.over(paper)
    backgrounds = [background for background, _ in layers]
    has_own = any(layer != "rgba(0, 0, 0, 0)" for layer in backgrounds[: faded[-1] + 1])
    own = (colours.flatten(backgrounds) if has_own else None) or paper
    share = ink.alpha * math.prod(opacity for _, opacity in layers)
    mixed = (p + share * (i - o) for p, i, o in zip(paper[:3], ink[:3], own[:3], strict=True))
    return Colour(*(min(255, max(0, round(channel))) for channel in mixed))


def overflow(elements: list[Measured]) -> Iterator[PageFault]:
    for element in elements:
        cause = f"runs {element['by']}px past the edge, so the page scrolls sideways"
        yield PageFault(
            "overflow", ERROR, cause, "let it wrap, or give it max-width: 100%", element
        )


def clipped(elements: list[Measured]) -> Iterator[PageFault]:
    fix = "let the box grow, or end the text with an ellipsis"
    for element in elements:
        severity = ERROR if element["isOwn"] else WARNING  # a frame further out may be a teaser
        yield PageFault("clipped-text", severity, "its text is cut off", fix, element)


def small_targets(targets: list[Measured]) -> Iterator[PageFault]:
    """A small target passes if a fingertip's circle around it touches no other."""
    for target in targets:
        if _is_small(target) and not target["isExempt"]:
            is_crowded = any(_crowds(target, other) for other in targets if other is not target)
            width, height = _size(target)
            cause = f"is {width:.0f} by {height:.0f}px"
            fix = f"make it {LEAST_TARGET} by {LEAST_TARGET}px or more"
            if is_crowded:
                cause += ", too small to tap so close to another target"
                yield PageFault("tap-target", ERROR, cause, f"{fix}, or space them out", target)
            elif max(width, height) < LEAST_TARGET:
                yield PageFault(
                    "tap-target", WARNING, f"{cause}, which is hard to tap", fix, target
                )


def _size(target: Measured) -> tuple[float, float]:
    left, top, right, bottom = target["box"]
    return right - left, bottom - top


def _is_small(target: Measured) -> bool:
    return min(_size(target)) < LEAST_TARGET - 0.5


def _centre(target: Measured) -> tuple[float, float]:
    left, top, right, bottom = target["box"]
    return (left + right) / 2, (top + bottom) / 2


def _crowds(target: Measured, other: Measured) -> bool:
    (x, y) = _centre(target)
    (left, top, right, bottom) = other["box"]
    gap = math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom))
    if not gap:  # one lies inside the other, as a link does in a card
        return False
    if _is_small(other) and math.dist((x, y), _centre(other)) < LEAST_TARGET - 0.5:
        return True
    return gap < LEAST_TARGET / 2 - 0.5


def no_focus_ring(elements: list[Measured]) -> Iterator[PageFault]:
    cause = "looks the same with keyboard focus"
    fix = "draw an outline on :focus-visible"
    for element in elements:
        severity = WARNING if element["isField"] else ERROR  # a field still has its caret
        yield PageFault("invisible-focus", severity, cause, fix, element)
