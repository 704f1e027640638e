"""Which step comes next, worked out from the task files."""

from __future__ import annotations

from collections.abc import Collection

from forge_hooks.tasks.messages import Stopped, command, verify_command
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.task import FAILED, IN_FLIGHT, QUEUED, RUN, VERIFIED, Task

ASK = "ask"
START = "run"
WORK = "work"
VERIFY = "verify"
REPAIR = "repair"
SEAL = "done"
LOOP = "loop"
CONTRACT = "loop.md"


class Step:
    def __init__(self, action: str, task: Task | None = None, why: str = "") -> None:
        self.action = action
        self.task = task
        self.why = why

    def __str__(self) -> str:
        if not self.task:
            if self.action == LOOP:
                return f"go on with the goal: {command('loop')}"
            return f"nothing is waiting; plan a task with {command('ask')}"
        slug = self.task.slug
        verify = verify_command(self.task)
        named = [slug] if self.task.place else []
        why = f" ({self.why})" if self.why else ""
        return {
            START: f"start {slug}: {command('run')}",
            WORK: f"do the work of {slug}, then run {verify}",
            VERIFY: f"verify {slug}{why}: {verify}",
            REPAIR: f"{slug} failed; mend it and run {verify}, or plan it anew",
            SEAL: f"seal {slug}: {command('done', *named)}",
        }[self.action]


def next_step(board: Board, members: Collection[str] | None = None) -> Step:
    """Started tasks come before queued ones. A goal loop looks only at its `members`."""

    def first(tasks: list[Task]) -> Task | None:
        return next((task for task in tasks if members is None or task.slug in members), None)

    task = board.active() or first(board.parked())
    if task:
        return _step_for(board, task)
    if members is None and board.folder.has(CONTRACT):
        return Step(LOOP)
    task = first(board.backlog())
    return Step(START, task) if task else Step(ASK)


def ask_user_about(failed: Task) -> Stopped:
    """The stop for a failed task outside a goal, where the user decides how to go on."""
    again = command("run", failed.slug)
    drop = command("drop", failed.slug)
    fix = f"the user chooses: {again} to mend it, or {drop} to plan anew"
    return Stopped("verification-failed", f"{failed.slug}: {failed.status['verified']}", fix)


def _step_for(board: Board, task: Task) -> Step:
    if task.stage == IN_FLIGHT and not task.has(RUN):
        return Step(WORK, task)
    if task.stage != VERIFIED:
        return Step({QUEUED: START, FAILED: REPAIR}.get(task.stage, VERIFY), task)
    from forge_hooks.tasks import gate
    from forge_hooks.tasks.store.record import TaskRecord, Tree

    refusal = gate.seal_refusal(TaskRecord(board, task), Tree(board))
    return Step(VERIFY, task, refusal.message) if refusal else Step(SEAL, task)
