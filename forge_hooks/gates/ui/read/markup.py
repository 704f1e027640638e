"""HTML, and what is built on it: templates, Vue, Svelte and Astro."""

from __future__ import annotations

import re
from html.parser import HTMLParser

from forge_hooks.core.paths import suffix
from forge_hooks.gates.ui.model import COMPUTED, Element, Place, StyleSource
from forge_hooks.gates.ui.read import css, tailwind, templates

VOID = {
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
}  # fmt: skip
# The elements whose end tag may be left out, and the start tags that then end each.
ENDED_BY = {
    "p": r"p|div|[uod]l|li|d[td]|h[1-6]|hr|pre|table|t[rdh]|form|section|nav|main|header|footer",
    "li": r"li",
    "dt": r"dt|dd",
    "dd": r"dt|dd",
    "td": r"td|th|tr|tbody|tfoot",
    "th": r"td|th|tr|tbody|tfoot",
    "tr": r"tr|tbody|tfoot",
    "option": r"option|optgroup",
    "head": r"body",
}
COMPONENT_FILES = (".vue", ".svelte", ".astro")
BINDING = r"(?:v-bind:|x-bind:|bind:|th:|:)([\w-]+).*|\[(?:attr\.)?([\w-]+).*\]|(class|style):.+"


def read(source: StyleSource, text: str) -> None:
    if suffix(source.path) in (".svelte", ".astro"):
        text = templates.without_expressions(text)
    else:
        text = templates.without_tags(text)
    parser = _Parser(source)
    parser.feed(text.replace("<![", "<!"))  # a browser reads these as comments; Python may raise
    parser.close()


class _Parser(HTMLParser):
    def __init__(self, source: StyleSource) -> None:
        super().__init__()
        self.source = source
        self.open: Element | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        written = self.get_starttag_text() or ""
        if suffix(self.source.path) in COMPONENT_FILES:
            tag = written[1 : len(tag) + 1]  # there, `Input` is a component
        while self.open and self._ends_open(tag):
            self.open = self.open.parent
        place = Place(self.source.path, self.getpos()[0])
        element = Element(tag, _attributes(attrs), place, self.open)

        def place_of(name: str) -> Place:
            return place._replace(line=place.line + written.partition(f"{name}=")[0].count("\n"))

        classes = element.attributes.get("class")
        if classes:
            element.rules += tailwind.rules(classes, place_of("class"))
        style = element.attributes.get("style")
        if style:
            element.rules.append(css.inline(style, place_of("style")))
        self.source.elements.append(element)
        if tag == "script" and _is_in_head(element):
            self.source.has_computed_head = True
        if tag not in VOID:
            self.open = element

    def _ends_open(self, tag: str) -> bool:
        """A component is built as it is written, so there an element is ended only by its like."""
        if not self.open or self.open.tag not in ENDED_BY:
            return False
        if suffix(self.source.path) in COMPONENT_FILES:
            return tag == self.open.tag
        return bool(re.fullmatch(ENDED_BY[self.open.tag], tag))

    def handle_endtag(self, tag: str) -> None:
        lineage = self.open.lineage() if self.open else ()
        closed = next((e for e in lineage if e.tag.lower() == tag and e.tag not in VOID), None)
        if closed:
            self.open = closed.parent

    def handle_data(self, data: str) -> None:
        if not self.open or self.open.tag == "script":
            return
        if self.open.tag == "style":
            is_plain = self.open.attributes.get("lang", "css") == "css" and COMPUTED not in data
            css.read_block(self.source, data, is_plain=is_plain, first_line=self.getpos()[0])
        elif data.strip():
            self.open.has_text = True
            if COMPUTED in data and self.open.tag != "title" and _is_in_head(self.open):
                self.source.has_computed_head = True


def _is_in_head(element: Element) -> bool:
    return any(outer.tag == "head" for outer in element.lineage())


def _attributes(written: list[tuple[str, str | None]]) -> dict[str, str]:
    """A bound attribute, such as Vue's `:alt`, is the plain one with a computed value."""
    attributes: dict[str, str] = {}
    for name, value in written:
        bound = re.fullmatch(BINDING, name)
        if bound:
            name = bound[1] or bound[2] or bound[3]
            value = COMPUTED
        elif name == "v-bind":
            name = COMPUTED
        attributes[name] = f"{attributes.get(name, '')} {value or ''}".strip(" ")
    return attributes
