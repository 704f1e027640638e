"""What a runner's ending means: a pass, a fault of the code, or a run that proves nothing."""

from __future__ import annotations

import re

from forge_hooks.core.text import plural
from forge_hooks.core.verdict import FAIL, INCOMPLETE, NOT_CONFIGURED, PASS
from forge_hooks.runners.driver import Request, driver_of
from forge_hooks.runners.reports.model import FAILED, PASSED, Outcome
from forge_hooks.verify.missing import lacking, unable_to_start

Meaning = tuple[str, str]  # a status, and its cause

ALL_SKIPPED = "every test was skipped"
NO_TESTS_STATUS = 5  # of pytest and unittest
NOT_STARTED = (126, 127)  # a shell's statuses for a program that it cannot run or find
KILLED = range(129, 160)  # a shell's statuses for a program that a signal ended
LAST_WORDS = 15  # lines; earlier ones may be a test's own output
NO_TESTS = r"No tests found|No test files found"
NO_GRADLE_TESTS = "the test task did not discover any tests"
CUT_SHORT = r"!!! (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)|INTERNALERROR>|\(signal: \d+, SIG"
BROKEN_CODE = r"while loading conftest|Traceback \(most recent call last\)"
CRASHED = "it crashed"
STOPPED = "it stopped before the end of the tests"


def broke_off(outcome: Outcome) -> bool:
    """Whether the tests began, and then hung or crashed."""
    return outcome.timed_out or outcome.cause.startswith((CRASHED, STOPPED))


def classify_exit(exit_status: int, outcome: Outcome, request: Request) -> Meaning:
    """The status of a run, and its cause. A failure in the report outranks the exit status."""
    counts = outcome.counts or {}
    last_words = "\n".join(outcome.output.splitlines()[-LAST_WORDS:])
    if counts.get(FAILED):
        return _failed_tests(counts[FAILED], outcome, request)
    if exit_status < 0 or exit_status in KILLED:
        return INCOMPLETE, f"{CRASHED} (signal {abs(exit_status) % 128})"
    if re.search(CUT_SHORT, last_words):
        return INCOMPLETE, STOPPED
    is_content = exit_status == 0 or (bool(counts) and exit_status == NO_TESTS_STATUS)
    says_none = re.search(NO_TESTS, last_words) or NO_GRADLE_TESTS in outcome.output
    if not any(counts.values()) and (says_none or (counts and is_content)):
        return NOT_CONFIGURED, "it found no tests"
    if not is_content:
        return _failed_runner(exit_status, outcome, request)
    if not counts and driver_of(request.suite.runner).always_reports:
        return INCOMPLETE, "it ended without a report"
    if counts and not counts[PASSED]:
        return INCOMPLETE, ALL_SKIPPED
    return PASS, ""


def is_idle(outcome: Outcome) -> bool:
    """Whether a run ended well, and yet no test passed."""
    return outcome.status == NOT_CONFIGURED or outcome.cause == ALL_SKIPPED


def _failed_tests(count: int, outcome: Outcome, request: Request) -> Meaning:
    """FAIL, unless every failure comes of something that is not installed."""
    lack = ""
    for case in outcome.cases(FAILED):
        # Node prints why a file did not load ahead of its report.
        lack = lacking(f"{case.message}\n{case.trace or outcome.output}", request)
        if not lack:
            break
    return (INCOMPLETE, lack) if lack else (FAIL, f"{plural(count, 'test')} failed")


def _failed_runner(exit_status: int, outcome: Outcome, request: Request) -> Meaning:
    """The status when no test failed, and yet the runner did."""
    lack = unable_to_start(outcome.output, request)
    if lack:
        return INCOMPLETE, lack
    is_silent = driver_of(request.suite.runner).always_reports and not outcome.report
    if exit_status in NOT_STARTED or (is_silent and not re.search(BROKEN_CODE, outcome.output)):
        return INCOMPLETE, f"it could not run the tests (exit status {exit_status})"
    return FAIL, f"it ended with exit status {exit_status}"
