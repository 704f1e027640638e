"""The one active slot: starting a task in it, collecting the work, and parking it."""

from __future__ import annotations

import time
from collections.abc import Sequence

from forge_hooks.core.invocation import forge_command
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Transaction
from forge_hooks.tasks.store.record import TaskRecord, Tree
from forge_hooks.tasks.store.task import (
    DROPPED,
    FAILED,
    IN_FLIGHT,
    PARKED,
    PENDING,
    PLAN,
    QUEUED,
    RUN,
    RUNNING,
    SEALED,
    SLOT,
    STATUS,
    VERIFIED,
    Task,
    today,
)

NEXT_COMMAND = {
    IN_FLIGHT: "verify",
    PENDING: "verify",
    FAILED: "run",
    VERIFIED: "done",
    QUEUED: "run",
}


def start(board: Board, task: Task, lane: str = "") -> Task:
    """Run a plan, or run a failed task again. `lane` is noted for whoever verifies it."""
    _require_startable(board, task)
    task.plan.require_valid(board.folder.shown(task.file(PLAN)))
    record = TaskRecord(board, task)
    is_retry = task.stage == FAILED
    if not is_retry:
        record.begin()
    elif record.is_paused:
        record.start_tracking()
    if lane:
        record.save(lane=lane)
    with board.editing() as edit:
        active = task.move(edit, SLOT) if task.place and task.fits_slot else task
        launch = {"started": int(time.time()), "session": board.session}
        launch["base"] = task.base or board.repo.resolve("HEAD") or ""
        edit.write(active.file(RUNNING), markdown.with_fields(f"# RUNNING — {task.title}", launch))
        if is_retry:
            active.note(edit, "run again; the notes of the last run were:", task.read(RUN))
            edit.write(active.file(RUN), None)
            active.set_status(edit, {"verified": PENDING, "fix-rounds": task.fix_rounds + 1})
    record.task = active = active.reload()
    _brief(record)
    return active


def _require_startable(board: Board, task: Task) -> None:
    """Raise `Stopped` unless the task is queued or failed, and the slot is free for it."""
    active = board.active()
    if task.stage == SEALED or board.sealed_as(task.slug):
        fix = f"give the plan another slug, or run {command('reopen', task.slug)}"
        raise Stopped("already-sealed", f"{task.slug} is sealed already", fix)
    if task.stage == DROPPED:
        plan = board.folder.shown(task.file(PLAN))
        fix = f"queue it anew with {command('ask', '--file', plan)}"
        raise Stopped("dropped", f"{task.slug} was dropped", fix)
    if task.stage not in (QUEUED, FAILED):
        fix = f"go on with {command(NEXT_COMMAND[task.stage])}"
        raise Stopped("re-run", f"{task.slug} is {task.stage}, and is not run twice", fix)
    if active and task.place != SLOT:
        fix = f"go on with {command(NEXT_COMMAND[active.stage])}, or {command('drop', active.slug)}"
        raise Stopped("slot-taken", f"the slot holds {active.slug}, which is {active.stage}", fix)


def _brief(record: TaskRecord) -> None:
    """Log the plan, and whatever else the one who does the work needs to know."""
    board = record.board
    task = record.task
    log = board.log
    log.add("started", f"Started {task.slug}: {task.title}", quote=task.plan.body, **task.as_json())
    for folder in board.levels:
        known = [folder.shown(name) for name in ("CONTEXT.md", "adr") if folder.has(name)]
        if known:
            log.add("context", f"What earlier tasks learned is in {' and '.join(known)}.")
    if record.tdd:
        log.add(
            "tdd", f"tdd: write the test first, and see it fail in `{forge_command('verify')}`."
        )
    if board.config["eco"]:
        from forge_hooks.tasks import eco

        eco.brief(board, task)


def collect(board: Board, task: Task, notes: Sequence[str]) -> Task:
    """End the work: save the notes, and mark the task as executed and pending verification."""
    with board.editing() as edit:
        if notes or not task.has(RUN):
            head, sections = markdown.split(task.read(RUN))
            head = head.rstrip() or f"# Run — {task.title}"
            edit.write(
                task.file(RUN), markdown.join(f"{head}\n{markdown.bullets(notes)}", sections)
            )
        _open_status(edit, task)
        edit.write(task.file(RUNNING), None)
    return task.reload()


def _open_status(edit: Transaction, task: Task) -> None:
    """Create STATUS.md, or add the fields that it lacks."""
    values: dict[str, object] = {
        "slug": task.slug,
        "status": "executed",
        "executed": today(),
        "verified": PENDING,
        "retro": PENDING,
        "base": task.base,
    }
    values = {key: value for key, value in values.items() if value and key not in task.status}
    if not task.status:
        edit.write(task.file(STATUS), f"# STATUS — {task.title}")
    if task.stage == FAILED:  # it stays failed until something says otherwise
        values["fix-rounds"] = task.fix_rounds + 1
    elif task.stage == IN_FLIGHT:
        values["verified"] = PENDING
    task.set_status(edit, values)


def park(board: Board, task: Task) -> Task:
    """Free the slot, and leave the seal for later."""
    from forge_hooks.tasks import gate

    record = TaskRecord(board, task)
    tree = Tree(board)
    refusal = gate.seal_refusal(record, tree)
    if refusal:
        raise refusal
    changed = record.changed(tree)
    with board.editing() as edit:
        parked = task.move(edit, PARKED, task.safe_slug)
    record.pause_tracking(changed)
    board.log.add("parked", f"Parked {parked.slug}.", **parked.as_json())
    return parked
