"""`run`, `verify` and `done`: a task's way from the backlog to its seal."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, flag
from forge_hooks.cli.task.command import (
    REASON,
    TASK,
    filled,
    line,
    lines,
    task_command,
)
from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import did_you_mean
from forge_hooks.tasks.lessons.retro import Lesson
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.task import OUTCOMES, YES

RETRO = lines("--retro", "what the task taught")
FOLLOWUP = lines("--followup", "work for later")


@task_command(
    "start a task in the active slot, or run a failed one again",
    TASK,
    flag("--all", "as each is verified, park or seal it and start the next"),
)
def run(board: Board, args: Args) -> None:
    from forge_hooks.tasks import flow

    flow.run(board, args.task, every=args.all)


@task_command(
    "run the checks and the tests, and record the outcome",
    Option(
        "outcome",
        nargs="?",
        default=YES,
        metavar="OUTCOME",
        help=f"{', '.join(OUTCOMES)}; yes is measured unless a person gives a reason",
    ),
    Option("--task", metavar="TASK", help="default: the active one"),
    REASON,
    lines("--note", "a line for run.md; one with ⚠ marks a departure from the plan"),
    RETRO,
    FOLLOWUP,
)
def verify(board: Board, args: Args) -> None:
    from forge_hooks.tasks import flow

    outcome = args.outcome.lower()
    if outcome not in OUTCOMES:
        hint = did_you_mean(outcome, OUTCOMES) or "; a task is named with --task"
        raise BadInput(f"the outcome is one of {', '.join(OUTCOMES)}, not {args.outcome!r}{hint}")
    lesson = Lesson(filled(args.retro), followups=filled(args.followup))
    task = flow.in_progress(board, args.task)
    flow.verify(board, task, outcome, args.reason, filled(args.note), lesson)


@task_command(
    "seal a verified task",
    TASK,
    flag("--all", "seal every parked task too"),
    line("--skip-retro", "why there is nothing to learn", "WHY"),
    RETRO,
    FOLLOWUP,
)
def done(board: Board, args: Args) -> None:
    from forge_hooks.tasks import flow

    lesson = Lesson(filled(args.retro), args.skip_retro, filled(args.followup))
    if args.all and (args.task or lesson.texts or lesson.followups):
        raise BadInput("--all takes no task, retro or follow-up; those belong to one task")
    flow.done(board, flow.in_progress(board, args.task), lesson)
    if args.all:
        flow.seal_parked(board, lesson)
