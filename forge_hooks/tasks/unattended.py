"""`next --all` and `loop`: take each mechanical step, and stop where the agent has work to do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from forge_hooks.core.verdict import INCOMPLETE
from forge_hooks.tasks import commits, eco, seal, slot, steps, verification
from forge_hooks.tasks.drive import GOAL, Drive, end_any
from forge_hooks.tasks.goal import rules
from forge_hooks.tasks.goal.contract import Contract
from forge_hooks.tasks.lessons.retro import Lesson
from forge_hooks.tasks.messages import Stopped, Unverified, command
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.task import FAILED, Task


def begin(board: Board, *, resolved: bool = False) -> None:
    """Start or resume a drive. `resolved` gives one more attempt after a cleared wall."""
    drive = Drive.enter(board)
    with _halting(drive):
        _advance(drive, lenient=resolved)


def seal_and_continue(drive: Drive, verified: Task, lesson: Lesson) -> None:
    with _halting(drive):
        _seal(drive, verified, lesson)
        _advance(drive, just_sealed=True)


def after_failure(drive: Drive, task: Task, failure: Unverified) -> None:
    """A goal loop goes on to repair a failed task. In any other case the drive ends."""
    with _halting(drive):
        if drive.lane != GOAL or task.stage != FAILED:
            raise failure
        _advance(drive)


def halt(board: Board, wall: str, reason: str) -> None:
    """End the drive of any session, and store the wall in the goal if there is one."""
    contract = Contract.read(board)
    if contract:
        rules.save_wall(contract, f"{wall} ({reason})")
    elif not Drive.read(board):
        board.log.add("halted", "No drive is on.")
        return
    end_any(board)
    message = f"Halted: {wall} ({reason}). The next step waits for the user's word."
    board.log.add("halted", message, wall=wall)


@contextmanager
def _halting(drive: Drive) -> Iterator[None]:
    """On a stop, store the wall in the goal's contract, and then end the drive."""
    with drive.ending_on_failure():
        try:
            yield
        except Stopped as stop:
            contract = Contract.read(drive.board)
            wall = _wall_for(stop)
            if contract and wall and not contract.wall:
                rules.save_wall(contract, wall)
                rules.require_no_wall(contract)
            raise


def _wall_for(stop: Stopped) -> str:
    """The wall that this stop amounts to. Empty if it is none."""
    if isinstance(stop, Unverified):
        return f"unverifiable-uat ({stop.message.partition(';')[0]})"
    return stop.message if stop.rule in rules.WALLS else ""


def _advance(drive: Drive, *, just_sealed: bool = False, lenient: bool = False) -> None:
    """Verify and seal tasks until the next step is work, or nothing is left."""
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
            board.log.add("finished", "The backlog is empty, and the drive is over.")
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
        if not (may_fail and task.reload().stage == FAILED):
            raise


def _hand_over(
    drive: Drive, action: str, task: Task, contract: Contract | None, *, lenient: bool
) -> None:
    """Start or restart the task that the agent is to work on next."""
    board = drive.board
    if drive.limit_reached:
        message = f"the drive has ended, since {drive.limit_reached}"
        fix = f"the user resumes it with {drive.resume}"
        raise Stopped("drive-spent", message, fix, INCOMPLETE)
    if action == steps.WORK:
        if task.launch.get("session", "unknown") not in ("", board.session):
            fix = f"if that work is over, run {command('verify')}"
            raise Stopped("in-flight", f"another session is running {task.slug}", fix)
        return
    if action == steps.REPAIR:
        if not contract:
            raise steps.ask_user_about(task)
        task = rules.repair(contract, task, lenient=lenient)
    slot.start(board, task)


def _seal(drive: Drive, task: Task, lesson: Lesson) -> None:
    sealed = seal.seal(drive.board, task, lesson, drive.lane)
    if drive.commits:
        commits.commit(drive.board, sealed)
    if drive.board.config["eco"]:
        eco.summarise(drive.board, sealed)
