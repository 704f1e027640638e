"""Choosing the test files of Jest, Vitest or `node --test` to run, and judging how that ended."""

from __future__ import annotations

from collections.abc import Collection
from posixpath import join, normpath

from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.project.evidence.expected import test_files
from forge_hooks.project.evidence.history import files_of_suite
from forge_hooks.project.evidence.model import FAILED, WHOLE
from forge_hooks.project.evidence.standing import Standing
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node import inputs
from forge_hooks.runners.reports.model import Outcome
from forge_hooks.verify.exit_status import is_idle
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

NO_FILES = "No test files found"
LONGEST_LIST = 100_000  # bytes; npm hands a script to the shell as one argument


def files_to_run(
    space: Workspace, suite: Suite, standing: Standing | None, elsewhere: Collection[str]
) -> list[str] | None:
    """The test files that are left, less those `elsewhere`. None to let the runner take all."""
    snapshot = space.snapshot
    if not inputs.can_narrow(FileTree(snapshot.entries, snapshot.read), suite):
        return None
    failing = {failure.file for failure in standing.failures} if standing else set()
    if standing and WHOLE not in failing and standing.settled_files:
        left = {*standing.left_files, *failing}
        # A build may emit tests that we cannot name yet, and Jest applies a package's mock to all.
        if any(path not in snapshot.entries or inputs.MOCKS in path.split("/") for path in left):
            return files_to_run(space, suite, None, elsewhere)
    elif elsewhere:
        left = set(test_files(snapshot, space.config, suite, snapshot.entries))
        left.update(snapshot.entries.keys() & files_of_suite(space.origin, suite.key))
    else:
        return None
    chosen = sorted(left.difference(elsewhere))
    # With none left and no shard, no test has passed; the runner will say why.
    is_usable = (chosen or elsewhere) and len("".join(chosen)) < LONGEST_LIST
    return chosen if is_usable else None


def run_files(space: Workspace, suite: Suite, only: list[str], stood: dict[str, int]) -> Outcome:
    """It is no fault if the runner takes none of them."""
    outcome = run_suite(space, suite, only, stood=stood)
    has_taken_some = outcome.report and outcome.report.seconds
    if only and outcome.status != PASS and not has_taken_some and NO_FILES in outcome.output:
        # Not at first: with this option, Vitest also passes a file that holds no test.
        return run_suite(space, suite, only, stood=stood, options=["--passWithNoTests"])
    return outcome


def has_missed_a_file(
    suite: Suite, outcome: Outcome, chosen: Collection[str], standing: Standing
) -> bool:
    """Whether the runner passed over a file that it used to take. It may have misread its name."""
    if outcome.status != PASS or not outcome.report:
        return False
    ran = {normpath(join(suite.folder, source)) for source in outcome.report.seconds}
    return any(map(standing.has_passed_last, set(chosen) - ran))


def is_explained(suite: Suite, outcome: Outcome, *, is_part: bool) -> bool:
    """Whether the files' results account for how a run ended."""
    if outcome.status == FAIL:
        has_more = driver_of(suite.runner).has_another_fault(suite, outcome.output)
        return bool(outcome.cases(FAILED)) and not has_more
    return outcome.status == PASS or (is_part and is_idle(outcome))
