"""Telling a machine that lacks something from code that is wrong.

Every driver is asked, since a script or a shell command may start any runner.
"""

from __future__ import annotations

import re

from forge_hooks.runners import RUNNERS
from forge_hooks.runners.driver import Request, driver_of

PROGRAM = r"(?m)^(?:\S*sh|make\S*): (?:line )?(?:\d+: )?(\S+): (?:(?:command )?not found|No such)"


def lacking(text: str, request: Request) -> str:
    """What a failure's text shows to be absent, or nothing."""
    causes = (driver_of(runner).missing_dependency(text, request) for runner in RUNNERS)
    return next(filter(None, causes), "")


def unable_to_start(output: str, request: Request) -> str:
    """The same, for a runner that failed though no test did."""
    program = re.search(PROGRAM, output)
    if program:
        return f"{program[1]} is not installed"
    unreachable = "|".join(sign for runner in RUNNERS for sign in driver_of(runner).unreachable)
    for line in output.splitlines():
        if re.search(unreachable, line):
            return f"a dependency is missing: {line.strip()}"
    return lacking(output, request)
