"""`forge route`: the cheapest model tier for a task."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Subcommand
from forge_hooks.cli.stage import TASK, show, task_of
from forge_hooks.report import substrate as report
from forge_hooks.substrate import journal, route


def run(args: Args) -> int:
    task = task_of(args)
    if task.is_work:
        journal.begin(task.repo.root, task.prompt.text)
    return show(args, route.run(task), report.route)


COMMAND = Subcommand(run, TASK)
