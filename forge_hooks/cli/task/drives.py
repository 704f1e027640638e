"""`next`, `loop` and `halt`: steps that are taken for you."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, flag
from forge_hooks.cli.task.command import (
    CHECK,
    NO_REASON,
    REASON,
    checks,
    filled,
    line,
    lines,
    subject,
    task_command,
)
from forge_hooks.core.errors import BadInput
from forge_hooks.tasks.store.board import Board


@task_command("take the next step", flag("--all", "drive through the backlog unattended"))
def next_step(board: Board, args: Args) -> None:
    if args.all:
        from forge_hooks.tasks import unattended

        unattended.begin(board)
    else:
        from forge_hooks.tasks import flow

        flow.one_step(board)


@task_command(
    "set or resume a goal, and drive until its checks pass",
    subject("goal", "one line; leave it out to resume"),
    CHECK,
    checks("--external", "a check that waits on something outside, such as CI"),
    lines("--task", "a queued task that belongs to the goal", "TASK"),
    lines("--scope", "what repairs may touch"),
    Option("--cap", type=int, metavar="N", help="rounds of repair; default: 3"),
    Option("--budget", type=int, metavar="TOKENS", help="default: no limit"),
    line("--resolve", "take the wall down, and say what settled it", "HOW"),
    flag("--abandon", "give the goal up"),
)
def loop(board: Board, args: Args) -> None:
    from forge_hooks.tasks import unattended
    from forge_hooks.tasks.goal import rules
    from forge_hooks.tasks.goal.contract import Contract

    if not args.goal and (args.check or args.external or args.task or args.scope):
        raise BadInput("checks, tasks and scope go with a new goal; name it first")
    if args.goal and args.abandon:
        raise BadInput("--abandon gives up the goal that is set, so it takes no new one")
    if args.abandon:
        rules.abandon(Contract.require(board))
        return
    if args.goal:
        contract = Contract.draft(board, args.goal, args.check, args.external, filled(args.scope))
        rules.set_goal(contract, args.task, _limits(args))
    else:
        rules.amend(Contract.require(board), _limits(args), args.resolve)
    unattended.begin(board, resolved=bool(args.resolve))


def _limits(args: Args) -> dict[str, int]:
    if (args.cap or 0) < 0 or (args.budget is not None and args.budget < 1):
        raise BadInput("--cap is 0 or more, and --budget is 1 or more")
    limits = {"replan-cap": args.cap, "budget-tokens": args.budget}
    return {key: value for key, value in limits.items() if value is not None}


@task_command(
    "end a drive at a choice that is the user's",
    REASON,
    flag("--safety", "the next action cannot be undone; only a person clears this wall"),
)
def halt(board: Board, args: Args) -> None:
    from forge_hooks.tasks import unattended

    unattended.halt(board, "safety" if args.safety else "fork", args.reason or NO_REASON)
