"""Text that is too faint for its background, at WCAG's level AA.

`elements` and `stylesheets` find the pairs of colours that may meet. A pair is an error only where
they are sure to. Source alone often cannot tell what lies behind a text, and `visual` can.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.gates.ui import wcag
from forge_hooks.gates.ui.cascade import BACKGROUND, font_part
from forge_hooks.gates.ui.colour import Colour
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import DARK, Declaration, Place, StyleSource
from forge_hooks.gates.ui.rules.contrast import elements, stylesheets
from forge_hooks.gates.ui.rules.contrast.pair import BODY_SIZE, NOWHERE, Pair, Sureness, page_style
from forge_hooks.gates.ui.rules.novelty import Earlier
from forge_hooks.gates.ui.values import colours, fonts, lengths

# Nobody writes text this faint, so a pair that we inferred is more likely our own mistake.
IMPLAUSIBLE = {Sureness.GUESS: 1.5, Sureness.LIKELY: 1.15, Sureness.CERTAIN: 1}


@dataclass
class LowContrast:
    """A pair that fails. Its repair is costly to work out, so only a new one becomes a finding."""

    pair: Pair
    place: Place
    text: Colour
    background: Colour
    required: float
    has_size: bool
    written: tuple[str, ...]  # the declarations' values, before variables are resolved

    @property
    def fails_at_any_size(self) -> bool:
        return wcag.contrast(self.text, self.background) < wcag.LEVELS["AA"]["large"]

    @property
    def is_sure(self) -> bool:
        return self.pair.sureness == Sureness.CERTAIN and (self.has_size or self.fails_at_any_size)

    def as_shown(self) -> str:
        return f"{self.pair.subject} {self.text} {self.background}"

    def as_written(self) -> tuple[object, ...]:
        """Its identity before variables are resolved, so that a retuned theme adds no new fault.

        Text that becomes too faint at every size does count as new.
        """
        return self.pair.subject, self.written, self.fails_at_any_size

    def finding(self) -> Finding:
        cause, fix = wcag.too_faint(self.text, self.background, self.required)
        message = f"{self.pair.subject}: {cause}"
        if self.pair.scheme == DARK:
            message += " in the dark scheme"
        if self.pair.sureness == Sureness.GUESS:
            message += ", if it stands on the page's background"
        severity = ERROR if self.is_sure else WARNING
        finding = self.place.finding("low-contrast", severity, message, fix, self.as_shown())
        finding.symbol = f"{self.text} on {self.background}"
        return finding


def check(design: Design, earlier: Earlier | None) -> list[Finding]:
    faults = _faults(design)
    if earlier:
        faults = earlier.added(
            faults, _faults, lambda f: f.place, LowContrast.as_shown, LowContrast.as_written
        )
    return [fault.finding() for fault in faults]


def _faults(design: Design) -> list[LowContrast]:
    """The surest fault for each declaration and pair of colours."""
    found: dict[tuple[Place, Colour, Colour], LowContrast] = {}
    for source in design.sources:
        for pair in _pairs(design, source):
            fault = _judge(design, source, pair)
            if fault:
                key = fault.place, fault.text, fault.background
                if key not in found or (fault.is_sure and not found[key].is_sure):
                    found[key] = fault
    return list(found.values())


def _pairs(design: Design, source: StyleSource) -> Iterator[Pair]:
    for scheme in design.schemes:
        page = page_style(design, source, scheme)
        yield from elements.pairs(design, source, scheme, page)
        yield from stylesheets.pairs(design, source, scheme, page)


def _judge(design: Design, source: StyleSource, pair: Pair) -> LowContrast | None:
    def value_of(declaration: Declaration) -> str:
        return design.resolve(declaration.value, source.path, pair.scheme, *pair.styles)

    def inherited(name: str) -> str | None:
        found = next(filter(None, (font_part(style, name) for style in pair.styles)), None)
        return value_of(found) if found else None

    foreground = next(filter(None, (style.last("color") for style in pair.styles)), None)
    if not foreground:
        return None
    backgrounds = list(filter(None, (style.last(*BACKGROUND) for style in pair.styles)))
    text = colours.parse(value_of(foreground))
    background = colours.flatten(map(value_of, backgrounds))
    if not (text and text.alpha and background) or text == background:  # hidden on purpose
        return None
    stated = inherited("font-size")
    size = pair.size if stated is None else next(iter(lengths.of(stated)), None)
    weight = fonts.weight(inherited("font-weight") or "") or pair.weight
    required = wcag.required_ratio(size or BODY_SIZE, weight)
    if not IMPLAUSIBLE[pair.sureness] <= wcag.contrast(text, background) < required:
        return None
    place = _blamed(design, pair, [foreground, *backgrounds])
    if not place:
        return None
    written = foreground.value, backgrounds[0].value
    return LowContrast(pair, place, text, background, required, size is not None, written)


def _blamed(design: Design, pair: Pair, declarations: list[Declaration]) -> Place | None:
    """Where to report a pair: at the text's own declaration, or else at one that it inherits."""
    own_first = sorted(declarations, key=lambda d: d not in pair.styles[0].declarations)
    places = (pair.element if d.place == NOWHERE else d.place for d in own_first)
    return next((place for place in places if place and place.path in design.paths), None)
