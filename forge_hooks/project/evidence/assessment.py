"""What the results on record say of a change: which failures are its own, and what is left."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property

from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.memo import remembered
from forge_hooks.core.snapshot import Snapshot, WorkTree
from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.project.evidence import log
from forge_hooks.project.evidence.model import PASSED, SKIPPED, WHOLE, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.project.evidence.standing import Failure, Standing
    from forge_hooks.runners.layout import Suite

BY_AN_AGENT = "an agent"
# The start of a failure's message: `KeyError`, `AssertionError`, or pytest's bare `assert`.
ERROR_TYPE = r"(?:\w+\.)*(\w+(?:Error|Exception)|assert)\b"


class Assessment:
    def __init__(self, change: Change) -> None:
        self.change = change
        take_in_own_runs(change)  # as in `pytest && git commit`, where no hook comes between
        self.has_results = state.has_results(change.repo.root)

    @cached_property
    def standings(self) -> dict[Suite, Standing]:
        """Empty, and quick, where no result was ever kept."""
        if not self.has_results:
            return {}
        from forge_hooks.project.evidence.standing import standings

        return standings(self.change.after, self.change.config)

    @cached_property
    def last_verify(self) -> log.Record | None:
        """The newest `forge verify` on exactly the code that the change leads to."""
        root = self.change.repo.root
        return log.latest(root, self._fingerprint) if log.has_records(root) else None

    @cached_property
    def _fingerprint(self) -> str:
        return log.fingerprint(self.change.after, self.change.config)

    @property
    def anchor(self) -> str:
        """For a finding's id, so that a waiver covers this code and no later one."""
        return self._fingerprint

    @cached_property
    def failing(self) -> list[str]:
        """Every test that fails on this code, whoever caused it."""
        if self.has_results:
            pairs = ((s, f) for s, standing in self.standings.items() for f in standing.failures)
            return [name_of(suite, failure) for suite, failure in pairs if failure.is_current]
        run = self.last_verify  # all that version 0.1.0 kept
        return (run.failing or [run.command]) if run and run.tests_status == FAIL else []

    @property
    def names_a_failure(self) -> bool:
        failures = (each for standing in self.standings.values() for each in standing.failures)
        return any(failure.name and failure.is_current for failure in failures)

    @cached_property
    def old_failures(self) -> list[str]:
        """Those that fail before the change too, and with the same type of error."""
        return [f.name for suite in self.standings for f in self._old_failures_of(suite)]

    @property
    def new_failures(self) -> list[str]:
        old = set(self.old_failures)
        return [name for name in self.failing if name not in old]

    @cached_property
    def unmended(self) -> list[str]:
        """The tests that failed on earlier code, and have not been run since."""
        return [
            name_of(suite, failure)
            for suite, standing in self.standings.items()
            for failure in standing.failures
            if not failure.is_current
        ]

    @cached_property
    def flaky(self) -> list[str]:
        return [name for standing in self.standings.values() for name in standing.flaky if name]

    @property
    def is_verified(self) -> bool:
        """Whether every test has a standing pass or skip, or fails as it did before."""
        if not self.standings:
            return bool(self.last_verify and self.last_verify.tests_status == PASS)
        return self.has_a_pass and not (self.new_failures or any(map(self.left_in, self.standings)))

    @property
    def has_a_pass(self) -> bool:
        """False where each test that has a result was skipped or failed, or there is none."""
        for standing in self.standings.values():
            counts = standing.counts
            # What is known only from a run's output has no counts.
            is_uncounted = not any(counts.values()) and standing.fate(WHOLE) != SKIPPED
            if counts[PASSED] or standing.fate(WHOLE) == PASSED:
                return True
            if is_uncounted and standing.settled_files:
                return True
        return False

    @remembered
    def before(self, suite: Suite) -> Standing:
        """What stands for the code as it was before the change."""
        from forge_hooks.project.evidence.standing import standing

        return standing(self.change.before, self.change.config, suite)

    def left_in(self, suite: Suite) -> list[str]:
        """What has no standing result: a few tests, or files, or else the whole suite."""
        standing = self.standings[suite]
        if standing.is_complete:
            return []
        return ([] if standing.is_blank else standing.left_files) or [title_of(suite)]

    def _old_failures_of(self, suite: Suite) -> list[Failure]:
        # A suite that fails and names no test may fail for any number of reasons.
        named = [f for f in self.standings[suite].failures if f.is_current and f.name]
        if not named:
            return []
        # In a merge, what either parent brings is old.
        parents = [self, *map(assess, self.change.sides[1:])]
        known = (failure for parent in parents for failure in parent.before(suite).failures)
        earlier = {failure.name: failure.message for failure in known if failure.is_current}
        return [f for f in named if f.name in earlier and _is_alike(f.message, earlier[f.name])]


@remembered
def assess(change: Change) -> Assessment:
    return Assessment(change)


def take_in_own_runs(change: Change, tested: Snapshot | None = None) -> list[Run]:
    """Store the runs that have left recordings in the work tree, and return them.

    `tested` is the code that they ran, if that is not what is on disk now.
    """
    root = change.repo.root
    found = state.recordings(root)
    if not found:
        return []
    from forge_hooks.core.secrets.added import learn_for_tests
    from forge_hooks.project.evidence import node_runs, recorded

    learn_for_tests(change)
    folder = state.local_path(root, state.RUNS)
    runs: list[Run] = []
    with suppress(OSError):  # then they count as not run
        snapshot = tested or WorkTree(change.repo)
        for take_in in (recorded.take_in, node_runs.take_in):
            runs += take_in(snapshot, change.config, folder, BY_AN_AGENT, is_aside=bool(tested))
    for damaged in filter(os.path.isfile, found):  # or each later hook would read it again
        with suppress(OSError):
            os.remove(damaged)
    return runs


def own_name(test: str) -> str:
    """What a person calls a test: `test_b`, for `tests/test_a.py::Rates::test_b[1]`."""
    return re.split(r"::|\.(?=[Tt]est)| > ", test.partition("[")[0])[-1]


def title_of(suite: Suite) -> str:
    return f"the {suite.runner.name} suite" + (f" in {suite.folder}" if suite.folder else "")


def name_of(suite: Suite, failure: Failure) -> str:
    return failure.name or title_of(suite)


def _is_alike(message: str, other: str) -> bool:
    """The rest of a message may hold a time or an address, which differs from run to run."""
    starts = (re.match(ERROR_TYPE, text) for text in (message, other))
    types = {start[1].replace("AssertionError", "assert") for start in starts if start}
    return len(types) < 2
