"""Sealing a task into `done/`, and undoing a seal."""

from __future__ import annotations

from forge_hooks.core.errors import BadInput, Incomplete, cause_of
from forge_hooks.core.verdict import PASS
from forge_hooks.project import evidence
from forge_hooks.tasks import gate
from forge_hooks.tasks.lessons import followups, retro
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.record import TaskRecord, Tree
from forge_hooks.tasks.store.task import (
    DONE,
    PARKED,
    PENDING,
    REVIEW,
    RUN,
    SEALED,
    SLOT,
    STATUS,
    YES,
    Task,
    stamped,
    today,
)


def seal(board: Board, task: Task, lesson: retro.Lesson, lane: str = "") -> Task:
    """`lane` names an unattended seal, which asks nobody anything. A refusal changes nothing."""
    if task.stage == SEALED:
        raise Stopped("already-sealed", f"{task.slug} is sealed already")
    record = TaskRecord(board, task)
    tree = _with_a_verdict(board, task)
    refusal = gate.seal_refusal(record, tree)
    if refusal:
        raise refusal
    if board.sealed_as(task.slug):
        fix = f"give this plan another slug, or set it aside with {command('drop', task.slug)}"
        raise Stopped("already-sealed", f"a task named {task.slug} is sealed already", fix)
    changed = record.changed(tree)
    run = _backing_run(record, tree)
    with board.editing() as edit:
        decided = retro.decide(record, edit, lesson, lane)
        followups.collect(edit, f"{task.read(RUN)}\n{task.read(REVIEW)}")
        followups.add(edit, task, lesson.followups)
        name = task.name if task.place == DONE else stamped(task.slug, board.folder.names(DONE))
        sealed = task.move(edit, DONE, name)
        closing = {
            "slug": task.slug,
            "status": DONE,
            "completed": today(),
            "retro": decided,
            "docs updated": task.status.get("docs updated", "none"),
        }
        if run:
            closing["evidence"] = run.id
        sealed.set_status(edit, closing)
    record.pause_tracking(changed)
    message = f"Sealed {sealed.slug} in {board.folder.shown(sealed.path)}; retro: {decided}"
    board.log.add("sealed", message, unattended=bool(lane), changed=changed, **sealed.as_json())
    if not lane and not decided.startswith("skipped"):
        learn = command("learn", sealed.slug, "--to", "WHERE")
        question = f"Is the retro worth keeping? {learn} promotes it: context, adr or ledger."
        board.log.add("promotion", question)
    if run and (code := [path for path in tree.code_among(changed) if path in tree.blobs]):
        _remember(board, sealed, code, run)
    return sealed


def _with_a_verdict(board: Board, task: Task) -> Tree:
    """The files on disk. Where each test's pass still stands, `verify` says so and runs none."""
    tree = Tree(board)
    if task.outcome != YES or tree.tests or not tree.results.is_verified or tree.results.failing:
        return tree
    from forge_hooks import verify

    verify.run(board.repo)
    return Tree(board)


def _backing_run(record: TaskRecord, tree: Tree) -> evidence.Record | None:
    """The passing tests that the seal rests on, unless it rests on checks or on someone's word."""
    proof = record.facts.get("proof") or {}
    is_measured = record.task.outcome == YES and not proof.get("person")
    return tree.tests if is_measured and tree.tests and tree.tests.status == PASS else None


def _remember(board: Board, task: Task, paths: list[str], run: evidence.Record) -> None:
    """So that `reuse` can offer the solution to a later task."""
    from forge_hooks.memory.ledger import SOLUTION, writing

    try:
        writing.add(board.root, SOLUTION, task.title, paths, run)
    except (BadInput, Incomplete, OSError) as error:  # the seal stands without it
        board.log.add("warning", f"the solution is not in the ledger: {cause_of(error)}")


def reopen(board: Board, task: Task, reason: str) -> Task:
    """Back to `pending`: in the slot if that is free, and else parked."""
    if task.stage != SEALED:
        raise Stopped("not-sealed", f"{task.slug} is {task.stage}, so there is no seal to undo")
    TaskRecord(board, task).start_tracking()
    place = (SLOT,) if task.fits_slot and not board.active() else (PARKED, task.safe_slug)
    with board.editing() as edit:
        opened = task.move(edit, *place)
        opened.note(edit, f"reopened: {reason} (it was sealed as {task.name})", task.read(STATUS))
        pending = dict.fromkeys(("verified", "retro", "completed"), PENDING)
        opened.set_status(edit, {"status": "executed", "reopened": today()} | pending)
    board.log.add("reopened", f"Reopened {opened.slug}.", **opened.as_json())
    return opened
