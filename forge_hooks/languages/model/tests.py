"""The tests and helpers of a file, and what may keep each from running."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from forge_hooks.languages.model.assertions import EXACT, UNREACHABLE, Assertion, Call, Reach
from forge_hooks.languages.model.atoms import NOTHING, VALUE_MARK, Atoms, identifiers, words

FEW = 2  # tests
COMMON = 0.1  # of a file's tests
# Calls that look for a program or a package, or try to start one.
PROBES = {
    "which", "find_spec", "importorskip", "LookPath", "commandExists", "commandExistsSync",
    "spawnSync", "execSync", "execFileSync", "whichSync",
}  # fmt: skip


class Skip:
    """A reason why a test may not run or may not count. With no conditions, it always applies."""

    def __init__(self, line: int, *, conditions: int = 0, expects_failure: bool = False) -> None:
        self.line = line
        self.conditions = conditions
        self.expects_failure = expects_failure
        # Its condition, as a claim and its sign.
        self.premise = ""
        self.negated = False
        self.by_default = False  # it applies unless the test is asked for by its mark
        self.tools: Atoms = NOTHING  # what its condition looks for, as in `which("git")`


def skip_if(truth: bool | None, line: int) -> Skip | None:
    """The skip for a condition that is known to be true or false, or is unknown (None)."""
    return None if truth is False else Skip(line, conditions=0 if truth else 1)


def skip_unless(truth: bool | None, line: int) -> Skip | None:
    return skip_if(None if truth is None else not truth, line)


def is_wider(now: list[Skip], was: list[Skip]) -> bool:
    """Whether `now` skips more than `was`: more conditions, none at all, or one turned around."""
    signs = {(skip.premise, skip.negated) for skip in was if skip.premise}
    is_turned = any(
        (skip.premise, not skip.negated) in signs and (skip.premise, skip.negated) not in signs
        for skip in now
    )
    return is_turned or extent(now) > extent(was)


def extent(skips: Iterable[Skip]) -> float:
    """How widely a test is skipped: the number of conditions, or infinity if it always is."""
    return sum(skip.conditions or float("inf") for skip in skips)


class Override:
    """Something in one function that bears on all the other tests, such as `.only`."""

    def __init__(self, rule: str, what: str, line: int) -> None:
        self.rule = rule
        self.what = what
        self.line = line


class Body:
    """What a function does."""

    def __init__(self) -> None:
        self.assertions: list[Assertion] = []
        self.calls: list[Call] = []
        self.skips: list[Skip] = []
        self.cases: list[Atoms] = []  # the rows of its tables that run
        self.statements: list[str] = []  # the shape of each, without names and values
        self.atoms: Atoms = NOTHING

    @classmethod
    def opaque(cls, atoms: Atoms, line: int, text: str) -> Body:
        """A body that we cannot see into, and so take to check all that it is made of."""
        body = cls()
        body.atoms = atoms
        body.record(Assertion(EXACT, atoms), Reach(), line, text)
        return body

    def record(self, assertion: Assertion, reach: Reach, line: int, text: str) -> None:
        assertion.reach = reach.within(assertion.reach.fault)
        assertion.line = line
        assertion.text = assertion.text or text
        self.assertions.append(assertion)
        if assertion.strength:
            self.statements.append("assert")

    def branch(
        self, reach: Reach, then: Callable[[Reach], Reach], otherwise: Callable[[Reach], Reach]
    ) -> Reach:
        """Read both arms of an `if`, and return the reach of whatever follows it."""
        inside = reach.within(guarded=True)
        start = len(self.assertions)
        then_leaves = bool(then(inside).fault)
        middle = len(self.assertions)
        otherwise_leaves = bool(otherwise(inside).fault)
        if start < middle < len(self.assertions):  # each arm asserts: the condition excuses nothing
            for assertion in self.assertions[start:]:
                assertion.reach = Reach(assertion.reach.fault, guarded=reach.guarded)
        if then_leaves and otherwise_leaves:
            return reach.within(UNREACHABLE)
        # An arm that checks something and then leaves is one of two outcomes, not a way out.
        return reach.within(guarded=(then_leaves and start == middle) or otherwise_leaves)


class Function:
    """A test or a helper. Its body is read on demand, since most of a file does not change."""

    def __init__(
        self,
        scope: Iterable[str],
        title: str,
        lines: tuple[int, int],
        source: str,
        read: Callable[[], Body],
        *,
        is_test: bool,
    ) -> None:
        self.title = title
        self.name = "::".join([*scope, title])
        self.line, self.end = lines
        self.source = source
        self.is_test = is_test
        self._read = read
        self.path = ""
        self.hidden = ""  # why the runner does not collect it
        self.skips: list[Skip] = []  # from its marks, and from what encloses it
        self.override: Override | None = None

    @cached_property
    def body(self) -> Body:
        try:
            body = self._read()
        except RecursionError:  # such as a text that is joined from a thousand parts
            body = Body.opaque(words(self.source), self.line, self.title)
        for assertion in body.assertions:
            assertion.path = self.path
        return body


class TestFile:
    """One version of one file. `shared` is the source of the data that its tests have in common."""

    def __init__(self, path: str, functions: list[Function], shared: Iterable[str] = ()) -> None:
        self.path = path
        self.functions = functions
        self.tests = [function for function in functions if function.is_test]
        # A digest of all that can alter a test whose own source is the same.
        self.context = hash((*shared, *(f.source for f in functions if not f.is_test)))
        self.by_title: dict[str, list[Function]] = {}
        for function in functions:
            function.path = path
            self.by_title.setdefault(function.title, []).append(function)

    def is_rare_in_code(self, atom: str) -> bool:
        """Whether few of its tests spell this name or value. What many spell is their set-up."""
        tokens = identifiers(atom) or atom.removeprefix(VALUE_MARK)
        counts = (self._code_counts[token] for token in tokens)
        return self._are_few(min(counts, default=len(self.tests)))

    def is_rare_in_titles(self, word: str) -> bool:
        return self._are_few(self._title_counts[word])

    def _are_few(self, count: int) -> bool:
        return count <= max(FEW, len(self.tests) * COMMON)

    @cached_property
    def _code_counts(self) -> Counter[str]:
        """How many tests hold each word and each sign."""
        held = (set(re.findall(r"\w+|\W", test.source)) for test in self.tests)
        return Counter(word for tokens in held for word in tokens)

    @cached_property
    def _title_counts(self) -> Counter[str]:
        return Counter(word for test in self.tests for word in words(test.title))
