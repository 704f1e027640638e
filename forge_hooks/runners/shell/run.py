"""Any shell command. Whatever it calls may write JUnit XML to $FORGE_JUNIT; pytest is told to."""

from __future__ import annotations

import shlex

from forge_hooks.runners.launch import Launch, Request
from forge_hooks.runners.node.run import INSTALLED_PNPM
from forge_hooks.runners.reports import junit, printed
from forge_hooks.runners.reports.model import Report
from forge_hooks.verify.process import Log, through_shell
from forge_hooks.verify.variables import variables_for


def launch(request: Request) -> Launch:
    def read(log: Log) -> Report | None:
        written = junit.read(request.report, junit.pytest_naming(request.folder))
        return written or printed.read(log.lines())

    inherited = variables_for(request.space).get("PYTEST_ADDOPTS", "")
    option = shlex.quote(f"--junitxml={request.report}")
    env = {"FORGE_JUNIT": request.report, "PYTEST_ADDOPTS": f"{inherited} {option}"}
    return Launch(through_shell(request.suite.target), read=read, env=env | INSTALLED_PNPM)
