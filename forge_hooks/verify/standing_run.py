"""Running what is left of one suite, and turning the outcome into results for the store."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from posixpath import join

from forge_hooks.core.verdict import FAIL, NOT_CONFIGURED, PASS
from forge_hooks.languages import JAVASCRIPT, PYTHON
from forge_hooks.project.evidence import recorded
from forge_hooks.project.evidence.model import FAILED, PASSED, SKIPPED, WHOLE, Result, Run
from forge_hooks.project.evidence.standing import Standing
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.python import recording
from forge_hooks.runners.reports.model import Outcome, Report
from forge_hooks.verify import company
from forge_hooks.verify.coarse import suite_inputs
from forge_hooks.verify.exit_status import is_idle
from forge_hooks.verify.suite_run import command_of, run_suite
from forge_hooks.verify.workspace import Workspace

FATES: dict[str, str] = {PASS: PASSED, FAIL: FAILED, NOT_CONFIGURED: SKIPPED}


@dataclass
class Attempt:
    outcome: Outcome
    run: Run | None  # what it proves, if anything


def run_left(
    space: Workspace, suite: Suite, standing: Standing | None, elsewhere: Collection[str] = ()
) -> Attempt:
    """Without a standing, all of the suite is left. Other shards run the files `elsewhere`."""
    if standing and standing.is_blank:
        standing = None
    if suite.runner.language is JAVASCRIPT:
        attempt = _file_by_file(space, suite, standing, elsewhere)
    elif suite.runner.language is PYTHON:
        attempt = _test_by_test(space, suite, standing, elsewhere)
        if standing and company.may_be_lacking(space, attempt.outcome, standing):
            attempt = _test_by_test(space, suite, None, elsewhere)
    else:
        attempt = _as_one_unit(space, suite, run_suite(space, suite))
    if elsewhere:
        # A shard cannot speak for the whole suite, and may well hold no test that runs.
        if attempt.run and any(result.name == WHOLE for result in attempt.run.results):
            attempt.run = None
        if is_idle(attempt.outcome):
            attempt.outcome.status = PASS
    return attempt


def _file_by_file(
    space: Workspace, suite: Suite, standing: Standing | None, elsewhere: Collection[str]
) -> Attempt:
    from forge_hooks.project.evidence.node_runs import candidates, run_of
    from forge_hooks.verify import by_file

    chosen = by_file.files_to_run(space, suite, standing, elsewhere)
    stood = standing.counts | {FAILED: 0} if standing and chosen is not None else {}
    if chosen == []:
        outcome = Outcome(command_of(space, suite), PASS, report=Report(), stood=stood)
        return Attempt(outcome, None)
    only = [path.removeprefix(f"{suite.folder}/") for path in chosen or ()]
    outcome = by_file.run_files(space, suite, only, stood)
    if standing and chosen and by_file.has_missed_a_file(suite, outcome, chosen, standing):
        return _file_by_file(space, suite, None, elsewhere)
    if standing and stood and outcome.report:  # a file runs whole, standing tests and all
        again = Counter(map(standing.fate, {case.name for case in outcome.report.cases}))
        outcome.stood = {fate: max(count - again[fate], 0) for fate, count in stood.items()}
    run = None
    if outcome.report and by_file.is_explained(suite, outcome, is_part=bool(elsewhere)):
        searched = chosen or candidates(space.snapshot, space.config, suite)
        run = run_of(space.snapshot, suite, outcome.report, space.root, searched)
    return Attempt(outcome, run) if run else _as_one_unit(space, suite, outcome)


def _test_by_test(
    space: Workspace, suite: Suite, standing: Standing | None, elsewhere: Collection[str]
) -> Attempt:
    """The command is the whole suite's. The recorder leaves out what the plan names."""
    files = standing.settled_files if standing else []
    keys = standing.settled_keys() if standing else []
    stood = standing.counts | {FAILED: 0} if standing and (files or keys) else {}
    files = sorted({*files, *elsewhere})
    with space.run_folder() as folder:
        with open(os.path.join(folder, recording.PLAN), "w") as plan:
            json.dump({"folder": [suite.folder], "files": files, "keys": keys}, plan)
        outcome = run_suite(space, suite, stood=stood, record_in=folder)
        sessions = recording.take(folder, space.root)
    run = None
    if len(sessions) == 1:
        for process in sessions[0]:
            process.started_with(os.environ)
        run = recorded.run_of(space.snapshot, space.config, suite, sessions[0], left_out=files)
    if not (run and run.is_whole):  # as with `python -I`, or workers on other machines
        outcome.stood = {}
        return _as_one_unit(space, suite, outcome)
    has_failure = any(result.fate == FAILED for result in run.results)
    if outcome.status != (FAIL if has_failure else PASS) and not (elsewhere and is_idle(outcome)):
        return _as_one_unit(space, suite, outcome)
    return Attempt(outcome, run)


def _as_one_unit(space: Workspace, suite: Suite, outcome: Outcome) -> Attempt:
    """Nothing watched the tests, so each depends on all that the suite could load."""
    if outcome.status not in FATES:
        return Attempt(outcome, None)
    results = [
        Result(c.name, c.fate, join(suite.folder, c.path) if c.path else "", message=c.message)
        for c in (outcome.report.cases if outcome.report else ())
        if c.name
    ]
    is_explained = outcome.status == FAIL and any(result.fate == FAILED for result in results)
    is_explained &= not (outcome.report and outcome.report.unnamed[FAILED])
    is_explained &= not driver_of(suite.runner).has_another_fault(suite, outcome.output)
    fate = PASSED if is_explained else FATES[outcome.status]
    results.append(Result(WHOLE, fate, seconds=outcome.seconds, message=outcome.cause))
    run = Run(suite.key, results, inputs=suite_inputs(space.snapshot, space.config, suite))
    run.counts = outcome.counts
    return Attempt(outcome, run)
