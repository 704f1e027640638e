"""Any shell command. Whatever it calls may write JUnit XML to $FORGE_JUNIT; pytest is told to."""

from __future__ import annotations

import shlex

from forge_hooks.runners.driver import Driver, Launch, Output, Request, through_shell
from forge_hooks.runners.node.run import INSTALLED_PNPM
from forge_hooks.runners.reports import junit, printed
from forge_hooks.runners.reports.model import Report


class Shell(Driver):
    def launch(self, request: Request) -> Launch:
        def read(log: Output) -> Report | None:
            written = junit.read(request.report, junit.pytest_naming(request.folder))
            return written or printed.read(log.lines())

        inherited = request.variables.get("PYTEST_ADDOPTS", "")
        option = shlex.quote(f"--junitxml={request.report}")
        env = {"FORGE_JUNIT": request.report, "PYTEST_ADDOPTS": f"{inherited} {option}"}
        command = request.suite.command
        return Launch(through_shell(command), read=read, env=env | INSTALLED_PNPM, shown=command)


DRIVER = Shell()
