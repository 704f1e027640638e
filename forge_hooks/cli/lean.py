"""`forge lean`: the change's footprint against its task."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Subcommand
from forge_hooks.cli.stage import TASK, show, task_of
from forge_hooks.report import substrate as report
from forge_hooks.substrate import lean


def run(args: Args) -> int:
    return show(args, lean.run(task_of(args)), report.lean)


COMMAND = Subcommand(run, TASK)
