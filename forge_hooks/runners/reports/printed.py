"""Runners whose only report is what they print: unittest, Cargo, TAP and `node --test`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Case, Report

LONGEST_TRACE = 8000
# The line that opens the account of one failure.
FAILURE = re.compile(
    r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?P<method>\S+) \((?P<unittest>[\w.]+)\)"
    r"|---- (?P<cargo>.+) stdout ----$"
    r"|\s*not ok \d+ (?:- )?(?!.*# (?i:todo|skip))(?P<tap>.*)"
    r"|\s*✖ (?P<node>.+) \([\d.]+m?s\)$"
)
END_OF_FAILURE = re.compile(r"={70}|Ran \d+ test|failures:$|\s*(ok \d|\.\.\.$|[✔▶#])")
UNITTEST_TOTAL = re.compile(r"Ran (\d{1,9}) tests? in [\d.]+s$")
UNITTEST_VERDICT = re.compile(r"(OK|FAILED|NO TESTS RAN)( \(.*\))?$")
UNITTEST_PROGRESS = re.compile(r"[.sxuEF]+$")
PYTEST_TOTALS = re.compile(r"=* ?(\d{1,9} [a-z ]+(?:, \d{1,9} [a-z ]+)*) in [\d.]+s\b[ ():\d=]*$")
PYTEST_FATES = {
    "passed": PASSED, "xpassed": PASSED, "failed": FAILED, "error": FAILED, "errors": FAILED,
    "skipped": SKIPPED, "xfailed": SKIPPED,
}  # fmt: skip
PYTEST_FAILURE = re.compile(r"(?:FAILED|ERROR) (([^\s:]+\.py)(?:::.+?)?)(?: - (.*))?$")
CARGO_TOTALS = re.compile(
    r"test result: \w+\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored"
)
TAP_TOTAL = re.compile(r"[#\u2139] (pass|fail|cancelled|skip|skipped|todo) +(\d{1,9})$")
TAP_FATES = {"pass": PASSED, "fail": FAILED, "cancelled": FAILED}
# How Node reports a file whose whole process failed, and a group that failed with its member.
FILE_FAILED = r"(?m)^[ \t]*(exitCode: \d|'test failed'$)"
GROUP_FAILED = "subtestsFailed"
# Where a trace says what went wrong, from the surest sign to the least.
CAUSES = (r"(?m)^[ \t]*([\w.]*(?:Error|Exception)\b.*)", r"error: (?:\|-\s+)?(.+)", r":\n(.+)")


def read(lines: Iterable[str]) -> Report | None:
    """None unless the output holds a runner's closing totals."""
    totals = _Totals()
    failures = _Failures()
    for line in lines:
        totals.note(line)
        failures.note(line)
    if not totals.counts:
        return None
    # The totals decide, since a passing test may print what looks like a failure.
    cases = failures.cases()[: totals.counts[FAILED]]
    return Report(cases, totals.counts - Counter({FAILED: len(cases)}))


def pytest_runs(lines: Iterable[str]) -> list[Report]:
    """What each call of pytest said in its closing lines."""
    runs = []
    failures: list[Case] = []
    for line in lines:
        failure = PYTEST_FAILURE.match(line)
        if failure:
            failures.append(Case(failure[1], FAILED, failure[3] or "", line, failure[2]))
        totals = PYTEST_TOTALS.match(line)
        if totals:
            counts = Counter[str]()
            for count, word in (part.split(" ", 1) for part in totals[1].split(", ")):
                counts[PYTEST_FATES.get(word, "")] += int(count)
            named = failures[: counts[FAILED]]
            runs.append(Report(named, counts - Counter({FAILED: len(named)})))
            failures = []
    return runs


class _Totals:
    """The sum of every closing line, since one command may run several suites."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self._ran: int | None = None  # unittest says this a line or two before its verdict
        self._seen_passing = 0  # in unittest's account of its progress

    def note(self, line: str) -> None:
        found = UNITTEST_TOTAL.match(line)
        if found:
            self._ran = int(found[1])
        elif self._ran is not None and UNITTEST_VERDICT.match(line):
            self.counts.update(_unittest_totals(self._ran, self._seen_passing, line))
            self._ran = None
            self._seen_passing = 0
        elif UNITTEST_PROGRESS.match(line):
            self._seen_passing = line.count(".")  # the last such line; a test may print "..."
        elif line.endswith(" ... ok") and not line.startswith("test "):  # Cargo's start so
            self._seen_passing += 1
        elif found := CARGO_TOTALS.match(line):
            passed, failed, skipped = map(int, found.groups())
            self.counts.update({PASSED: passed, FAILED: failed, SKIPPED: skipped})
        elif found := TAP_TOTAL.match(line):
            self.counts[TAP_FATES.get(found[1], SKIPPED)] += int(found[2])


class _Failures:
    """Each test that is said to have failed, with the lines that follow its name."""

    def __init__(self) -> None:
        self._by_name: dict[str, Case] = {}
        self._current: Case | None = None

    def note(self, line: str) -> None:
        opening = FAILURE.match(line)
        if opening:
            self._current = _failure(opening)
            self._by_name[self._current.name] = self._current
        elif END_OF_FAILURE.match(line):
            self._current = None
        elif self._current and line.strip("- "):
            self._current.trace = f"{self._current.trace}{line}\n"[-LONGEST_TRACE:]

    def cases(self) -> list[Case]:
        cases = [case for case in self._by_name.values() if GROUP_FAILED not in case.trace]
        for case in cases:
            case.message = _cause(case.trace)
            if re.search(FILE_FAILED, case.trace):
                case.loaded = False
                case.trace = ""
        return cases


def _failure(opening: re.Match[str]) -> Case:
    owner = opening["unittest"]
    if not owner:
        return Case(opening["cargo"] or opening["tap"] or opening["node"] or "", FAILED)
    method = opening["method"]
    if "_FailedTest" in owner:
        return Case(method, FAILED, loaded=False)
    return Case(f"{owner.removesuffix(f'.{method}')}.{method}", FAILED)


def _unittest_totals(ran: int, seen_passing: int, verdict: str) -> dict[str, int]:
    pairs = re.findall(r"(?:\(|, )([a-z ]+)=(\d{1,9})", verdict)
    tally = Counter({key: int(count) for key, count in pairs})
    failed = tally["failures"] + tally["errors"] + tally["unexpected successes"]
    skipped = tally["skipped"] + tally["expected failures"]
    # A class that skips itself, and each subtest, is in the verdict's counts but not in `ran`.
    passed = max(ran - failed - skipped, min(seen_passing, ran))
    return {PASSED: passed, FAILED: failed, SKIPPED: skipped}


def _cause(trace: str) -> str:
    """Python names the cause last, and the others first."""
    for pattern in CAUSES:
        found = re.findall(pattern, trace)
        if found:
            return str(found[-1] if "Traceback" in trace else found[0])
    return trace
