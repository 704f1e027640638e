"""`forge context`: the definitions, callers and tests that an edit needs."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, Subcommand
from forge_hooks.cli.stage import TASK, show, task_of
from forge_hooks.core.errors import BadInput
from forge_hooks.report import substrate as report
from forge_hooks.substrate import context


def run(args: Args) -> int:
    if args.budget is not None and args.budget < 1:
        raise BadInput("--budget is a number of tokens, 1 or more")
    return show(args, context.run(task_of(args), args.budget), report.context)


COMMAND = Subcommand(
    run,
    TASK,
    Option("--budget", type=int, metavar="TOKENS", help="default: the contextBudget setting"),
)
