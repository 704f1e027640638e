"""The tests that are tied to a scenario, and a record of their strength that can be stored."""

from __future__ import annotations

import re
from collections.abc import Iterator
from hashlib import sha256

from forge_hooks.core.text import decode
from forge_hooks.languages import language_of
from forge_hooks.languages.model.assertions import Assertion, Reach
from forge_hooks.languages.model.atoms import Atoms, literal, literals, names
from forge_hooks.languages.model.tests import Body, extent
from forge_hooks.project.files import Files
from forge_hooks.project.tests.catalog import Catalog, Test
from forge_hooks.project.tests.matching import REMOVED, REWRITTEN, match_assertions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class Pin(TypedDict):
        """How strong a test was when it was locked."""

        checks: list[list[Any]]  # each assertion's strength, subject, expected, slack and guarded
        cases: int
        skip_conditions: float | None  # None if it never ran


TEST_PREFIXES = ("", "test", "test_", "Test", "Test_")
MARKER = r"(?i)(?:#|//|/\*|\*|\"\"\")\s*spec:[ \t]*(.+?)[ \t]*(?:\*/|\"\"\")?\s*$"


class Ties:
    def __init__(self, files: Files) -> None:
        self.snapshot = files.snapshot
        self.suite = Catalog(files)

    def named(self, full_name: str) -> Test | None:
        path, _, name = full_name.partition("::")
        return next((test for test in self._tests(path) if test.name == name), None)

    def tied_to(self, capability: str, scenario: str) -> list[Test]:
        """The tests that carry the scenario's marker, or have its title."""
        titles = {_normalised(scenario), _normalised(f"{capability}/{scenario}")}
        found = []
        for path in self.snapshot.grep(_spellings(scenario)):
            if language_of(path):
                tests = self._tests(path)
                marked = [test for title, test in self._markers(path, tests) if title in titles]
                found += [t for t in tests if t in marked or _is_titled(t, _normalised(scenario))]
        return found

    def _tests(self, path: str) -> list[Test]:
        return [test for test in self.suite.tests(path) if test.function.is_test]

    def _markers(self, path: str, tests: list[Test]) -> Iterator[tuple[str, Test | None]]:
        """A marker belongs to the test that it is in, or else to the next one."""
        for number, line in enumerate(decode(self.snapshot.read(path) or b"").split("\n"), 1):
            marker = re.search(MARKER, line)
            if marker:
                reaching = (test for test in tests if test.function.end >= number)
                yield (
                    _normalised(marker[1]),
                    min(reaching, key=lambda test: test.line, default=None),
                )


def pin(test: Test) -> Pin:
    """The test's strength. Names and values are stored as digests, so the lock leaks none."""
    test.follow_imports()
    checks = [
        [a.strength, _digests(a.subject), _digests(a.expected), a.slack, a.reach.guarded]
        for a in test.body.assertions
        if a.strength
    ]
    skipped = extent(test.skips) if test.runs else None
    return {"checks": checks, "cases": len(test.body.cases), "skip_conditions": skipped}


def is_skipped(pinned: Pin, test: Test) -> bool:
    """Whether the test is skipped more widely than when it was pinned."""
    was = pinned["skip_conditions"]
    return was is not None and (not test.runs or extent(test.skips) > was)


def weakening(pinned: Pin, test: Test) -> str:
    """How the test is weaker than when it was pinned, or nothing."""
    now = pin(test)
    if now["cases"] < pinned["cases"]:
        return "it has fewer cases"
    weakened = {match.how for match in match_assertions(_body(pinned), _body(now))}
    if weakened & {REMOVED, REWRITTEN}:
        return "an assertion is gone or cannot fail"
    return "an assertion is looser" if weakened else ""


def _body(pinned: Pin) -> Body:
    body = Body()
    for strength, subject, expected, slack, guarded in pinned["checks"]:
        atoms = frozenset(subject.split()), frozenset(expected.split())
        body.record(
            Assertion(strength, *atoms, slack), Reach(guarded=guarded), 0, subject + expected
        )
        body.atoms = body.atoms.union(*atoms)
    return body


def _digests(atoms: Atoms) -> str:
    """The atoms as sorted digests. That of a value keeps the mark that tells it from a name."""
    digests = [*map(_digest, names(atoms)), *(literal(_digest(atom)) for atom in literals(atoms))]
    return " ".join(sorted(digests))


def _digest(atom: str) -> str:
    return sha256(ascii(atom).encode()).hexdigest()[:6]


def _normalised(title: str) -> str:
    return "".join(filter(str.isalnum, title)).casefold()


def _is_titled(test: Test, title: str) -> bool:
    return _normalised(test.title) in (title, f"test{title}")


def _spellings(scenario: str) -> set[str]:
    """How the title is written in a marker, and as the name of a test in each language."""
    words = re.findall(r"[^\W_]+", scenario.replace("'", ""))
    snake = "_".join(words).lower()
    pascal = "".join(w[0].upper() + w[1:] for w in words)
    forms = (snake, pascal, pascal[:1].lower() + pascal[1:], "".join(map(str.capitalize, words)))
    prefixed = {prefix + form for form in forms for prefix in TEST_PREFIXES}
    spellings = {scenario, scenario.lower(), scenario.capitalize(), "spec:", *prefixed}
    return {spelling for spelling in spellings if spelling and spelling.isprintable()}
