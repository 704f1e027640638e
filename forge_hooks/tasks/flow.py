"""The interactive commands: `run`, `verify`, `done` and one step of `next`.

With the `simple` setting, a passing verification seals the task at once. A drive ignores that
setting.
"""

from __future__ import annotations

from collections.abc import Sequence

from forge_hooks.core.verdict import NOT_CONFIGURED
from forge_hooks.tasks import slot, steps
from forge_hooks.tasks.drive import Drive
from forge_hooks.tasks.lessons.retro import Lesson, keep_for_seal, signals
from forge_hooks.tasks.messages import Stopped, Unverified, command
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.record import TaskRecord
from forge_hooks.tasks.store.task import FAILED, VERIFIED, YES, Task

RUN_ALL = "run-all"
SIMPLE = "fg-run simple"


def run(board: Board, name: str | None, *, every: bool = False) -> None:
    """Start the named task, or the next one. With `every`, go on through the whole backlog."""
    active = board.active()
    if every and active and active.stage == VERIFIED:
        _after_verification(board, active, Lesson(), every=True)
        return
    slot.start(board, board.find(name) if name else _next_to_run(board), RUN_ALL if every else "")


def _next_to_run(board: Board) -> Task:
    active = board.active()
    if active:
        return active
    waiting = board.backlog() or [task for task in board.parked() if task.stage == FAILED]
    if waiting:
        return waiting[0]
    raise _empty_backlog()


def _empty_backlog() -> Stopped:
    fix = f"plan one with {command('ask')}"
    return Stopped("empty", "no task is waiting to run", fix, NOT_CONFIGURED)


def verify(
    board: Board,
    task: Task,
    outcome: str = YES,
    reason: str = "",
    notes: Sequence[str] = (),
    lesson: Lesson | None = None,
) -> None:
    """Record a verification, then seal, park or continue as the settings and the drive say."""
    from forge_hooks.tasks import unattended, verification

    drive = Drive.own(board)
    lesson = lesson or Lesson()
    try:
        task = verification.record_outcome(board, task, outcome, reason, notes)
    except Unverified as failure:
        task = keep_for_seal(board, task.reload(), lesson)
        if drive:
            unattended.after_failure(drive, task, failure)
        _summarise(board, task.reload())
        raise
    if drive:
        unattended.seal_and_continue(drive, task, lesson)
    else:
        every = not task.place and TaskRecord(board, task).facts.get("lane") == RUN_ALL
        _after_verification(board, task, lesson, every=every)


def _after_verification(board: Board, task: Task, lesson: Lesson, *, every: bool) -> None:
    from forge_hooks.tasks import seal

    if board.config["simple"]:
        task = seal.seal(board, task, lesson, SIMPLE)
    else:
        task = keep_for_seal(board, task, lesson)
        if every:
            task = slot.park(board, task)
        else:
            _report_divergence(board, task)
    _summarise(board, task)
    queue = board.backlog() if every else []
    if queue:
        slot.start(board, queue[0], RUN_ALL)


def _report_divergence(board: Board, task: Task) -> None:
    diverged = list(signals(task))
    if diverged:
        message = f"It did not go as planned; {command('ask')} can plan what remains."
        board.log.add("diverged", message, quote="\n".join(diverged))


def done(board: Board, task: Task, lesson: Lesson) -> None:
    """Seal a task. Within a drive, also go on to the next one."""
    drive = Drive.own(board)
    if drive and task.stage == VERIFIED:
        from forge_hooks.tasks import unattended

        unattended.seal_and_continue(drive, task, lesson)
    else:
        from forge_hooks.tasks import seal

        seal.seal(board, task, lesson)


def seal_parked(board: Board, lesson: Lesson) -> None:
    while waiting := board.parked():
        done(board, waiting[0], lesson)


def one_step(board: Board) -> None:
    step = steps.next_step(board)
    if step.action == steps.ASK:
        raise _empty_backlog()
    if not step.task:
        return
    if step.action == steps.START:
        slot.start(board, step.task)
    elif step.action == steps.VERIFY:
        verify(board, step.task)
    elif step.action == steps.SEAL:
        done(board, step.task, Lesson())
    elif step.action == steps.REPAIR:
        raise steps.ask_user_about(step.task)


def in_progress(board: Board, name: str | None) -> Task:
    """The task of that name, or else the first that is started and not sealed."""
    if name:
        return board.find(name)
    tasks = board.in_progress()
    if tasks:
        return tasks[0]
    raise Stopped("empty", "no task is in hand", f"start one with {command('run')}", NOT_CONFIGURED)


def latest(board: Board, name: str | None) -> Task:
    """Like `in_progress`, but falls back on the task that was sealed last."""
    if not name and not board.in_progress():
        name = next(iter(board.sealed_names()), None)
    return in_progress(board, name)


def _summarise(board: Board, task: Task) -> None:
    if board.config["eco"]:
        from forge_hooks.tasks import eco

        eco.summarise(board, task)
