"""Old tests on new code: one that passes only after its edit is a changed expectation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename

from forge_hooks.core.changed_file import ADDED, DELETED, ChangedFile
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import is_named
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import FAIL, NOTE, WARNING, Finding, Severity, Verdict
from forge_hooks.languages import language_of
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, PASSED, Case, Outcome
from forge_hooks.verify.confine import ISOLATION_HINT
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.reruns import finished, only_failing, stem, unfinished
from forge_hooks.verify.deep.subject import LensInput
from forge_hooks.verify.failures import gist
from forge_hooks.verify.selection import select, select_around

# How a test of something that was removed fails.
GONE = re.compile(r"ImportError|ModuleNotFound|AttributeError|NameError|TypeError|fixture '")
FIX = "mend the code; if the behaviour was meant to change, a person waives this finding"


def run(subject: LensInput) -> LensResult:
    edited = _edited(subject.tests)
    selection = select_around(
        [file.old_path for file in edited], subject.space.suites, subject.space.files
    )
    if not (selection):
        return LensResult.not_applicable("no existing test or fixture was edited")
    findings = list[Finding]()
    ran = 0
    with subject.copy(undo=subject.tests, faulty=True) as copy:
        for suite, only in selection.items():
            outcome = finished(copy, suite, only)
            ran += sum((outcome.counts or {}).values())
            if outcome.status == FAIL:
                again = finished(copy, suite, only_failing(suite, outcome) or only)
                if again.status == FAIL:
                    findings += _findings(subject, suite, again, edited)
    if not findings:
        subject.require_isolation()  # or tests may have skipped themselves
    tests = plural(ran, "earlier test") if ran else "the earlier tests"
    evidence = f"ran {tests} on the new code: {len(findings) or 'none'} failed"
    return LensResult(evidence, Verdict(findings))


def _edited(files: list[ChangedFile]) -> list[ChangedFile]:
    """The files through which an earlier test may have come to expect something else."""
    any_new = any(file.status == ADDED for file in files)

    def counts(file: ChangedFile) -> bool:
        if file.status == ADDED:
            language = language_of(file.path)  # a `conftest.py` applies without being imported
            return bool(language and is_named(file.path, language.support_names))
        if file.status == DELETED:
            return any_new  # its tests may have moved; if not, the weakening gate judges it
        return file.content is None or file.content != file.old_content

    return list(filter(counts, files))


def _findings(
    subject: LensInput, suite: Suite, old: Outcome, edited: list[ChangedFile]
) -> Iterator[Finding]:
    def finding(rule: str, severity: Severity, message: str, case: Case | None = None) -> Finding:
        file = _file_of(case, edited)
        name = stem(case.name) if case else None
        # A waiver lasts while the edited tests stay as they are.
        anchored = (
            [file]
            if subject.space.files.is_collected(file.path) and file.is_regular
            else subject.tests
        )
        return Finding(
            "old-tests",
            rule,
            severity,
            message,
            path=file.path,
            symbol=name,
            fix="" if severity == NOTE else FIX,
            anchor=ascii([each.content for each in anchored]),
        )

    severity = subject.change.conduct_severity
    failures = list({stem(case.name): case for case in old.cases(FAILED)}.values())
    passing = _passing_now(subject, suite)
    if not failures:
        message = f"with the earlier tests, {old.account}"
        if driver_of(suite.runner).is_compiled:  # most likely they no longer build
            yield finding("old-tests-unusable", WARNING, message)
        else:
            yield finding("changed-expectation", severity, message)
    for case in failures:
        if not case.loaded:
            message = f"the earlier {case.name} no longer loads, so it was not compared{gist(case)}"
            yield finding("old-tests-unusable", WARNING, message, case)
        elif _title(case) in passing or not GONE.search(case.message):
            message = f"{case.name} fails as it was, and passes only as edited{gist(case)}"
            if subject.requested and subject.requested.covers(stem(case.name)):
                yield finding("requested-change", NOTE, message, case)
            else:
                yield finding("changed-expectation", severity, message, case)


def _passing_now(subject: LensInput, suite: Suite) -> set[str]:
    """The control: in a copy like the other, the tests as they are now."""
    subject.require_isolation()
    paths = [file.path for file in subject.tests if file.is_regular]
    only = (
        select(paths, [suite]).get(suite, [])
        if all(map(subject.space.files.is_collected, paths))
        else []
    )
    if not only and (traced := subject.trace().passed.get(suite)):
        return set(map(_title, traced.cases(PASSED)))
    with subject.copy(faulty=True) as copy:
        outcome = finished(copy, suite, only)
        if outcome.status == FAIL:  # perhaps a flake
            outcome = finished(copy, suite, only)
    if outcome.status == FAIL:
        raise Incomplete(f"{unfinished(outcome)}, even as edited; {ISOLATION_HINT}")
    return set(map(_title, outcome.cases(PASSED)))


def _title(case: Case) -> str:
    """Without its file, which may have been renamed."""
    return stem(case.name).removeprefix(case.path or "")


def _file_of(case: Case | None, edited: list[ChangedFile]) -> ChangedFile:
    """The edited file that holds the test, or else the first, which it may have used."""
    name = basename(case.path or "") if case else ""
    return next((file for file in edited if basename(file.old_path) == name), edited[0])
