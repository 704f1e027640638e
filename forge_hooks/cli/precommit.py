"""`forge precommit`: the commit floor."""

import os

from forge_hooks.cli.gate import REPORT_FORMAT, judge_chosen
from forge_hooks.cli.options import CHANGE_OPTIONS, Args, Subcommand
from forge_hooks.core.git import Repository
from forge_hooks.report import emit


def run(args: Args) -> int:
    return 0 if _is_repeat() else emit(judge_chosen(args, None), args.format)


def _is_repeat() -> bool:
    """`pre-commit install` keeps the hook that `init` wrote, and runs it before its own jobs."""
    is_legacy = "PRE_COMMIT_RUNNING_LEGACY" in os.environ or "PREK_RUNNING_LEGACY" in os.environ
    if not is_legacy or "PRE_COMMIT" in os.environ:
        return False
    from forge_hooks.hosts.wiring.managers import pre_commit
    from forge_hooks.hosts.wiring.plan import WiringPlan

    return pre_commit.runs_floor_next(WiringPlan(Repository.find()))


COMMAND = Subcommand(run, *CHANGE_OPTIONS, REPORT_FORMAT)
