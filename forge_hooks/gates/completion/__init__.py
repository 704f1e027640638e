"""A change needs test evidence: each test passes on this code, or fails as it did before.

For a person and for a range a real new test will do too, and so it will where tests cannot run.
"""

from __future__ import annotations

import os

from forge_hooks.core.change import RANGE, STAGED, TREE, Change
from forge_hooks.core.changed_file import DELETED, ChangedFile
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.paths import TEST, is_inside
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import some
from forge_hooks.core.verdict import (
    ERROR,
    FAIL,
    INCOMPLETE,
    PASS,
    WARNING,
    Finding,
    Severity,
    Verdict,
)
from forge_hooks.gates.completion import needs
from forge_hooks.project import evidence
from forge_hooks.project.files import files_of, kind_of, may_hold_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.project.evidence.assessment import Assessment
    from forge_hooks.runners.layout import Suite

NO_SUITE = "no test suite was found"


def check(change: Change) -> Verdict:
    reachable = [] if change.scope == TREE else needs.in_reach(change)
    if not reachable:
        return Verdict()
    from forge_hooks.project.evidence.assessment import assess

    assessment = assess(change)
    altered = list(needs.needing_evidence(change, reachable))
    # A suite that names no failing test has failed on the base too, if only comments have changed.
    if not altered and assessment.has_results and not assessment.names_a_failure:
        return Verdict(_remarks(assessment))
    needing = [file for file in altered if _counts(change, file)]
    if not (needing or any(map(needs.is_source, reachable))):
        return Verdict()
    fault = _failure(assessment) or (needing and _no_evidence(assessment, needing))
    return Verdict([fault, *_remarks(assessment)] if fault else _remarks(assessment))


def _must_see_a_pass(change: Change) -> bool:
    """Whether a test counts only once it has run."""
    return change.by_agent and change.scope != RANGE


def _counts(change: Change, file: ChangedFile) -> bool:
    """A change to tests alone has nothing to show, unless they have to be seen to pass."""
    if kind_of(file) != TEST:
        return True
    is_removal = file.status == DELETED and files_of(change).is_collected(file.path)
    return _must_see_a_pass(change) and not is_removal


def _failure(assessment: Assessment) -> Finding | None:
    change = assessment.change
    if assessment.new_failures:
        message = f"tests fail on this code: {some(assessment.new_failures)}"
        fix = f"mend the code, then run {_next_run(change, partial=_is_partial(change))}"
        if assessment.has_results and not assessment.last_verify:
            fix += ", which also finds out whether they failed before this change"
        return _finding("failing-tests", ERROR, message, fix, assessment.anchor)
    run = assessment.last_verify
    if run and run.deep and run.status == FAIL and run.tests_status == PASS:
        fix = f"run `{forge_command('verify', '--deep')}` and mend what its lenses report"
        message = "the deep run failed on this code"
        return _finding("deep-failure", change.conduct_severity, message, fix, run.fingerprint)
    return None


def _remarks(assessment: Assessment) -> list[Finding]:
    """What holds nobody, and is worth knowing."""
    remarks = []
    for rule, names, what in (
        ("old-failure", assessment.old_failures, "fail as they did before this change"),
        ("flaky-test", assessment.flaky, "have both failed and passed on this code"),
    ):
        if names:
            remarks.append(_finding(rule, WARNING, f"these tests {what}: {some(names)}", "", ""))
    return remarks


def _no_evidence(assessment: Assessment, needing: list[ChangedFile]) -> Finding | None:
    change = assessment.change
    run = assessment.last_verify
    left = _left_to_run(assessment, needing)
    is_complete = bool(assessment.standings) and not left
    if assessment.has_a_pass if is_complete else assessment.is_verified:
        return None
    obstacle = "no test passed" if is_complete else _obstacle(assessment)
    only_tests = all(kind_of(file) == TEST for file in needing)
    accepts_a_test = obstacle or not (_must_see_a_pass(change) or assessment.unmended)
    if accepts_a_test and (only_tests or _has_real_test(change)):
        return None
    paths = [file.path for file in needing]
    message = f"no test evidence for the change to {some(paths)}"
    fix = f"run {_next_run(change)}"
    if obstacle:  # nobody is locked out where the tests cannot run
        message += f"; {obstacle}"
        if obstacle == NO_SUITE:
            fix = f"add a test, or have a person run `{forge_command('config', 'test', 'COMMAND')}`"
        return _finding("no-evidence", WARNING, message, fix, _content_of(needing))
    if assessment.unmended:
        message += f"; last seen failing: {some(assessment.unmended)}"
    if run and run.tests_status == INCOMPLETE:
        message += f"; the last run could not finish: {some(run.causes, 1)}"
    if change.strict and _is_partial(change):
        message += "; what is staged is not what is on disk"
        fix = f"run {_next_run(change, partial=True)}, or stage everything"
    elif accepts_a_test:
        fix += ", or add a test that covers the change"
    if left:
        fix += f"; left to run: {some(left)}"
    elif change.strict:
        fix += _likely_tests(change)
    return _finding("no-evidence", change.conduct_severity, message, fix, _content_of(needing))


def _obstacle(assessment: Assessment) -> str:
    """Why the tests cannot run, where the change is not the cause. Else nothing."""
    change = assessment.change
    run = assessment.last_verify
    if run and run.tests_status != PASS and run.tests_status != FAIL:
        is_old = run.details.get("tests", {}).get("unfinished_before")
        if is_old or (change.scope == RANGE and run.tests_status == INCOMPLETE):
            return "the last run could not finish"
    if assessment.standings or not change.strict:
        return ""
    from forge_hooks.project.suites import has_suite

    return "" if has_suite(change.after, change.config) else NO_SUITE


def _left_to_run(assessment: Assessment, needing: list[ChangedFile]) -> list[str]:
    """What has no standing result, in the suites that can notice these files."""
    paths = [file.path for file in needing]
    suites = [s for s in assessment.standings if any(map(s.runner.tests_file, paths))]
    if suites and all(map(files_of(assessment.change).is_collected, paths)):
        # Nothing but test files has changed, so only those have to be run.
        standings = [assessment.standings[suite] for suite in suites]
        settled = {file for standing in standings for file in standing.settled_files}
        if settled.issuperset(paths):
            return []
    unfinished = filter(assessment.left_in, suites or assessment.standings)
    reached = (suite for suite in unfinished if _can_load(assessment.change, suite, paths))
    return [name for suite in reached for name in assessment.left_in(suite)]


def _can_load(change: Change, suite: Suite, paths: list[str]) -> bool:
    """False only in a monorepo, where each file lies in a project that the suite never names."""
    if any(is_inside(path, suite.folder) for path in paths):
        return True
    from forge_hooks.runners.layout import Layout
    from forge_hooks.runners.reach import unreachable

    layout = Layout(change.after, change.after.entries, files_of(change).is_aside)
    apart = unreachable(layout, suite)
    return not all(any(is_inside(path, folder) for folder in apart) for path in paths)


def _next_run(change: Change, *, partial: bool = False) -> str:
    """The run that would speak for this change."""
    if partial:
        return f"`{forge_command('verify', '--staged')}`"
    # pre-commit has set the unstaged edits aside, so we cannot see whether there are any.
    is_hidden = change.scope == STAGED and os.environ.get("PRE_COMMIT")
    hint = " (with `--staged` if the commit leaves edits out)" if is_hidden else ""
    return f"`{forge_command('verify')}`{hint}"


def _likely_tests(change: Change) -> str:
    """A hint to end the repair with, if the code graph has one."""
    from forge_hooks.atlas.predict import predicted_tests

    try:
        likely = predicted_tests(change, build=False)
    except (Incomplete, OSError):  # a hint that cannot be had must not cost the finding
        return ""
    return f"; the tests most likely to notice it: {some(likely)}" if likely else ""


def _is_partial(change: Change) -> bool:
    """Whether a commit leaves edits out. Then a run of the work tree may not speak for it."""
    if change.scope != STAGED:
        return False
    staged = change.after
    on_disk = WorkTree(change.repo)
    return evidence.covered(staged, change.config) != evidence.covered(on_disk, change.config)


def _has_real_test(change: Change) -> bool:
    if not any(map(may_hold_tests, change.judged)):
        return False
    from forge_hooks.project.tests.real import real_tests

    return bool(real_tests(change))


def _content_of(files: list[ChangedFile]) -> str:
    """A digest of these files, so that a waiver covers this change and no later one."""
    from binascii import crc32

    return ascii([(file.path, crc32(file.content or b"")) for file in files])


def _finding(rule: str, severity: Severity, message: str, fix: str, anchor: str) -> Finding:
    return Finding("completion", rule, severity, message, fix=fix, anchor=anchor)
