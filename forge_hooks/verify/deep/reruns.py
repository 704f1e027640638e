"""Running chosen tests again, so that a flaky one counts neither for nor against a lens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.verdict import INCOMPLETE
from forge_hooks.runners.driver import driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports.model import FAILED, Case, Outcome
from forge_hooks.verify.suite_run import run_suite
from forge_hooks.verify.workspace import Workspace

MOST_NAMES = 200  # on one command line


def stem(test: str) -> str:
    """A pytest name without its parameters, which may hold an expected value."""
    path, mark, name = test.partition("::")
    return path + mark + name.partition("[")[0]


def narrowed(suite: Suite, tests: Iterable[str]) -> list[str]:
    """Arguments that run at least these tests. None at all runs the whole suite."""
    names = list(dict.fromkeys(map(stem, tests)))
    if len(names) > MOST_NAMES:
        names = list(dict.fromkeys(name.partition("::")[0] for name in names))
    can_select = driver_of(suite.runner).can_select(suite)
    return names if can_select and all(names) and len(names) <= MOST_NAMES else []


def address(suite: Suite, case: Case) -> str:
    """What the runner takes to run this test, or nothing."""
    return driver_of(suite.runner).address(case)


def only_failing(suite: Suite, outcome: Outcome) -> list[str]:
    return narrowed(suite, [address(suite, case) for case in outcome.cases(FAILED)])


def finished(copy: Workspace, suite: Suite, only: Sequence[str] = ()) -> Outcome:
    """A run that came to an end. Tests and code of different ages may fail in any way."""
    outcome = run_suite(copy, suite, only, trial=True)
    if outcome.status == INCOMPLETE and not outcome.report:
        raise unfinished(outcome)
    return outcome


def unfinished(outcome: Outcome) -> Incomplete:
    return Incomplete(f"in a scratch copy, {outcome.account}")
