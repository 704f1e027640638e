"""Which files a test runner collects, and what it starts in each."""

from __future__ import annotations

from functools import cache

from forge_hooks.atlas.users import DISTINCTIVE, spelled_as
from forge_hooks.core import paths
from forge_hooks.languages import language_of
from forge_hooks.languages.model.outline import CLASS, FIXTURE, TEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.source import SourceFile, Symbol

MOST_NEAREST = 5


class SuiteGraph:
    def __init__(self, atlas: Atlas) -> None:
        self.index = atlas.index
        self.linker = atlas.linker
        self.files = atlas.index.kinds
        self.is_test_code = cache(self._is_test_code)
        self.collects = cache(self._collects)

    def _is_test_code(self, path: str) -> bool:
        """Tests and their helpers."""
        return self.files.kind(path) == paths.TEST

    def _collects(self, path: str) -> bool:
        """A file in a test folder that has tests counts too, as a script may be told to run it."""
        language = language_of(path)
        if language is None or path.endswith(language.types_only):
            return False
        if language.inline_tests:
            return self.index.file(path).has_tests
        if not self.is_test_code(path) or self.files.is_fixture(path):
            return False
        if paths.is_named(path, ("__init__", *language.support_names)):
            return False
        return self.files.is_collected(path) or self.index.file(path).has_tests

    def is_case(self, symbol: Symbol) -> bool:
        """Whether only the runner calls it."""
        return symbol.traits == TEST and self.collects(symbol.path)

    def starts(self, file: SourceFile) -> list[Symbol]:
        """The definitions that run because a test file is collected."""
        if not self.is_test_code(file.path):
            return [symbol for symbol in file.symbols if symbol.traits & TEST]
        found = [symbol for symbol in file.symbols if symbol.traits != FIXTURE]
        for owner in (symbol for symbol in file.symbols if symbol.kind == CLASS):
            found += (member for member in self.linker.members(owner) if member.traits & TEST)
        for conftest in self.linker.conftests(file):
            found += [conftest.module, *(s for s in conftest.symbols if s.traits & TEST)]
        return found

    def namesakes(self, targets: list[Symbol]) -> dict[str, str]:
        """The tests that are named after a target, its class or its file, each with that name."""
        names = {_topic(name): name for target in targets for name in target.name.split(".")}
        files: dict[str, set[str]] = {}
        for target in targets:
            files.setdefault(topic_of(target.path), set()).add(target.path)
        found = {}
        for test in self._with_topics({*names, *files} - {""}):
            topic = topic_of(test)
            seen = [path for path in files.get(topic, ()) if self._sees(test, path)]
            if seen:
                found[test] = min(seen)
            elif topic in names and len(self.linker.defining(names[topic])) <= DISTINCTIVE:
                found[test] = names[topic]
        return found

    def nearest_tests(self, imports: Mapping[str, list[str]]) -> dict[str, list[str]]:
        """For each file, the first few tests that import it or lie beside it under its name.

        `imports` has those of the files that hold tests. A test that is named after the file comes
        first, and then those that import the least besides.
        """
        topic = cache(topic_of)
        others = (path for path in self.index.keys if path not in imports)
        by_place = {(path.rpartition("/")[0], topic(path)): path for path in others}
        ranked: dict[str, list[tuple[bool, int, str]]] = {}
        for test in filter(self.collects, imports):
            beside = by_place.get((test.rpartition("/")[0], topic(test)))
            for path in filter(None, {*imports[test], beside}):
                rank = (topic(path) != topic(test), len(imports[test]), test)
                ranked.setdefault(path, []).append(rank)
        return {
            path: [test for *_, test in sorted(ranks)[:MOST_NEAREST]]
            for path, ranks in ranked.items()
        }

    def _with_topics(self, topics: set[str]) -> list[str]:
        """Most paths are ruled out by a search for the text, which is quicker than `topic_of`."""
        plain = "\0".join(self.index.keys).lower().replace("_", "").split("\0")
        pairs = list(zip(self.index.keys, plain, strict=False))
        maybe = sorted({path for topic in topics for path, text in pairs if topic in text})
        return [path for path in maybe if topic_of(path) in topics and self.collects(path)]

    def _sees(self, test: str, path: str) -> bool:
        beside = test.rpartition("/")[0] == path.rpartition("/")[0]
        return beside or path in self.linker.imports(self.index.file(test))


def topic_of(path: str) -> str:
    """`text` for `text.py`, `test_text.py`, `text.spec.ts`, `TextTest.java` and `text/tests.py`."""
    return _topic(spelled_as(path)) or _topic(f"/{path}".split("/")[-2])


def _topic(name: str) -> str:
    bare = name.lower().removeprefix("test_").removesuffix("s").removesuffix("test")
    return bare.replace("_", "").removesuffix("s")
