"""Changed code needs test evidence: a passing run of exactly this code, or a real new test."""

from __future__ import annotations

import os

from forge_hooks.core.change import STAGED, TREE, Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.paths import CODE, DATA, TEST, suffix
from forge_hooks.core.snapshot import WorkTree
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
from forge_hooks.project import evidence
from forge_hooks.project.files import kind_of, may_hold_tests

MOST_NAMED = 5


def check(change: Change) -> Verdict:
    code = [file.path for file in change.judged if _is_code(file)]
    if change.scope == TREE or not (code or any(kind_of(file) == TEST for file in change.judged)):
        return Verdict()
    record = record_for(change)
    if record and record.tests_status == FAIL:
        which = f": {_some(record.failing)}" if record.failing else ""
        message = f"tests fail on this code{which}"
        fix = f"mend the code, then run {_next_run(change, partial=_is_partial(change))}"
        return _verdict("failing-tests", ERROR, message, fix, record.fingerprint)
    if record and record.deep and record.status == FAIL:
        fix = f"run `{forge_command('verify', '--deep')}` and mend what its lenses report"
        message = "the deep run failed on this code"
        return _verdict("deep-failure", change.conduct_severity, message, fix, record.fingerprint)
    if not code or (record and record.tests_status == PASS) or _has_real_test(change):
        return Verdict()
    return _no_evidence(change, code, record)


def record_for(change: Change) -> evidence.Record | None:
    """The newest run on exactly the code that the change leads to."""
    if not evidence.has_records(change.repo.root):
        return None
    return evidence.latest(change.repo.root, evidence.fingerprint(change.after, change.config))


def _no_evidence(change: Change, code: list[str], record: evidence.Record | None) -> Verdict:
    message = f"no test evidence for the change to {_some(code)}"
    severity = WARNING
    fix = f"run {_next_run(change)}, or add a test that covers the change"
    # Nobody is locked out where the tests cannot run.
    if record and record.tests_status == INCOMPLETE:
        message += "; the last run could not finish"
    elif change.strict:
        from forge_hooks.project.suites import has_suite

        if not has_suite(change.after, change.config):
            message += "; no test suite was found"
            fix = f"add a test, or have a person run `{forge_command('config', 'test', 'COMMAND')}`"
        else:
            severity = ERROR
            if _is_partial(change):
                message += "; what is staged is not what is on disk"
                fix = f"run {_next_run(change, partial=True)}, or stage everything"
            likely = _likely_tests(change)
            if likely:
                fix += f"; the tests most likely to notice it: {_some(likely)}"
    return _verdict("no-evidence", severity, message, fix, _content_of(change, code))


def _next_run(change: Change, *, partial: bool = False) -> str:
    """The run that would speak for this change."""
    if partial:
        return f"`{forge_command('verify', '--staged')}`"
    # pre-commit has set the unstaged edits aside, so we cannot see whether there are any.
    is_hidden = change.scope == STAGED and os.environ.get("PRE_COMMIT")
    hint = " (with `--staged` if the commit leaves edits out)" if is_hidden else ""
    return f"`{forge_command('verify')}`{hint}"


def _likely_tests(change: Change) -> list[str] | None:
    from forge_hooks.atlas.predict import predicted_tests

    try:
        return predicted_tests(change, build=False)
    except (Incomplete, OSError):  # a hint that cannot be had must not cost the finding
        return None


def _is_partial(change: Change) -> bool:
    """Whether a commit leaves edits out. Then no run of the work tree can speak for it."""
    if change.scope != STAGED:
        return False
    staged = change.after
    on_disk = WorkTree(change.repo)
    return evidence.covered(staged, change.config) != evidence.covered(on_disk, change.config)


def _is_code(file: ChangedFile) -> bool:
    is_script = (
        kind_of(file) == DATA and not suffix(file.path) and (file.content or b"")[:2] == b"#!"
    )
    return kind_of(file) == CODE or is_script


def _has_real_test(change: Change) -> bool:
    if not any(map(may_hold_tests, change.judged)):
        return False
    from forge_hooks.project.tests.real import real_tests

    return bool(real_tests(change))


def _content_of(change: Change, paths: list[str]) -> str:
    """A digest of these files, so that a waiver covers this change and no later one."""
    from zlib import crc32

    return ascii([(path, crc32(change.by_path[path].content or b"")) for path in paths])


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _verdict(rule: str, severity: Severity, message: str, fix: str, anchor: str) -> Verdict:
    return Verdict([Finding("completion", rule, severity, message, fix=fix, anchor=anchor)])
