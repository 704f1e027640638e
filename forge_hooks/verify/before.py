"""Trying the code from before the change, to tell its own faults from those that it found there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from posixpath import join

from forge_hooks.core.change import RANGE, Change
from forge_hooks.core.changed_file import ADDED, DELETED, ChangedFile
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import CODE, INTERNAL, TEST
from forge_hooks.core.verdict import FAIL, INCOMPLETE, NOT_CONFIGURED, PASS, WARNING
from forge_hooks.languages import PYTHON
from forge_hooks.project.dependencies import replaces_dependencies
from forge_hooks.project.evidence import recorded
from forge_hooks.project.evidence.assessment import Assessment
from forge_hooks.project.evidence.model import FAILED, PASSED, Result, Run
from forge_hooks.project.evidence.saving import save_run
from forge_hooks.project.evidence.standing import Failure
from forge_hooks.project.files import kind_of
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.python import recording
from forge_hooks.runners.reports.model import Case
from forge_hooks.verify import scratch
from forge_hooks.verify.base import BaseRun
from forge_hooks.verify.coarse import suite_inputs
from forge_hooks.verify.exit_status import broke_off
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

UNFINISHED = (INCOMPLETE, NOT_CONFIGURED)


def compare(change: Change, space: Workspace, base: BaseRun, *, deep: bool) -> None:
    """Mark the failures that the change did not cause, and note tests that could not run before."""
    if base.verdict.status == FAIL and any(map(_is_an_edit, change.files)):
        _mark_old_failures(_try_failures(change, space), base, may_pass=not deep)
    if base.verdict.status in UNFINISHED and change.strict and change.scope != RANGE:
        is_disturbed = bool(base.drift.edited)
        base.tests["unfinished_before"] = not is_disturbed and _was_unfinished(change, space, base)


def _is_an_edit(file: ChangedFile) -> bool:
    """With nothing but a stray file or our own settings to judge, a red suite is simply red."""
    kind = kind_of(file)
    return kind in (CODE, TEST) or (kind != INTERNAL and file.status != ADDED)


def _mark_old_failures(assessment: Assessment, base: BaseRun, *, may_pass: bool) -> None:
    """They become warnings if no other test fails, and some pass."""
    old = base.tests["failed_before"] = assessment.old_failures
    for finding in base.verdict.findings:
        if finding.symbol in old:
            finding.fix = "nothing, unless it is the task: it failed before this change too"
    standings = {suite.key: standing for suite, standing in assessment.standings.items()}
    failed = [suite.key for suite, outcome in base.outcomes.items() if outcome.status == FAIL]
    is_explained = all(s in standings and standings[s].failures for s in failed)
    if may_pass and old and is_explained and not assessment.new_failures:
        is_whole = all(standings[s].is_complete and standings[s].counts[PASSED] for s in failed)
        for finding in base.verdict.errors if is_whole else ():
            finding.severity = WARNING
        base.tests["status"] = base.verdict.status


def _try_failures(change: Change, space: Workspace) -> Assessment:
    """What is known once the failing tests have a result for the earlier code too."""
    assessment = Assessment(change)
    unknown = {suite: _unknown_before(assessment, suite) for suite in assessment.standings}
    # The installed packages are today's, so a failure that an upgrade caused would look old.
    if not any(unknown.values()) or any(map(replaces_dependencies, change.files)):
        return assessment
    with suppress(Incomplete, OSError), copy_before(change, space) as copy:
        for suite, failures in unknown.items():
            if failures:
                _rerun(change, copy, suite, failures)
    return Assessment(change)


def _was_unfinished(change: Change, space: Workspace, base: BaseRun) -> bool:
    """Whether each suite that could not finish cannot on the earlier code either."""
    unfinished = {suite: each for suite, each in base.outcomes.items() if each.status in UNFINISHED}
    broken = [suite for suite, outcome in unfinished.items() if broke_off(outcome)]
    if not (change.files and unfinished):
        return True
    if any(Assessment(change).before(suite).is_complete for suite in broken):
        return False
    try:
        with copy_before(change, space) as copy:
            earlier = {suite: run_suite(copy, suite) for suite in unfinished}
    except (Incomplete, OSError):
        return not broken
    is_same = all(outcome.status in UNFINISHED for outcome in earlier.values())
    return is_same and all(broke_off(earlier[suite]) for suite in broken)


def _unknown_before(assessment: Assessment, suite: Suite) -> list[Failure]:
    """The failing tests that may have been there before, and whose result there is unknown."""
    change = assessment.change
    added = {file.path for file in change.files if file.status == ADDED}
    failures = assessment.standings[suite].failures
    named = [f for f in failures if f.is_current and f.name and f.file not in added]
    return [failure for failure in named if assessment.before(suite).fate(failure.name) is None]


def _rerun(change: Change, copy: Workspace, suite: Suite, failures: Sequence[Failure]) -> None:
    """Just these tests, or else their files: pytest runs nothing if one of the names is new."""
    from forge_hooks.verify.deep.reruns import narrowed

    files = [failure.file.removeprefix(f"{suite.folder}/") for failure in failures]
    cases = [Case(f.name, FAILED, path=file) for f, file in zip(failures, files, strict=True)]
    by_name = narrowed(suite, map(driver_of(suite.runner).address, cases))
    by_file = narrowed(suite, files)
    run = _try(change, copy, suite, by_name)
    if not run and by_file != by_name:
        run = _try(change, copy, suite, by_file)
    if run:
        run.is_aside = True
        save_run(change.before, change.config, run)


def _try(change: Change, copy: Workspace, suite: Suite, only: list[str]) -> Run | None:
    """What these tests give in the copy. None if no test ran."""
    with copy.run_folder() as folder:
        is_python = suite.runner.language is PYTHON
        outcome = run_suite(copy, suite, only, trial=True, record_in=folder if is_python else "")
        sessions = recording.take(folder, copy.root)
    cases = [*outcome.cases(FAILED), *outcome.cases(PASSED)]
    if outcome.status not in (PASS, FAIL) or not cases:
        return None
    if len(sessions) == 1:
        return recorded.run_of(change.before, change.config, suite, sessions[0], left_out=())
    results = [
        Result(c.name, c.fate, join(suite.folder, c.path) if c.path else "", message=c.message)
        for c in cases
    ]
    return Run(suite.key, results, inputs=suite_inputs(change.before, change.config, suite))


@contextmanager
def copy_before(change: Change, space: Workspace) -> Iterator[Workspace]:
    files = [file for file in change.files if file.is_regular or file.status == DELETED]
    with scratch.copy_of(space) as copy:
        for file in files:
            if file.status == ADDED or file.path != file.old_path:
                copy.write(file.path, None)
        for file in files:
            if file.status != ADDED:
                copy.write(file.old_path, change.before.read(file.old_path))
        yield copy
