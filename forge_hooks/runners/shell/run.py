"""Any shell command. Whatever it calls may write JUnit XML to $FORGE_JUNIT; pytest is told to."""

from __future__ import annotations

import shlex

from forge_hooks.runners.driver import Driver, Launch, Output, Request, through_shell
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node.run import INSTALLED_PNPM
from forge_hooks.runners.reports import junit, printed
from forge_hooks.runners.reports.model import PASSED, SKIPPED, Report


class Shell(Driver):
    def launch(self, request: Request) -> Launch:
        def read(log: Output) -> Report | None:
            written = junit.read(request.report, junit.pytest_naming(request.folder))
            return _completed(written, log)

        inherited = request.variables.get("PYTEST_ADDOPTS", "")
        option = shlex.quote(f"--junitxml={request.report}")
        env = {"FORGE_JUNIT": request.report, "PYTEST_ADDOPTS": f"{inherited} {option}"}
        command = request.suite.command
        return Launch(through_shell(command), read=read, env=env | INSTALLED_PNPM, shown=command)

    def has_another_fault(self, suite: Suite, output: str) -> bool:
        """`cd web && npm test` has one step that tests; `pytest && npm test` stops at the first."""
        return len([step for step in suite.command.split("&&") if step.split()[:1] != ["cd"]]) > 1


DRIVER = Shell()


def _completed(written: Report | None, log: Output) -> Report | None:
    """A command may start several runners, and each call of pytest overwrites the last report."""
    pytest_runs = printed.pytest_runs(log.lines())
    if written and pytest_runs:
        _count_subtests(written, pytest_runs.pop())
    others = printed.read(log.lines())
    if written and others and others.counts == written.counts:  # one run, told twice
        others = None
    parts = [part for part in (*pytest_runs, written, others) if part]
    if not parts:
        return None
    whole = Report()
    for part in parts:
        whole.cases += part.cases
        whole.unnamed.update(part.unnamed)
    return whole


def _count_subtests(written: Report, said: Report) -> None:
    """pytest 9 writes a test as skipped when one of its subtests was."""
    hidden = min(said.counts[PASSED] - written.counts[PASSED], written.counts[SKIPPED])
    if hidden > 0:
        written.unnamed.update({PASSED: hidden, SKIPPED: -hidden})
