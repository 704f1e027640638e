"""What every kind of source file is read into: style rules and elements."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import dirname, normpath
from typing import NamedTuple

from forge_hooks.core.verdict import Finding, Severity

GATE = "uicheck"
LIGHT = "light"
DARK = "dark"
COMPUTED = "\ue000"  # stands for whatever a template or an expression puts in at run time
DEEPEST = 100  # elements nested deeper than this become siblings, as in a browser
MIXIN = "@mixin"  # a declaration that stands for styles that we cannot see


class Place(NamedTuple):
    path: str
    line: int  # 0 in a rendered page, which has no lines

    @classmethod
    def of(cls, finding: Finding) -> Place:
        return cls(finding.path or "", finding.line or 0)

    def finding(
        self, rule: str, severity: Severity, message: str, fix: str, anchor: str
    ) -> Finding:
        """`anchor` says which fault this is, however its lines are moved or formatted."""
        line = self.line or None
        return Finding(
            GATE, rule, severity, message, path=self.path, line=line, fix=fix, anchor=anchor
        )


class Declaration(NamedTuple):
    name: str
    value: str
    place: Place
    important: bool = False


@dataclass(eq=False)
class StyleRule:
    """Nesting is flattened, and a dark theme's selector or query has become `scheme`."""

    selectors: tuple[str, ...]
    scheme: str = LIGHT
    conditions: tuple[str, ...] = ()  # the at-rules around it, such as `@media print`
    declarations: list[Declaration] = field(default_factory=list)

    def last(self, *names: str) -> Declaration | None:
        """The last declaration of any of these properties."""
        return next((d for d in reversed(self.declarations) if d.name in names), None)

    @property
    def is_on_screen(self) -> bool:
        """False inside `@keyframes`, and under a print or forced-colours query."""
        return not self.is_under("keyframes", "print", "forced-colors")

    def outline(self) -> tuple[object, ...]:
        declared = [(d.name, d.value, d.important) for d in self.declarations]
        return self.selectors, self.scheme, self.conditions, declared

    def is_under(self, *words: str) -> bool:
        return any(word in condition for condition in self.conditions for word in words)


@dataclass(eq=False)
class Element:
    """A tag, or a component where `tag` is not one of HTML's. Attribute names are in lower case."""

    tag: str
    attributes: dict[str, str]
    place: Place
    parent: Element | None = field(default=None, repr=False)
    children: list[Element] = field(default_factory=list)
    has_text: bool = False  # of its own, not its children's
    # From its utility classes, and then from its `style` attribute.
    rules: list[StyleRule] = field(default_factory=list)

    depth: int = 0

    def __post_init__(self) -> None:
        if self.parent and self.parent.depth == DEEPEST:
            self.parent = self.parent.parent
        if self.parent:
            self.depth = self.parent.depth + 1
            self.parent.children.append(self)

    @property
    def is_component(self) -> bool:
        return not (self.tag.isalnum() and self.tag.islower()) or self.tag == "slot"

    @property
    def has_unseen_attributes(self) -> bool:
        return any(COMPUTED in name for name in self.attributes)

    @property
    def has_unseen_styles(self) -> bool:
        styling = self.attributes.get("class", "") + self.attributes.get("style", "")
        return COMPUTED in styling or self.has_unseen_attributes

    @property
    def classes(self) -> list[str]:
        return self.attributes.get("class", "").split()

    @cached_property
    def names(self) -> set[str]:
        """The simple selectors that match it: `a`, `.button`, `#top`."""
        identity = self.attributes.get("id")
        return {self.tag, *(f".{name}" for name in self.classes), f"#{identity}"}

    def lineage(self) -> Iterator[Element]:
        """Itself, then each ancestor."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent

    def subtree(self) -> Iterator[Element]:
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending += element.children

    def __str__(self) -> str:
        """The tag with one identifying attribute, such as `<input name="email">`."""
        for name in ("id", "name", "src", "href", "type"):
            value = self.attributes.get(name)
            if value and COMPUTED not in value:
                return f'<{self.tag} {name}="{value[:60]}">'
        return f"<{self.tag}>"


@dataclass
class StyleSource:
    path: str
    rules: list[StyleRule] = field(default_factory=list)  # those with selectors
    elements: list[Element] = field(default_factory=list)
    variants: list[StyleRule] = field(default_factory=list)  # class lists that apply only at times
    has_computed_head: bool = False  # a script or a template there may bring styles of its own
    tailwind: int = 0  # the major version that this file sets up, if it does

    def stylesheets(self) -> list[str]:
        """The paths of the stylesheets that it links, taken as relative to its folder."""
        links = (e.attributes for e in self.elements if e.attributes.get("rel") == "stylesheet")
        addresses = (link.get("href", "").partition("?")[0] for link in links)
        return [normpath(f"{dirname(self.path) or '.'}/{address}") for address in addresses]

    def outline(self) -> list[object]:
        """Its content without line numbers, which an edit that only moves code leaves equal."""
        elements = [(e.tag, e.attributes, e.has_text, e.depth, len(e.rules)) for e in self.elements]
        rules = [rule.outline() for rule in self.all_rules()]
        return [self.path, self.tailwind, self.has_computed_head, elements, rules]

    def all_rules(self) -> Iterator[StyleRule]:
        yield from self.rules
        yield from self.variants
        for element in self.elements:
            yield from element.rules
