"""`reopen`, `review`, `learn` and `merge`: what comes after the work."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, flag
from forge_hooks.cli.task.command import (
    NO_REASON,
    REASON,
    TASK,
    filled,
    lines,
    task_command,
)
from forge_hooks.core.errors import BadInput
from forge_hooks.tasks.store.board import Board

TARGETS = ("context", "adr", "ledger", "none")


@task_command(
    "undo a seal, and keep its history",
    Option("task", metavar="TASK", help="a slug or a number"),
    REASON,
)
def reopen(board: Board, args: Args) -> None:
    from forge_hooks.tasks import seal

    seal.reopen(board, board.find(args.task), args.reason or NO_REASON)


@task_command(
    "gather what a reviewer needs, or record findings; sealed tasks too",
    TASK,
    lines("--finding", "a confirmed fault"),
    flag("--clean", "record that none was found"),
)
def review(board: Board, args: Args) -> None:
    from forge_hooks.tasks import flow
    from forge_hooks.tasks.lessons import review as reviews

    task = flow.latest(board, args.task)
    findings = filled(args.finding)
    if findings or args.clean:
        reviews.record(board, task, findings)
    else:
        reviews.brief(board, task)


@task_command(
    "list the retros that await promotion, or promote them",
    Option("tasks", nargs="*", metavar="TASK", help="default: all that are waiting"),
    Option("--to", choices=TARGETS, help="none marks them as seen"),
    lines("--text", "the lesson in better words"),
)
def learn(board: Board, args: Args) -> None:
    from forge_hooks.tasks.lessons import promotion

    if args.text and not args.to:
        raise BadInput(f"--text needs --to: {', '.join(TARGETS)}")
    chosen = promotion.candidates(board, args.tasks)
    if args.to:
        promotion.promote(board, chosen, args.to, filled(args.text))
    else:
        promotion.show(board, chosen)


@task_command(
    "fold a merged branch's tasks into .forge/",
    Option("branch", nargs="?", metavar="BRANCH", help="default: the only one"),
)
def merge(board: Board, args: Args) -> None:
    from forge_hooks.tasks import merge as branches

    branches.merge(board, args.branch)
