"""`forge substrate`: every pre-action stage, as one verdict."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Subcommand, print_json
from forge_hooks.cli.stage import TASK, task_of
from forge_hooks.report.redact import redact
from forge_hooks.report.substrate import whole
from forge_hooks.substrate import pipeline


def run(args: Args) -> int:
    result = pipeline.run(task_of(args))
    if args.json:
        print_json(redact(result))
    else:
        print(whole(result))
    return 0


COMMAND = Subcommand(run, TASK)
