"""The project's compiler as one more test. Only the errors that the change brings count."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from posixpath import join, normpath

from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED
from forge_hooks.core.paths import is_inside
from forge_hooks.core.secrets import mask
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import clip, decode, plural
from forge_hooks.core.verdict import ERROR, FAIL, INCOMPLETE, PASS, Finding, Verdict
from forge_hooks.project import evidence
from forge_hooks.project.dependencies import replaces_dependencies
from forge_hooks.project.evidence.model import FAILED, PASSED, WHOLE, Result, Run
from forge_hooks.project.evidence.saving import save_run
from forge_hooks.project.evidence.standing import standing
from forge_hooks.project.suites import find_type_checks, type_checks_lacking_a_compiler
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import Case, Outcome
from forge_hooks.verify import scratch
from forge_hooks.verify.failures import MOST_FINDINGS
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

TYPED = (".ts", ".tsx", ".mts", ".cts", ".vue")
KEPT = 8  # versions of the code whose errors are remembered


@dataclass
class Check:
    suite: Suite
    began: int
    outcome: Outcome


def compile_all(space: Workspace, scope: str, *, reuse: bool) -> list[Check]:
    """Run each compiler that has no standing pass. This may go on beside the tests."""
    suites = find_type_checks(space.snapshot, space.config)
    if reuse:
        suites = [s for s in suites if not standing(space.snapshot, space.config, s).is_verified]
    if not suites:
        return []
    with scratch.place_for(space, scope) as place:
        return [Check(suite, time.time_ns(), run_suite(place, suite)) for suite in suites]


def judge(change: Change, space: Workspace, checks: list[Check]) -> Verdict:
    """Keeps each result as evidence too."""
    verdict = Verdict(incomplete=list(_unchecked(change)))
    rows: list[dict[str, object]] = []
    for check in checks:
        outcome = check.outcome
        errors = outcome.cases(FAILED)
        if outcome.status != PASS and not errors:
            verdict.incomplete.append(outcome.account)
            continue
        new = _new_errors(change, space, check.suite, errors)
        if new and outcome.status == INCOMPLETE:  # a package is not installed
            verdict.incomplete.append(outcome.account)
            continue
        # `tsc --build` repeats the errors of the projects that it refers to.
        told = {(each.path, each.line, each.message) for each in verdict.findings}
        found = _findings(check, new)
        verdict.findings += [f for f in found if (f.path, f.line, f.message) not in told]
        row = {"command": outcome.command, "new": len(new), "old": len(errors) - len(new)}
        rows.append(row | {"seconds": round(outcome.seconds, 2)})
        verdict.details["types"] = rows
        with suppress(OSError):  # the tests' own record says so
            _keep(change, space, check, new)
    return verdict


def _unchecked(change: Change) -> Iterator[str]:
    typed = [file.path for file in change.select(*TYPED)]
    for suite in type_checks_lacking_a_compiler(change.after, change.config) if typed else ():
        if any(is_inside(path, suite.folder) for path in typed):
            config = join(suite.folder, suite.target.split()[-1])
            yield f"{config} cannot be checked: typescript is declared, and is not installed"


def _new_errors(change: Change, space: Workspace, suite: Suite, errors: list[Case]) -> list[Case]:
    from forge_hooks.verify.before import copy_before

    if not (errors and change.files):
        return []
    renamed = {file.path: file.old_path for file in change.files}
    added = {file.path for file in change.files if file.status == ADDED}
    marked = list(zip(errors, _marks(change.after, suite, errors, renamed), strict=True))
    remembered = _memory(space, suite).get(_version(change.before, change))
    new = [case for case, marks in marked if marks.isdisjoint(remembered or ())]
    if all(_path(suite, case) in added for case in new):
        return new
    # The earlier code would be compiled against today's packages, and so share an upgrade's errors.
    if remembered is not None and any(map(replaces_dependencies, change.files)):
        return new
    with copy_before(change, space) as copy:
        earlier = run_suite(copy, suite)
    old = set[str]().union(*_marks(change.before, suite, earlier.cases(FAILED), {}))
    if earlier.status in (PASS, FAIL):
        _remember(space, suite, _version(change.before, change), old)
    return [case for case, marks in marked if marks.isdisjoint(old)]


def _path(suite: Suite, case: Case) -> str:
    return normpath(join(suite.folder, case.path)) if case.path else ""


def _marks(
    snapshot: Snapshot, suite: Suite, errors: list[Case], renamed: Mapping[str, str]
) -> Iterator[set[str]]:
    """For each error, two signs by which to know it again: its words, and the text of its line.

    Either is enough. The words change with a type that they spell out, the line with a formatter.
    """
    lines = cache(lambda path: decode(snapshot.read(path) or b"").split("\n"))
    seen = Counter[str]()
    for case in errors:
        path = _path(suite, case)
        signs = [case.message]
        if case.line:
            text = "".join(lines(path)[case.line - 1 : case.line]).strip()
            signs.append(f"{case.message.partition(':')[0]} at {text}")
        keys = [evidence.digest({renamed.get(path, path): sign})[:12] for sign in signs]
        seen.update(keys)
        yield {f"{key} {seen[key]}" for key in keys}


def _findings(check: Check, errors: list[Case]) -> Iterator[Finding]:
    for case in errors[:MOST_FINDINGS]:
        path = _path(check.suite, case) or None
        message = clip(mask(case.message), 300)
        yield Finding("verify", "type-error", ERROR, message, path=path, line=case.line)
    more = len(errors[MOST_FINDINGS:])
    if more:
        message = f"`{check.outcome.command}` finds {plural(more, 'more new error')}"
        yield Finding("verify", "type-error", ERROR, message)


def _keep(change: Change, space: Workspace, check: Check, new: list[Case]) -> None:
    from forge_hooks.verify.coarse import suite_inputs

    suite = check.suite
    results = [Result(case.name, FAILED, message=case.message) for case in new[:MOST_FINDINGS]]
    results.append(Result(WHOLE, PASSED, seconds=check.outcome.seconds))
    inputs = suite_inputs(change.after, change.config, suite)
    run = Run(suite.key, results, inputs=inputs, began=check.began, by="forge verify")
    save_run(change.after, change.config, run)
    marks = set[str]().union(*_marks(change.after, suite, check.outcome.cases(FAILED), {}))
    _remember(space, suite, _version(change.after, change), marks)


def _version(snapshot: Snapshot, change: Change) -> str:
    return evidence.fingerprint(snapshot, change.config)


def _memory(space: Workspace, suite: Suite) -> dict[str, set[str]]:
    """The errors of the last few versions of the code, the oldest first."""
    record = state.load_record(space.origin, f"tsc/{suite.key}.json", 1) or {}
    return {version: set(marks) for version, marks in record.get("errors", ())}


def _remember(space: Workspace, suite: Suite, version: str, marks: set[str]) -> None:
    others = [[v, sorted(known)] for v, known in _memory(space, suite).items() if v != version]
    errors = [*others, [version, sorted(marks)]][-KEPT:]
    with suppress(OSError):  # it only saves time
        state.save_record(space.origin, f"tsc/{suite.key}.json", 1, {"errors": errors})
