"""Running one suite, or some of its tests."""

from __future__ import annotations

import os
import shlex
import time
from collections.abc import Mapping, Sequence

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.paths import is_inside, slashed
from forge_hooks.core.verdict import FAIL, INCOMPLETE
from forge_hooks.runners import SHELL
from forge_hooks.runners.driver import Launch, Request, driver_of
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.python import recording
from forge_hooks.runners.reports.model import FAILED, Outcome
from forge_hooks.verify.confine import LIFT
from forge_hooks.verify.exit_status import classify_exit
from forge_hooks.verify.process import Log, Start, Timeout, execute
from forge_hooks.verify.variables import variables_for
from forge_hooks.verify.workspace import Workspace


def run_suite(
    space: Workspace,
    suite: Suite,
    only: Sequence[str] = (),
    *,
    trial: bool = False,
    first_failure: bool = False,
    timeout: float | None = None,
    options: Sequence[str] = (),
    variables: Mapping[str, str] | None = None,
    start: Start | None = None,
    stood: Mapping[str, int] | None = None,
    record_in: str = "",
) -> Outcome:
    """`options` and `variables` add to the runner's own, and `Request` explains the next few.

    `record_in` is a folder for the Python recorder, and `stood` counts what its plan leaves out.
    """
    with space.run_folder() as folder:
        driver = driver_of(suite.runner)
        inherited = variables_for(space, suite.folder)
        report = f"{folder}/report.xml"
        request = Request(suite, space, report, only, trial, first_failure, inherited)
        launch = driver.launch(request)
        log = Log(f"{folder}/output")
        outcome = Outcome(_shown(launch, request), INCOMPLETE, stood=dict(stood or {}))
        began = time.monotonic()
        argv = [*launch.command, *launch.extra, *options]
        env = inherited | launch.env | dict(variables or {})
        if record_in:
            env |= recording.variables(space.root, record_in, env)
        limit = timeout or space.config["testTimeout"]
        try:
            _check_protection(space, suite)
            driver.prepare(request)
            status = execute(
                argv, request.folder, env, log, limit, space.watch, start or space.start
            )
            outcome.report = launch.read(log)
            outcome.output = launch.readable(log.tail())
            _check_imports(space)
            outcome.status, outcome.cause = classify_exit(status, outcome, request)
            _check_refusals(space, outcome)
        except Timeout as error:
            outcome.cause = f"{error}; the testTimeout setting gives it longer"
            outcome.timed_out = True
            outcome.output = launch.readable(log.tail())
        except Incomplete as error:
            outcome.status = INCOMPLETE
            outcome.cause = str(error)
    outcome.seconds = time.monotonic() - began
    return outcome


def command_of(space: Workspace, suite: Suite) -> str:
    """The whole suite's command, as a person would type it at the top of the repository."""
    request = Request(suite, space, os.devnull)
    return _shown(driver_of(suite.runner).launch(request), request)


def _shown(launch: Launch, request: Request) -> str:
    suite = request.suite
    if launch.shown:
        return launch.shown
    program, *rest = launch.command
    if is_inside(program, request.space.origin):
        program = slashed(
            os.path.relpath(program, os.path.join(request.space.origin, suite.folder))
        )
    move = f"cd {shlex.quote(suite.folder)} && " if suite.folder else ""
    return move + shlex.join([program, *rest])


def _check_protection(space: Workspace, suite: Suite) -> None:
    """A shell command may install things, as `pip install -e .` in `make test` does."""
    lacking = space.confinement.lacking
    if lacking and suite.runner is SHELL and space.config["confine"]:
        raise Incomplete(f"it could alter your environment, and {lacking}; {LIFT}")


def _check_refusals(space: Workspace, outcome: Outcome) -> None:
    """A write that the copy's protection refused is no fault of the code."""
    refusal = space.confinement.refusal.lower()
    if refusal and outcome.status == FAIL:
        texts = [f"{case.message}\n{case.trace}" for case in outcome.cases(FAILED)]
        if all(refusal in text.lower() for text in texts or [outcome.output]):
            raise Incomplete("it was refused a write, as a scratch copy protects your own files")


def _check_imports(space: Workspace) -> None:
    if space.is_copy and os.path.exists(space.strays):
        stray = next(Log(space.strays).lines())
        raise Incomplete(f"the tests imported {stray}, which is outside the scratch copy")
