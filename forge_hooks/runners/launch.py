"""What is asked of a runner, and how it answers: with a command and a way to read the result."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from forge_hooks.core.errors import Incomplete
from forge_hooks.project.suites import Suite
from forge_hooks.runners.reports import printed
from forge_hooks.runners.reports.model import Report
from forge_hooks.verify.process import Log
from forge_hooks.verify.workspace import Workspace


@dataclass(frozen=True)
class Request:
    suite: Suite
    space: Workspace
    report: str  # a file that the runner may write
    only: Sequence[str] = ()  # test files or names, relative to the suite's folder; none means all
    trial: bool = False  # the code is altered, so the project's other checks must stay out of it
    first_failure: bool = False  # only whether a test fails matters

    @property
    def folder(self) -> str:
        return self.space.path(self.suite.folder)

    @property
    def python(self) -> str:
        return self.space.python(self.suite.folder)


@dataclass
class Launch:
    command: list[str]  # as a person would type it
    extra: list[str] = field(default_factory=list)  # our own options
    read: Callable[[Log], Report | None] = lambda log: printed.read(log.lines())
    readable: Callable[[str], str] = str  # turns its output into text for a person
    env: dict[str, str] = field(default_factory=dict)


def configured_command(request: Request) -> list[str]:
    """The words of the suite's own command, if it has one."""
    command = request.suite.target
    try:
        return shlex.split(command)
    except ValueError:
        raise Incomplete(f"the test setting has a quote that is not closed: {command}") from None
