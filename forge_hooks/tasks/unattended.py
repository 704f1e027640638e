"""`next --all` and `loop`: every step that needs no judgement, up to the next piece of work."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from forge_hooks.core.verdict import INCOMPLETE
from forge_hooks.tasks import commits, eco, seal, slot, steps, verification
from forge_hooks.tasks.account import Stopped, Unverified, command
from forge_hooks.tasks.drive import GOAL, Drive, end_any
from forge_hooks.tasks.goal import rules
from forge_hooks.tasks.goal.contract import Contract
from forge_hooks.tasks.lessons.retro import Lesson
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.task import FAILED, Task


def begin(board: Board, *, resolved: bool = False) -> None:
    """`resolved` grants one more attempt to a goal whose wall has just been taken down."""
    drive = Drive.enter(board)
    with _halting(drive):
        _advance(drive, lenient=resolved)


def go_on(drive: Drive, verified: Task, lesson: Lesson) -> None:
    with _halting(drive):
        _seal(drive, verified, lesson)
        _advance(drive, just_sealed=True)


def after_failure(drive: Drive, task: Task, failure: Unverified) -> None:
    """The goal loop repairs a failed task in place. Anything else is the end of the drive."""
    with _halting(drive):
        if drive.lane != GOAL or task.stage != FAILED:
            raise failure
        _advance(drive)


def halt(board: Board, wall: str, reason: str) -> None:
    """At a wall that only judgement can see. Anyone may end anyone's drive."""
    contract = Contract.read(board)
    if contract:
        rules.save_wall(contract, f"{wall} ({reason})")
    elif not Drive.read(board):
        board.account.tell("halted", "No drive is on.")
        return
    end_any(board)
    told = f"Halted: {wall} ({reason}). The next step waits for the user's word."
    board.account.tell("halted", told, wall=wall)


@contextmanager
def _halting(drive: Drive) -> Iterator[None]:
    """A goal keeps its wall, and it is saved before the drive lets go."""
    with drive.ending_on_failure():
        try:
            yield
        except Stopped as stop:
            contract = Contract.read(drive.board)
            if contract and not contract.wall and (wall := _wall_for(stop)):
                rules.save_wall(contract, wall)
                rules.require_no_wall(contract)
            raise


def _wall_for(stop: Stopped) -> str:
    if isinstance(stop, Unverified):
        return f"unverifiable-uat ({stop.message.partition(';')[0]})"
    return stop.message if stop.rule in rules.WALLS else ""


def _advance(drive: Drive, *, just_sealed: bool = False, lenient: bool = False) -> None:
    board = drive.board
    while True:
        contract = Contract.read(board)
        step = steps.next_step(board, contract.members if contract else None)
        if contract:
            rules.admit(contract, step.task)
            if just_sealed or not step.task:
                if rules.is_met(contract, lenient=lenient):
                    return drive.end()
                just_sealed = False
                continue
        task = step.task
        if not task:
            board.account.tell("finished", "The backlog is empty, and the drive is over.")
            return drive.end()
        if step.action == steps.SEAL:
            _seal(drive, task, Lesson())
            just_sealed = True
        elif step.action == steps.VERIFY:
            _verify(board, task, may_fail=bool(contract))
        else:
            return _hand_over(drive, step.action, task, contract, lenient=lenient)


def _verify(board: Board, task: Task, *, may_fail: bool) -> None:
    try:
        verification.record_outcome(board, task)
    except Unverified:
        if not (may_fail and task.again().stage == FAILED):
            raise


def _hand_over(
    drive: Drive, action: str, task: Task, contract: Contract | None, *, lenient: bool
) -> None:
    """The next step is work, which is the agent's to do."""
    board = drive.board
    if drive.spent:
        message = f"the drive has ended, since {drive.spent}"
        fix = f"the user resumes it with {drive.resume}"
        raise Stopped("drive-spent", message, fix, INCOMPLETE)
    if action == steps.WORK:
        if task.launch.get("session", "unknown") not in ("", board.session):
            fix = f"if that work is over, run {command('verify')}"
            raise Stopped("in-flight", f"another session is running {task.slug}", fix)
        return
    if action == steps.REPAIR:
        if not contract:
            raise steps.users_choice(task)
        task = rules.repair(contract, task, lenient=lenient)
    slot.start(board, task)


def _seal(drive: Drive, task: Task, lesson: Lesson) -> None:
    sealed = seal.seal(drive.board, task, lesson, drive.lane)
    if drive.commits:
        commits.commit(drive.board, sealed)
    if drive.board.config["eco"]:
        eco.summarise(drive.board, sealed)
