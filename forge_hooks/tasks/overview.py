"""`forge task status`: a read-only summary of the board."""

from __future__ import annotations

from forge_hooks.core.text import clip, plural
from forge_hooks.tasks.drive import Drive
from forge_hooks.tasks.lessons import followups, retro
from forge_hooks.tasks.messages import command
from forge_hooks.tasks.steps import CONTRACT
from forge_hooks.tasks.store.board import BRANCHES, Board
from forge_hooks.tasks.store.task import BACKLOG, DONE, DROPPED, PARKED, SEALED, Task

RECENT = 3
MODES = {
    "simple": "auto-seal mode is on: a verified task is sealed at once",
    "eco": "delegated work has a capped tier",
    "tdd": "a seal needs a test seen failing first",
    "driveCommit": "a drive commits after each seal",
}


def status(board: Board, *, everything: bool) -> None:
    tasks, counts = _tasks(board, everything=everything)
    modes = _modes(board)
    counts["retros awaiting promotion"] = _retros(board)
    counts["follow-ups"] = _followups(board)
    drive = Drive.read(board)
    driving = bool(drive and not drive.limit_reached)
    if driving:
        board.log.add("drive", f"A drive is on; {command('halt')} ends it.")
    if board.folder.has(CONTRACT):
        _goal(board)
    if board.folder is board.top and board.top.has(BRANCHES):
        _branches(board)
    board.log.details = {
        "root": board.folder.path,
        "tasks": [task.as_json() for task in tasks],
        "counts": counts,
        "modes": modes,
        "driving": driving,
    }


def _tasks(board: Board, *, everything: bool) -> tuple[list[Task], dict[str, int]]:
    """Log the table of tasks. Returns the tasks listed, and the count at each stage."""
    in_progress = board.in_progress()
    queued = board.backlog()
    unsealed = {task.name for task in in_progress if task.place == DONE}
    sealed = [name for name in board.sealed_names() if name not in unsealed]
    counts = {"in hand": len(in_progress), "queued": len(queued), SEALED: len(sealed)}
    shown = sealed if everything else sealed[:RECENT]
    tasks = in_progress + queued + [Task(board.folder, DONE, name) for name in shown]
    if everything:
        tasks += board.in_place(DROPPED)
    tally = ", ".join(f"{number:,} {what}" for what, number in counts.items())
    rows = [("#", "task", "stage", "verified", "title"), *map(_row, tasks)] if tasks else None
    board.log.add("tasks", f"Tasks in {board.folder.path}/: {tally}", table=rows)
    return tasks, counts


def _modes(board: Board) -> list[str]:
    """Log the modes that are on, and return their names."""
    for fault in board.config.faults():
        board.log.add("warning", f"config.json: {fault}")
    modes = [mode for mode in MODES if board.config.values.get(mode) is True]
    for mode in modes:
        board.log.add("mode", f"{mode}: {MODES[mode]}.")
    return modes


def _retros(board: Board) -> int:
    """Log and return how many retros await promotion."""
    count = len(retro.awaiting(board))
    if count:
        message = f"{plural(count, 'retro')} awaiting promotion: {command('learn')}"
        board.log.add("retros", message)
    return count


def _followups(board: Board) -> int:
    """Log the open follow-ups, and return their count."""
    later = followups.still_open(board)
    if later:
        lines = "\n".join(f"{key} {clip(text, 100)}" for key, text in later.items())
        board.log.add("followups", f"{plural(len(later), 'open follow-up')}:", quote=lines)
    return len(later)


def _branches(board: Board) -> None:
    from forge_hooks.tasks import merge

    found = merge.branches(board)
    if found:
        how = f"Once git has merged one, {command('merge', 'BRANCH')} folds its tasks in."
        board.log.add("branches", f"Branches with tasks: {', '.join(found)}. {how}", names=found)


def _row(task: Task) -> tuple[object, ...]:
    stage = f"{task.stage} (parked)" if task.place == PARKED else task.stage
    verified = task.outcome if task.place != BACKLOG and task.status else "-"
    return task.plan.number or "-", task.slug, stage, verified, clip(task.title, 70)


def _goal(board: Board) -> None:
    from forge_hooks.tasks.goal.contract import Contract

    contract = Contract.require(board)
    wall = f"; halted at {contract.wall}" if contract.wall else ""
    message = f"Goal: {contract.goal} (round {contract.round} of {contract.cap}{wall})"
    lines = "\n".join(f"{name}: {p}" for name, p in contract.progress.items() if p.state)
    board.log.add("goal", message, wall=contract.wall or None, quote=lines)
