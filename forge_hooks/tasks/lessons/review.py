"""An adversarial review of a task, before its seal or after it."""

from __future__ import annotations

from collections.abc import Sequence

from forge_hooks.core.text import plural
from forge_hooks.tasks.account import Stopped, command
from forge_hooks.tasks.lessons import followups, retro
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
    """What a reviewer needs: what was promised, what was claimed, and what changed."""
    _require_work(task)
    tell = board.account.tell
    tell("review", f"Review of {task.slug}, which is {task.stage}.", **task.facts())
    for name in (PLAN, RUN, STATUS, REVIEW):
        text = task.read(name)
        if text:
            tell("file", f"{board.folder.shown(task.file(name))}:", quote=text)
    changed = TaskRecord(board, task).changed(Tree(board))
    since = f" since {task.base}" if task.base else ""
    told = f"{plural(len(changed), 'file')} changed{since}:"
    tell("changed", told, paths=changed, base=task.base, quote="\n".join(changed))
    finding = command("review", task.slug, "--finding", "TEXT")
    clean = command("review", task.slug, "--clean")
    tell("instruction", f"Record each confirmed fault with {finding}, or none with {clean}.")


def record(board: Board, task: Task, findings: Sequence[str]) -> None:
    """A finding calls for a retro, and stays a follow-up until it is taken up or dismissed."""
    _require_work(task)
    heading = retro.FINDINGS if findings else "No findings"
    tally = plural(len(findings), "finding")
    with board.editing() as edit:
        entry = f"## {heading} ({today()})\n{markdown.bullets(findings)}"
        edit.append(task.file(REVIEW), entry, f"# Review — {task.title}")
        followups.add(edit, task, findings)
        if task.status:
            task.set_status(edit, {"reviewed": f"{REVIEW} ({today()}, {tally})"})
    told = f"Recorded {tally} on {task.slug}."
    if findings:
        fail = command("verify", "failed", "--reason", "WHY")
        undo = command("reopen", task.slug) if task.stage == SEALED else fail
        told += f" If the task is not done after all, run {undo}."
    board.account.tell("reviewed", told, **task.facts())


def _require_work(task: Task) -> None:
    if task.stage in (QUEUED, DROPPED):
        raise Stopped("not-running", f"{task.slug} is {task.stage}: there is no work to review")
