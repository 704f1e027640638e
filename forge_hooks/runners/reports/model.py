"""What running tests gives: each test's fate, and the status of the run."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

PASSED = "passed"
FAILED = "failed"
SKIPPED = "skipped"


@dataclass
class Case:
    """One test, or one file of tests that could not be loaded."""

    name: str  # as its runner spells it
    fate: str
    message: str = ""
    trace: str = ""
    path: str | None = None
    line: int | None = None
    loaded: bool = True


def numbered(cases: list[Case]) -> list[Case]:
    """The same cases, with `(2)` and so on after a name that is repeated. Results go by name."""
    seen = Counter[str]()
    for case in cases:
        seen[case.name] += 1
        if seen[case.name] > 1:
            case.name += f" ({seen[case.name]})"
    return cases


@dataclass
class Uses:
    """What some code was seen to touch, by full path."""

    loaded: set[str] = field(default_factory=set)  # by the runner, to run it
    sought: set[str] = field(default_factory=set)  # by the runner, which may have found nothing
    read: set[str] = field(default_factory=set)
    probed: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    is_partial: bool = False  # it may have touched more, as through another program


@dataclass
class Recording:
    """What a run depended on, for a runner whose unit is the file."""

    files: dict[str, Uses] = field(default_factory=dict)
    shared: Uses = field(default_factory=Uses)
    installed: set[str] = field(default_factory=set)  # the files of packages that were read
    programs: set[str] = field(default_factory=set)  # interpreters
    written: set[str] = field(default_factory=set)


@dataclass
class Report:
    """A runner's own account. Some name only their failures, and count the rest."""

    cases: list[Case] = field(default_factory=list)
    unnamed: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, float] = field(default_factory=dict)  # for each test file, if it tells
    recording: Recording | None = None

    @property
    def counts(self) -> dict[str, int]:
        total = Counter(case.fate for case in self.cases) + self.unnamed
        return {fate: total[fate] for fate in (PASSED, FAILED, SKIPPED)}


@dataclass
class Outcome:
    """One run of one suite."""

    command: str
    status: str
    cause: str = ""
    report: Report | None = None
    output: str = ""  # the end of it
    seconds: float = 0.0
    timed_out: bool = False
    stood: dict[str, int] = field(default_factory=dict)  # the fates of tests that needed no run

    @property
    def counts(self) -> dict[str, int] | None:
        """With the tests that stood. None when the runner gave no report."""
        if not self.report:
            return None
        return {fate: n + self.stood.get(fate, 0) for fate, n in self.report.counts.items()}

    @property
    def account(self) -> str:
        """One line on why it did not pass."""
        return f"`{self.command}`: {self.cause}"

    def cases(self, fate: str) -> list[Case]:
        return [case for case in self.report.cases if case.fate == fate] if self.report else []
