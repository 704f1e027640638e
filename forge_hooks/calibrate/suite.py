"""Putting a planted fault in front of the project's own tests."""

from __future__ import annotations

import os

from forge_hooks.calibrate.faults.model import PlantedFault
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.verdict import NOT_CONFIGURED, PASS
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, PASSED, SKIPPED, Outcome
from forge_hooks.verify import confine, scratch
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

# A run with a fault counts as hung after FACTOR times the clean run's time, plus the grace.
TIMEOUT_FACTOR = 3
GRACE_SECONDS = 15


class Tests:
    """The suites of a scratch copy. Each is first run clean, so a failure is the fault's doing."""

    def __init__(self, copy: Workspace) -> None:
        self._copy = copy
        runs = {suite: self._run(suite) for suite in copy.suites}
        self.clean = {suite: run for suite, run in runs.items() if run.status != NOT_CONFIGURED}

    def check_clean_runs(self, space: Workspace) -> None:
        """Raises `Incomplete` if a suite is unfit to judge faults, or is hurt by isolation."""
        for suite, run in self.clean.items():
            is_flawless = run.status == PASS and not (run.counts or {}).get(SKIPPED)
            if space.config["confine"] and not is_flawless:
                with scratch.copy_of(space) as copy:
                    free = run_suite(copy, suite, trial=True)
                copy.watch.check()
                if _passes(free) > _passes(run) or (free.status == PASS and run.status != PASS):
                    cause = run.cause or "it skipped more tests"
                    raise Incomplete(confine.why_no_fault(f"`{run.command}`: {cause}"))
            if run.status != PASS and not _partly_passed(run):
                raise Incomplete(f"with no fault planted, {run.account}")

    @property
    def failing(self) -> int:
        """How many tests fail with no fault planted. They catch nothing."""
        return sum(len(_failures(run)) for run in self.clean.values())

    def catch(self, fault: PlantedFault) -> bool:
        """Plant the fault, and return whether a suite fails on it."""
        self._copy.write(fault.path, fault.content)
        try:
            return any(
                self._has_failed(suite)
                for suite in self.clean
                if suite.runner.tests_file(fault.path)
            )
        finally:
            self._copy.write(fault.path, fault.original)

    def _has_failed(self, suite: Suite) -> bool:
        clean = self.clean[suite]
        timeout = TIMEOUT_FACTOR * clean.seconds + GRACE_SECONDS
        run = self._run(suite, first_failure=clean.status == PASS, timeout=timeout)
        if _all_skipped(run):  # it proves nothing, whatever the exit status
            return False
        if clean.status == PASS:
            return run.status not in (PASS, NOT_CONFIGURED)
        return not _failures(run) <= _failures(clean) or not _passes(run)

    def _run(
        self, suite: Suite, *, first_failure: bool = False, timeout: float | None = None
    ) -> Outcome:
        copy = self._copy
        run = run_suite(copy, suite, trial=True, first_failure=first_failure, timeout=timeout)
        copy.watch.check()
        if os.path.exists(copy.strays):  # the user's tree was tested, and not the copy
            raise Incomplete(run.cause)
        return run


def _failures(run: Outcome) -> set[str]:
    return {case.name for case in run.cases(FAILED)}


def _passes(run: Outcome) -> int:
    return run.counts[PASSED] if run.counts else 0


def _all_skipped(run: Outcome) -> bool:
    return bool(run.counts and run.counts[SKIPPED]) and not (_passes(run) or _failures(run))


def _partly_passed(run: Outcome) -> bool:
    """Whether it ran to its end and named its failures, so that a new one can be told apart."""
    return bool(_failures(run) and _passes(run))
