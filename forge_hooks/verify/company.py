"""Whether a run of some tests may have failed only because the others were left out.

One test may rely on what another did before it. If that cannot be ruled out, all of them run.
"""

from __future__ import annotations

from dataclasses import replace

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.snapshot import Commit
from forge_hooks.core.verdict import FAIL
from forge_hooks.project.evidence.history import seconds_by_file
from forge_hooks.project.evidence.standing import Standing
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, PASSED, Case, Outcome
from forge_hooks.verify import scratch
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

QUICK_SUITE = 2.0  # seconds; running it all costs no more than a scratch copy does


def may_be_lacking(space: Workspace, outcome: Outcome, standing: Standing) -> bool:
    """Not if a test is new, failed before, failed in an edited file, or used to pass alone."""
    if outcome.status != FAIL or not any(outcome.stood.values()):
        return False
    cases = outcome.cases(FAILED)
    if not all(standing.has_passed_last(case.name) for case in cases):
        return False
    if any(path in case.trace for case in cases for path in standing.edited_files):
        return False
    is_slow = sum(seconds_by_file(space.origin, standing.suite.key).values()) > QUICK_SUITE
    return not (cases and is_slow and _passes_alone_at_head(space, standing.suite, cases[0]))


def _passes_alone_at_head(space: Workspace, suite: Suite, case: Case) -> bool:
    address = driver_of(suite.runner).address(case)
    if not address:
        return False
    try:
        with scratch.copy_of(replace(space, snapshot=Commit(space.snapshot.repo, "HEAD"))) as copy:
            alone = run_suite(copy, suite, [address], trial=True)
    except (Incomplete, OSError):
        return False
    return case.name in (each.name for each in alone.cases(PASSED))
