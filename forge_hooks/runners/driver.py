"""The running half of a runner: what it is asked, what it answers, and its defaults.

A driver only builds commands and reads reports. `verify` starts the processes.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Protocol

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.python.environment import Environment
from forge_hooks.runners import Runner
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.reports import printed
from forge_hooks.runners.reports.model import Case, Report

Hit = tuple[str, int, bool]  # a path, a line, and whether a test executed it


class TestPlace(Protocol):
    """Where tests run: the user's tree, or a copy of it."""

    snapshot: Snapshot
    suites: list[Suite]
    root: str

    @property
    def origin(self) -> str:
        """The top of the user's own tree."""

    def path(self, relative: str) -> str: ...

    def is_aside(self, path: str) -> bool: ...

    def python(self, folder: str) -> str: ...

    def python_environment(self, folder: str) -> Environment | None: ...

    def site_packages(self, folder: str) -> list[str]: ...


class Output(Protocol):
    """What a run printed."""

    def lines(self) -> Iterator[str]: ...


@dataclass(frozen=True)
class Request:
    suite: Suite
    space: TestPlace
    report: str  # a file that the runner may write
    only: Sequence[str] = ()  # test files or names, relative to the suite's folder; none means all
    trial: bool = False  # the code is altered, so the project's other checks must stay out of it
    first_failure: bool = False  # only whether a test fails matters
    variables: Mapping[str, str] = field(default_factory=dict)  # those that the run will have

    @property
    def folder(self) -> str:
        return self.space.path(self.suite.folder)

    @property
    def python(self) -> str:
        return self.space.python(self.suite.folder)

    @property
    def words(self) -> list[str]:
        """The words of the suite's own command. Empty if it has none."""
        command = self.suite.command
        try:
            return shlex.split(command)
        except ValueError:
            raise Incomplete(
                f"the test setting has a quote that is not closed: {command}"
            ) from None


@dataclass
class Launch:
    command: list[str]  # as a person would type it
    extra: list[str] = field(default_factory=list)  # our own options
    read: Callable[[Output], Report | None] = lambda log: printed.read(log.lines())
    readable: Callable[[str], str] = str  # turns its output into text for a person
    env: dict[str, str] = field(default_factory=dict)
    shown: str = ""  # how to quote the command, where that is not its words


class Driver:
    """A runner's `run` module holds one, as `DRIVER`. Only `launch` must be written."""

    always_reports = False  # so a run that gives no report did not reach the tests
    is_compiled = False  # so old tests may not even build against new code
    names_files = True  # a test's address starts with its file, and not with a module
    collects_all_first = False  # so it is quicker to try one file before several
    measures_coverage = False  # it has `coverage_options` and `coverage`
    unreachable: tuple[str, ...] = ()  # patterns for what it says when it cannot get a dependency

    def launch(self, request: Request) -> Launch:
        raise NotImplementedError

    def prepare(self, request: Request) -> None:
        """Raise `Incomplete` if a run here would test other code than ours."""

    def has_another_fault(self, suite: Suite, output: str) -> bool:
        """Whether a run with failed tests may hide more, such as tests that it never reached."""
        return False

    def can_select(self, suite: Suite) -> bool:
        """Whether `Request.only` is honoured."""
        return False

    def start_folder(self, suite: Suite) -> str:
        """Where it begins to look for tests, relative to the suite's folder."""
        return ""

    def address(self, case: Case) -> str:
        """What `Request.only` takes to run this test, or nothing."""
        return case.path or ""

    def missing_dependency(self, text: str, request: Request) -> str:
        """What a failure's text shows this machine to lack, as a sentence. Else nothing."""
        return ""

    def coverage_options(self, request: Request) -> list[str]:
        """Options that make it write a profile to `request.report`, if it can."""
        return []

    def coverage(self, request: Request, rows: Iterable[str]) -> Iterable[Hit]:
        """The lines in that profile, with paths from the top of the repository."""
        return ()


def driver_of(runner: Runner) -> Driver:
    driver: Driver = import_module(f"forge_hooks.runners.{runner.name}.run").DRIVER
    return driver


def through_shell(command: str) -> list[str]:
    return [_windows_sh() if os.name == "nt" else "/bin/sh", "-c", command]


def _windows_sh() -> str:
    """Git for Windows has `bin/sh.exe`, but puts only `cmd/` on PATH."""
    beside = (os.path.join(folder, "..", "bin", "sh.exe") for folder in os.get_exec_path())
    return next(filter(os.path.isfile, beside), "sh")
