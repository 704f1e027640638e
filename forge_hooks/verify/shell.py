"""Running a shell command of the user's own, as their tests are run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from forge_hooks.core.secrets import mask
from forge_hooks.runners.driver import through_shell
from forge_hooks.verify.process import Log, execute
from forge_hooks.verify.variables import variables_for
from forge_hooks.verify.workspace import Workspace

CANNOT_RUN = 126  # and above: not executable, not found, or ended by a signal


@dataclass
class Finished:
    status: int
    output: str  # the end of it, with secrets masked

    @property
    def could_run(self) -> bool:
        return 0 <= self.status < CANNOT_RUN


def run_shell(
    space: Workspace, command: str, timeout: float, variables: Mapping[str, str] | None = None
) -> Finished:
    """From the top, in the project's environment. A timeout is `Incomplete`."""
    env = variables_for(space) | dict(variables or {})
    with space.run_folder() as folder:
        log = Log(f"{folder}/output")
        argv = through_shell(command)
        status = execute(argv, space.root, env, log, timeout, space.watch, space.start)
        return Finished(status, mask(log.tail()))
