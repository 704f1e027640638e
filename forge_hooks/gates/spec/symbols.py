"""The definitions that a requirement names, read straight from a snapshot."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from forge_hooks import languages
from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import CODE, suffix
from forge_hooks.languages.model import outline
from forge_hooks.project.definitions import definitions_in
from forge_hooks.project.files import Files

MENTION = (
    r"(?:(?P<path>[^\s:]+\.\w+)::)?(?P<name>[^\W\d][\w$]*(?:(?:\.|::)[\w$]+)*)(?P<call>\(.*\))?"
)
# A plain word in backticks is often a value or a key, so a variable of that name is no match.
NAMEABLE = (outline.CLASS, outline.FUNCTION, outline.METHOD, outline.TYPE, outline.CONSTANT)


class CodeReference:
    """`total`, `Cart.add()`, `shop.cart.Cart` or `src/cart.py::Cart.add`."""

    def __init__(self, found: re.Match[str]) -> None:
        self.path = found["path"]
        self.name = found["name"].replace("::", ".")
        self.word = self.name.rpartition(".")[2]
        self.is_surely_code = bool(found["path"] or found["call"])

    @classmethod
    def among(cls, texts: Iterable[str]) -> list[CodeReference]:
        """Those of the texts that read as a name."""
        matches = (re.fullmatch(MENTION, text.strip()) for text in dict.fromkeys(texts))
        return [cls(found) for found in matches if found]

    def fits(self, path: str, name: str) -> bool:
        module = path.removesuffix(suffix(path)).removesuffix("/__init__").replace("/", ".")
        package = path.rpartition("/")[0].replace("/", ".")
        return any(f".{place}.{name}".endswith(f".{self.name}") for place in (module, package))


class Symbols:
    def __init__(self, files: Files) -> None:
        self.snapshot = files.snapshot
        self.files = files
        self._files: dict[str, dict[str, list[outline.Definition]]] = {}

    def signature(self, path: str, name: str) -> str | None:
        """The signatures of all overloads, joined. None if the file does not define the name."""
        found = self._definitions(path).get(name)
        return " | ".join(sorted({d.signature or d.name for d in found})) if found else None

    def line(self, path: str, name: str) -> int:
        return self._definitions(path)[name][0].line

    def resolve(self, mention: CodeReference) -> list[tuple[str, str]]:
        """Each path and name that a mention can mean. An exact name wins over a class's member."""
        explicit = mention.is_surely_code or "." in mention.name
        found = [
            (path, name)
            for path in ([mention.path] if mention.path else self.holding(mention.word))
            for name, (definition, *_) in self._definitions(path).items()
            if mention.fits(path, name) and (explicit or definition.kind in NAMEABLE)
        ]
        exact = [(path, name) for path, name in found if name == mention.name]
        is_ambiguous = not explicit and len(found) > 1
        return exact if exact or is_ambiguous else found

    def knows(self, mention: CodeReference) -> bool:
        """Whether any code has the name. A mere use counts, since it may be a library's."""
        return any(self.resolve(mention) if mention.path else self.holding(mention.word))

    def find(self, path: str, name: str) -> dict[str, str]:
        """The signature by path: in `path` if it is still there, or else wherever it is."""
        signature = self.signature(path, name)
        if signature:
            return {path: signature}
        homes = self.holding(name.rpartition(".")[2])
        signatures = {home: self.signature(home, name) for home in homes}
        return {home: signature for home, signature in signatures.items() if signature}

    def holding(self, word: str) -> Iterator[str]:
        """The code files in which the word occurs."""
        return (path for path in self.snapshot.grep([word]) if self.files.kind(path) == CODE)

    def _definitions(self, path: str) -> dict[str, list[outline.Definition]]:
        if path not in self._files:
            by_name: dict[str, list[outline.Definition]] = {}
            for definition in self._extract(path):
                by_name.setdefault(definition.name, []).append(definition)
            self._files[path] = by_name
        return self._files[path]

    def _extract(self, path: str) -> Sequence[outline.Definition]:
        if not (languages.language_of(path) and path in self.snapshot.entries):
            return []
        source = self.snapshot.read(path) or b""
        if len(source) > PARSE_LIMIT:
            raise Incomplete(f"{path} is over 2 MB, so its signatures were not read")
        return definitions_in(path, source)
