"""A text and the styles around it, and the page that lies behind them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from forge_hooks.gates.ui.cascade import BACKGROUND, merged
from forge_hooks.gates.ui.design import Design, closeness
from forge_hooks.gates.ui.model import DARK, LIGHT, Declaration, Place, StyleRule, StyleSource

BODY_SIZE = 16.0
NOWHERE = Place("", 0)
BROWSER_FOREGROUND = Declaration("color", "#000", NOWHERE)
BROWSER_BACKGROUND = Declaration("background", "#fff", NOWHERE)


class Sureness(IntEnum):
    GUESS, LIKELY, CERTAIN = range(3)


@dataclass
class Pair:
    """`styles` are those of the text, then of whatever lies around it."""

    subject: str
    styles: Sequence[StyleRule]
    scheme: str
    sureness: Sureness
    size: float | None = None  # this and the weight hold where no style gives one
    weight: float = 400
    element: Place | None = None  # where to report a colour that is the browser's default


def page_style(design: Design, source: StyleSource, scheme: str) -> StyleRule:
    """The page's own colours, from the nearest file that sets them, or else a browser's."""
    sheets = [sheet for sheet in design.themed if sheet is source or not sheet.elements]
    sheets.sort(key=lambda sheet: closeness(sheet.path, source.path))
    rules = [rule for sheet in sheets for rule in design.page_rules(sheet)]
    layers = [rule for layer in (LIGHT, scheme) for rule in rules if rule.scheme == layer]
    page = merged([StyleRule((), declarations=[BROWSER_FOREGROUND, BROWSER_BACKGROUND]), *layers])
    if scheme == DARK:  # a page that does not turn dark here must do so somewhere else
        background = (page.last(*BACKGROUND) or BROWSER_BACKGROUND).value
        if design.resolve(background, source.path, DARK) == design.resolve(
            background, source.path, LIGHT
        ):
            return merged(layers) if any(rule.scheme == DARK for rule in layers) else StyleRule(())
    return page
