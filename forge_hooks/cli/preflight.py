"""`forge preflight`: what a task names that does not exist."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Subcommand
from forge_hooks.cli.stage import TASK, show, task_of
from forge_hooks.report import substrate as report
from forge_hooks.substrate import preflight


def run(args: Args) -> int:
    return show(args, preflight.run(task_of(args)), report.preflight)


COMMAND = Subcommand(run, TASK)
