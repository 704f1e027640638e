"""The `eco` setting: a capped tier for delegated work, terse output, and a table at the end."""

from __future__ import annotations

from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.record import TaskRecord, Tree
from forge_hooks.tasks.store.task import Task

TERSE = "Write the least code that does the job, and keep your replies terse."


def brief(board: Board, task: Task) -> None:
    """Log the highest model tier to which this task may be delegated."""
    from forge_hooks.substrate import journal, route
    from forge_hooks.substrate.task import Assignment

    request = Assignment(board.repo, task.title)
    routed = route.run(request)  # it applies the cap
    journal.begin(board.root, request.prompt.text)  # so that a failed run raises the tier
    tier = routed["tier"]
    model = routed["model"]
    message = f"eco: delegate to {model} (the {tier} tier) at most. {TERSE}"
    board.log.add("eco", message, tier=tier, model=model)


def summarise(board: Board, task: Task) -> None:
    """Log a one-row table of how the task ended."""
    changed = TaskRecord(board, task).changed(Tree(board))
    header = ("task", "stage", "verified", "files changed", "fix rounds")
    row = (task.slug, task.stage, task.outcome, len(changed), task.fix_rounds)
    board.log.add("summary", "", table=[header, row])
