"""`forge anchor`: keep a goal, and see which changed files drift from it."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Group, Subcommand
from forge_hooks.cli.stage import TASK, show, task_of
from forge_hooks.core.git import Repository
from forge_hooks.report import substrate as report
from forge_hooks.substrate import anchor, journal


def set_goal(args: Args) -> int:
    anchor.set_goal(task_of(args))
    return show_drift(args)


def show_drift(args: Args) -> int:
    return show(args, anchor.show(Repository.find()), report.anchor)


def clear(args: Args) -> int:
    journal.clear(Repository.find().root)
    return show_drift(args)


COMMAND = Group(
    {
        "set": Subcommand(set_goal, TASK, help="keep this goal until it is cleared"),
        "show": Subcommand(show_drift, help="the goal, and the changed files that drift from it"),
        "clear": Subcommand(clear, help="forget the goal"),
    },
    default="show",
)
