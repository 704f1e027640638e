"""New tests on old code: one that also passes without the change does not test the change."""

from __future__ import annotations

import os
import re
from contextlib import closing

from forge_hooks.core.paths import CODE
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import PASS, WARNING, Finding, Verdict
from forge_hooks.languages import language_of
from forge_hooks.languages.model.tests import Function
from forge_hooks.project.files import kind_of
from forge_hooks.runners import collection_for
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, PASSED, Case, Outcome
from forge_hooks.verify import scratch
from forge_hooks.verify.deep.consensus import LensResult
from forge_hooks.verify.deep.reruns import address, finished, narrowed, stem
from forge_hooks.verify.deep.subject import LensInput
from forge_hooks.verify.selection import select, select_around
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

NewTests = dict[str, Function]  # by title


def run(subject: LensInput) -> LensResult:
    changes_code = any(kind_of(file) == CODE for file in subject.files)
    if not changes_code or not (new := _new_tests(subject)):
        return LensResult.not_applicable("the change does not hold both code and new tests")
    selection = select_around(
        sorted({test.path for test in new.values()}), subject.space.suites, subject.space.files
    )
    idle = set[str]()
    code = set(subject.files).difference(subject.tests)
    with subject.copy(undo=code, faulty=True) as copy:
        for suite, only in selection.items():
            idle |= _passing_twice(copy, suite, only, new)
    subject.require_isolation()  # or they may have failed for that, and not for the old code
    share = f"{len(new) - len(idle)} of {plural(len(new), 'new test')}"
    findings = [_finding(new[title]) for title in sorted(idle)]
    return LensResult(f"{share} did not pass on the old code", Verdict(findings))


def _finding(test: Function) -> Finding:
    return Finding(
        "new-tests",
        "passes-without-change",
        WARNING,
        f"{test.title} also passes without the change",
        path=test.path,
        line=test.line,
        symbol=test.title,
        fix="if it is meant to test the change, make it check what is new",
    )


def _new_tests(subject: LensInput) -> NewTests:
    """Those whose title no changed file had before, so that a test that moved is not new."""
    tree = scratch.reopened(subject.space.snapshot)
    files = subject.tests
    with closing(tree.repo):
        old = {test.title for f in files for test in _tests(f.old_path, f.old_content, tree)}
        now = [test for file in files for test in _tests(file.path, file.content, tree)]
    return {test.title: test for test in now if test.title and test.title not in old}


def _tests(path: str, content: bytes | None, tree: Snapshot) -> list[Function]:
    language = language_of(path)
    if not (content and language and language.tests):
        return []
    module = language.tests.read(path, content, collection_for(tree, path))
    return [function for function in module.functions if function.is_test] if module else []


def _passing_twice(copy: Workspace, suite: Suite, only: list[str], new: NewTests) -> set[str]:
    first = run_suite(copy, suite, only, trial=True)  # on old code, even a crash is a failure
    copy.watch.check()
    passing = _passing(first, new, suite)
    if not passing:
        return set()
    cases = [case for case in first.cases(PASSED) if _name(case, new) in passing]
    again = narrowed(suite, [address(suite, case) for case in cases]) or only
    return passing & _passing(finished(copy, suite, again), new, suite)


def _passing(outcome: Outcome, new: NewTests, suite: Suite) -> set[str]:
    """The new tests that passed in this run."""
    failing = {_name(case, new) for case in outcome.cases(FAILED)}
    named = outcome.cases(PASSED)
    if named:
        return {_name(case, new) for case in named} - failing - {""}
    # A runner that names only its failures, or nothing.
    all_ran = outcome.status == PASS or (failing and all(c.loaded for c in outcome.cases(FAILED)))
    own = {name for name, test in new.items() if select([test.path], [suite])}
    return own - failing if all_ran else set()


def _name(case: Case, new: NewTests) -> str:
    """The new test that this result belongs to, if any."""
    title = stem(case.name)
    for name, test in new.items():
        in_file = not case.path or os.path.basename(case.path) == os.path.basename(test.path)
        if in_file and re.search(rf"(^|[:. ]){re.escape(name)}($|[/(\[])", title):
            return name
    return ""
