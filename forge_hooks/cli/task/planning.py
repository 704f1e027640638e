"""`ask`, `status`, `drop` and `quick`: what is on the board."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, flag
from forge_hooks.cli.task.command import (
    CHECK,
    NO_REASON,
    REASON,
    TASK,
    filled,
    line,
    lines,
    subject,
    task_command,
)
from forge_hooks.core.errors import BadInput
from forge_hooks.tasks.store import plan
from forge_hooks.tasks.store.board import Board


@task_command(
    "queue a plan, with a goal and a definition of done",
    subject("title", "one line"),
    line("--goal", "what it achieves; default: the title"),
    lines("--done", "a criterion that a reader judges"),
    CHECK,
    lines("--slice", "one piece of the work"),
    Option("--file", metavar="PATH", help="a whole plan in Markdown; - is standard input"),
    line("--slug", "default: from the title", "NAME"),
    Option("--priority", choices=plan.PRIORITIES, help="default: medium"),
    line("--part", "its place in a split task", "N/M"),
    Option("--tdd", choices=("on", "off"), help="default: the tdd setting"),
    line("--followup", "the follow-up that it takes up", "ID"),
    flag("--loop", "make it one of the goal's tasks"),
)
def ask(board: Board, args: Args) -> None:
    from forge_hooks.tasks import backlog

    if args.file:
        if args.title or args.goal or args.done or args.check or args.slice:
            raise BadInput("--file gives the whole plan: its title, goal, checks and slices")
        text = backlog.read_plan(args.file)
    elif args.title:
        goal = args.goal or args.title
        text = plan.compose(args.title, goal, filled(args.done), args.check, filled(args.slice))
    else:
        raise BadInput("give the task a title, or a whole plan with --file")
    markers = {
        plan.SLUG: args.slug,
        "priority": args.priority,
        "part": args.part,
        "tdd": args.tdd,
        "followup-id": args.followup,
    }
    backlog.ask(board, text, markers, for_goal=args.loop)


@task_command(
    "where everything stands", flag("--all", "list every sealed and dropped task"), writes=False
)
def status(board: Board, args: Args) -> None:
    from forge_hooks.tasks import overview

    overview.status(board, everything=args.all)


@task_command("abandon a task, or dismiss a follow-up", TASK, REASON)
def drop(board: Board, args: Args) -> None:
    from forge_hooks.tasks import backlog, flow
    from forge_hooks.tasks.lessons import followups

    if args.task in followups.still_open(board):
        followups.dismiss(board, args.task)
    else:
        backlog.drop(board, flow.in_progress(board, args.task), args.reason or NO_REASON)


@task_command(
    "log a change too small for a plan",
    subject("request", "what is asked"),
    line("--decision", "how it will be done"),
    flag("--done", "close the last pending entry"),
    line("--failed", "close it as failed", "WHY"),
)
def quick(board: Board, args: Args) -> None:
    from forge_hooks.tasks import quick as lane

    if not (args.request or args.done or args.failed) or (args.done and args.failed):
        raise BadInput("say what is asked, or close the last entry with --done or --failed WHY")
    if args.request:
        lane.begin(board, args.request, args.decision)
    if args.done or args.failed:
        lane.close(board, "done" if args.done else f"failed: {args.failed}")
