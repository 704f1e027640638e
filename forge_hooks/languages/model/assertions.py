"""What a test claims, how firmly, and whether a false claim would fail it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from forge_hooks.languages.model.atoms import NOTHING, Atoms, names

# How much an assertion pins down: "is not null", then "contains" or "is less than", then "equals".
INERT, VAGUE, PARTIAL, EXACT = range(4)
# Why an assertion is inert.
CONSTANT = "constant"
SWALLOWED = "swallowed"
UNREACHABLE = "unreachable"
VALUE = r"""-?\b\d[\d_.]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`"""  # a number or a text
ASSERTING_NAME = r"_*(assert(?!ion)|(?i:assert|check|expect(?=.)|verify)(?![a-z]))|\w*match_lines?$"


class Reach:
    """Whether a failure at some point of a test would fail the test.

    With a `fault` it never would. When it is `guarded`, it would only under some condition.
    """

    def __init__(self, fault: str = "", *, guarded: bool = False) -> None:
        self.fault = fault
        self.guarded = guarded

    def within(self, fault: str = "", *, guarded: bool = False) -> Reach:
        return Reach(self.fault or fault, guarded=self.guarded or guarded)


class Assertion:
    """One claim of a test. `slack` is its tolerance, comparable only with its earlier one."""

    def __init__(
        self, strength: int, subject: Atoms, expected: Atoms = NOTHING, slack: float = 0
    ) -> None:
        self.claimed = strength  # whatever its reach
        self.subject = subject
        self.expected = expected
        self.slack = slack
        self.reach = Reach(CONSTANT if strength == INERT else "")
        self.path = ""
        self.line = 0
        self.end = 0  # its last line
        self.text = ""
        self.sought = ""  # the text that it looks for within a longer one
        self.variable = ""  # the name of its subject, if that is a plain variable
        self.helpers: tuple[str, ...] = ()  # those that lead to it, when it is not the test's own

    @classmethod
    def between(cls, strength: int, left: Atoms, right: Atoms, slack: float = 0) -> Assertion:
        """A comparison whose expected value may stand on either side."""
        if len(names(right)) > len(names(left)):
            left, right = right, left
        return cls(strength, left, right, slack)

    def seeking(self, text: str | None) -> Assertion:
        """Note the text that it looks for, if there is one. An empty text is found anywhere."""
        self.sought = text or ""
        if text == "":
            self.reach = self.reach.within(CONSTANT)
        return self

    @property
    def lines(self) -> range:
        return range(self.line, max(self.line, self.end) + 1)

    @property
    def strength(self) -> int:
        return INERT if self.reach.fault else self.claimed

    @property
    def atoms(self) -> Atoms:
        return self.subject | self.expected

    def meaning(self) -> object:
        """A key shared by two assertions that check the same, however each is written."""
        return self.subject, self.expected, self.strength, self.slack, self.reach.guarded

    def wording(self) -> object:
        """A key that is the same for two that are written alike, whatever their variables hold."""
        return self.text, self.strength, self.slack, self.reach.guarded

    def through(self, call: Call) -> Assertion:
        """This assertion of a helper, as its caller makes it."""
        made = Assertion(self.claimed, self.subject | call.arguments, self.expected, self.slack)
        made.reach = self.reach.within(call.reach.fault, guarded=call.reach.guarded)
        made.path = self.path
        made.line = self.line
        made.text = self.text
        made.sought = self.sought
        made.helpers = (call.name, *self.helpers)
        return made


class Call:
    """A use of what may be a helper or a fixture. It has a `text` if its result goes unused."""

    def __init__(
        self, name: str, arguments: Atoms, reach: Reach, line: int, text: str = ""
    ) -> None:
        self.name = name
        self.arguments = arguments
        self.reach = reach
        self.line = line
        self.text = text
        self.on_object = False  # a method of some object, which its name alone does not identify

    @property
    def sounds_asserting(self) -> bool:
        """Whether its name says that it checks: `assert_valid` and `checkSum`, not `checksum`."""
        return bool(re.match(ASSERTING_NAME, self.name))


def without(
    these: Sequence[Assertion],
    those: Sequence[Assertion],
    key: Callable[[Assertion], object] = Assertion.meaning,
) -> list[Assertion]:
    """What is left of `these` when each of `those` has taken away one of its like."""
    unmatched = Counter(map(key, those))
    rest = []
    for assertion in these:
        unmatched[key(assertion)] -= 1
        if unmatched[key(assertion)] < 0:
            rest.append(assertion)
    return rest
