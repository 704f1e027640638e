"""A set of source files as one design, with the values of its custom properties."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from forge_hooks.gates.ui import selectors
from forge_hooks.gates.ui.model import DARK, LIGHT, Element, StyleRule, StyleSource
from forge_hooks.gates.ui.read import tailwind
from forge_hooks.gates.ui.values import variables
from forge_hooks.gates.ui.values.tokens import UNKNOWN

Variables = dict[str, str]


class Design:
    """`sources` are judged. `context` is the project's other stylesheets, which are only read."""

    def __init__(self, sources: Iterable[StyleSource], context: Iterable[StyleSource] = ()) -> None:
        self.sources = sorted(sources, key=lambda source: source.path)
        self.context = sorted(context, key=lambda source: source.path)
        self.paths = {source.path for source in self.sources}
        self.known = self.context + self.sources
        self.by_path = {source.path: source for source in self.known}
        self._own: dict[StyleRule, Variables] = {}
        self._roots: dict[tuple[str, str], Variables] = {}
        self._pages: dict[str, list[StyleRule]] = {}

    def rules(self) -> Iterator[StyleRule]:
        return (rule for source in self.sources for rule in source.all_rules())

    def elements(self) -> Iterator[Element]:
        return (element for source in self.sources for element in source.elements)

    @cached_property
    def known_rules(self) -> list[StyleRule]:
        return [rule for source in self.known for rule in source.rules]

    @cached_property
    def schemes(self) -> tuple[str, ...]:
        rules = [rule for source in self.known for rule in source.all_rules()]
        has_dark = any(rule.scheme == DARK for rule in rules) or any(
            "light-dark(" in d.value for rule in rules for d in rule.declarations
        )
        return (LIGHT, DARK) if has_dark else (LIGHT,)

    @cached_property
    def is_whole(self) -> bool:
        """Whether these files style a page, and not only a part of one."""
        return any(element.tag == "body" for element in self.elements()) or any(
            "body" in rule.selectors for rule in self.rules()
        )

    @cached_property
    def themed(self) -> list[StyleSource]:
        """The files that have rules for the page itself."""
        return [source for source in self.known if self.page_rules(source)]

    def page_rules(self, source: StyleSource) -> list[StyleRule]:
        """The file's rules for the page itself."""
        if source.path not in self._pages:
            self._pages[source.path] = list(filter(_is_root, source.rules))
        return self._pages[source.path]

    def resolve(self, value: str, path: str, scheme: str, *rules: StyleRule) -> str:
        """A value as it is in the file `path`, under `rules`, the closest of them first."""
        if not variables.is_variable(value):
            return value
        scope = ChainMap(*filter(None, map(self._set_by, rules)), self._root(path, scheme))

        def lookup(name: str) -> str | None:
            # If any rule sets `--x`, the fallback in `var(--x, red)` may not be what applies.
            return scope.get(name, UNKNOWN if name in self._set_somewhere else None)

        return variables.substitute(value, lookup, scheme)

    def _set_by(self, rule: StyleRule) -> Variables:
        if rule not in self._own:
            self._own[rule] = {} if _is_root(rule) else _variables(rule)
        return self._own[rule]

    def _root(self, path: str, scheme: str) -> Variables:
        """The page's variables for a file. Where two apps disagree, the nearest file wins."""
        if (path, scheme) not in self._roots:
            nearest_last = sorted(self._themes, key=lambda theme: closeness(theme[0].path, path))
            versions = [source.tailwind for source, _ in nearest_last if source.tailwind]
            found = dict(tailwind.default_theme(versions[-1] if versions else 4))
            for layer in dict.fromkeys((LIGHT, scheme)):
                for source, theme in nearest_last:
                    if layer == LIGHT or not _is_page(source) or source.path == path:
                        found |= theme[layer]
            self._roots[path, scheme] = found
        return self._roots[path, scheme]

    @cached_property
    def _themes(self) -> list[tuple[StyleSource, dict[str, Variables]]]:
        themes = []
        for source in sorted(self.known, key=lambda source: source.path):
            theme: dict[str, Variables] = {LIGHT: {}, DARK: {}}
            for rule in self.page_rules(source):
                theme[rule.scheme] |= _variables(rule)
            if theme[LIGHT] or theme[DARK] or source.tailwind:
                themes.append((source, theme))
        return themes

    @cached_property
    def _set_somewhere(self) -> set[str]:
        return {name for s in self.known for rule in s.all_rules() for name in _variables(rule)}


def closeness(one: str, other: str) -> tuple[bool, int]:
    """The same file, or else how many folders two files share."""
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return one == other, sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _is_page(source: StyleSource) -> bool:
    """Whether it is a whole HTML page, whose dark theme applies to no other file."""
    return any(element.tag == "html" for element in source.elements)


def _is_root(rule: StyleRule) -> bool:
    always = all(condition.startswith(("@theme", "@supports")) for condition in rule.conditions)
    return always and any(map(selectors.is_root, rule.selectors))


def _variables(rule: StyleRule) -> Variables:
    return {d.name: d.value for d in rule.declarations if d.name.startswith("--")}
