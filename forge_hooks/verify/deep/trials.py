"""Putting one mutant in front of the tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.verdict import NOT_CONFIGURED, PASS
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import Outcome
from forge_hooks.verify.deep.reruns import narrowed, only_failing
from forge_hooks.verify.process import Start
from forge_hooks.verify.source.file import Mutant
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

Tests = Mapping[Suite, Sequence[str]]
Soundness = dict[tuple[Suite, tuple[str, ...]], bool]  # whether these tests pass with no fault
WHOLE_SUITE: list[str] = []  # as the tests to run


@dataclass
class MutantRunner:
    """A scratch copy in which mutants are tried, one at a time."""

    copy: Workspace
    start: Start  # how a run of chosen tests begins
    timeout: float  # a mutant that makes the tests hang is caught
    sound: Soundness  # benches share it
    # Given a list, it takes tests to be sound and notes them there, to be checked in one run.
    trusted: list[tuple[Suite, list[str]]] | None = None

    def trusted_rightly(self) -> bool:
        """Whether the tests that were taken on trust do pass with no fault."""
        by_suite: dict[Suite, list[str]] = {}
        for suite, only in self.trusted or ():
            by_suite.setdefault(suite, []).extend(only)
        runs = (self._run(suite, narrowed(suite, names)) for suite, names in by_suite.items())
        return all(outcome.status == PASS for outcome in runs)

    def try_once(self, mutant: Mutant, tests: Tests) -> bool:
        """Whether a test fails with the fault, at the first try."""
        runs = (self._run(suite, narrowed(suite, names), mutant) for suite, names in tests.items())
        return any(map(_has_failed, runs))

    def catches(self, mutant: Mutant, tests: Tests) -> bool:
        """Whether a test fails with the fault twice, and passes without it."""
        return any(self._catches(mutant, suite, names) for suite, names in _likeliest_first(tests))

    def _catches(self, mutant: Mutant, suite: Suite, names: Sequence[str]) -> bool:
        # Chosen tests may need others to run before them, and then only the whole suite can tell.
        chosen = narrowed(suite, names)
        for only in (chosen, WHOLE_SUITE) if chosen else (WHOLE_SUITE,):
            outcome = self._run(suite, only, mutant)
            if not _has_failed(outcome):
                return False
            witness = only_failing(suite, outcome)  # the same failure again, from fewer tests
            is_quicker = witness not in (WHOLE_SUITE, only) and self._is_sound(suite, witness)
            if is_quicker and _has_failed(self._run(suite, witness, mutant)):
                return True
            if self._is_sound(suite, only):
                return outcome.timed_out or _has_failed(self._run(suite, only, mutant))
        raise Incomplete(f"the tests of {mutant.function} fail in a scratch copy with no fault")

    def _is_sound(self, suite: Suite, only: list[str]) -> bool:
        if only and self.trusted is not None:
            self.trusted.append((suite, only))
            return True
        key = (suite, tuple(only))
        if key not in self.sound:
            self.sound[key] = self._run(suite, only).status == PASS
        return self.sound[key]

    def _run(self, suite: Suite, only: list[str], mutant: Mutant | None = None) -> Outcome:
        if mutant:
            self.copy.write(mutant.path, mutant.content)
        # The whole suite has the last word, so it starts as it did when it was seen to pass.
        start = self.start if only else self.copy.start
        limit = self.timeout if only else 2 * self.timeout
        try:
            outcome = run_suite(
                self.copy, suite, only, trial=True, first_failure=True, timeout=limit, start=start
            )
        finally:
            if mutant:
                self.copy.write(mutant.path, mutant.source.content)
        self.copy.watch.check()
        return outcome


def _likeliest_first(tests: Tests) -> Iterator[tuple[Suite, Sequence[str]]]:
    """pytest collects every file before it runs a test, and one file is often enough."""
    for suite, names in tests.items():
        files = Counter(name.partition("::")[0] for name in names if name)
        if driver_of(suite.runner).collects_all_first and len(files) > 2:
            [(busiest, _)] = files.most_common(1)
            yield suite, [name for name in names if name.startswith(f"{busiest}::")]
        yield suite, names


def _has_failed(outcome: Outcome) -> bool:
    return outcome.status not in (PASS, NOT_CONFIGURED)
