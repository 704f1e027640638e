"""`forge substrate`: every pre-action stage, as one verdict."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Subcommand, print_json
from forge_hooks.cli.stage import TASK, task_of
from forge_hooks.report.redact import redact


def run(args: Args) -> int:
    task = task_of(args)
    from forge_hooks.report.substrate import whole
    from forge_hooks.substrate import pipeline

    result = pipeline.run(task)
    if args.json:
        print_json(redact(result))
    else:
        print(whole(result))
    return 0


COMMAND = Subcommand(run, TASK)
