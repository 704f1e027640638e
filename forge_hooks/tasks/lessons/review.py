"""An adversarial review of a task, before its seal or after it."""

from __future__ import annotations

from collections.abc import Sequence

from forge_hooks.core.text import plural
from forge_hooks.tasks.lessons import followups, retro
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.record import TaskRecord, Tree
from forge_hooks.tasks.store.task import (
    DROPPED,
    PLAN,
    QUEUED,
    REVIEW,
    RUN,
    SEALED,
    STATUS,
    Task,
    today,
)


def brief(board: Board, task: Task) -> None:
    """Log what a reviewer needs: the plan, the notes, the status and the changed files."""
    _require_work(task)
    log = board.log
    log.add("review", f"Review of {task.slug}, which is {task.stage}.", **task.as_json())
    for name in (PLAN, RUN, STATUS, REVIEW):
        text = task.read(name)
        if text:
            log.add("file", f"{board.folder.shown(task.file(name))}:", quote=text)
    changed = TaskRecord(board, task).changed(Tree(board))
    since = f" since {task.base}" if task.base else ""
    message = f"{plural(len(changed), 'file')} changed{since}:"
    log.add("changed", message, paths=changed, base=task.base, quote="\n".join(changed))
    finding = command("review", task.slug, "--finding", "TEXT")
    clean = command("review", task.slug, "--clean")
    log.add("instruction", f"Record each confirmed fault with {finding}, or none with {clean}.")


def record(board: Board, task: Task, findings: Sequence[str]) -> None:
    """Save a review. Each finding also becomes a follow-up, and makes a retro necessary."""
    _require_work(task)
    heading = retro.FINDINGS if findings else "No findings"
    tally = plural(len(findings), "finding")
    with board.editing() as edit:
        entry = f"## {heading} ({today()})\n{markdown.bullets(findings)}"
        edit.append(task.file(REVIEW), entry, f"# Review — {task.title}")
        followups.add(edit, task, findings)
        if task.status:
            task.set_status(edit, {"reviewed": f"{REVIEW} ({today()}, {tally})"})
    message = f"Recorded {tally} on {task.slug}."
    if findings:
        fail = command("verify", "failed", "--reason", "WHY")
        undo = command("reopen", task.slug) if task.stage == SEALED else fail
        message += f" If the task is not done after all, run {undo}."
    board.log.add("reviewed", message, **task.as_json())


def _require_work(task: Task) -> None:
    if task.stage in (QUEUED, DROPPED):
        raise Stopped("not-running", f"{task.slug} is {task.stage}: there is no work to review")
