"""`forge reuse`: code that already does the job."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Subcommand
from forge_hooks.cli.stage import TASK, show, task_of
from forge_hooks.report import substrate as report
from forge_hooks.substrate import reuse


def run(args: Args) -> int:
    return show(
        args, reuse.run(task_of(args)), report.reuse, "nothing found that does this already"
    )


COMMAND = Subcommand(run, TASK)
