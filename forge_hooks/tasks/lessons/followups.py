"""`followups.md`: work that a task uncovered and left for later.

A branch sees those of the top level too, and closes one by keeping its own copy of it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from forge_hooks.core.errors import BadInput
from forge_hooks.core.markdown import heading
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Transaction
from forge_hooks.tasks.store.task import Task, today

FILE = "followups.md"
HEADING = "# Follow-ups"
OPENING = "<!-- followup: "
CLOSING = "-->"
OPEN = "status: open"
UNTAKEN = "taken: -"


def parse(text: str) -> dict[str, str]:
    """Each entry by its id: the marker, and the text up to the next marker or heading."""
    parts = [re.split(r"\n#+\s", part)[0].strip() for part in text.split(OPENING)[1:]]
    return {part.partition(" ")[0]: OPENING + part for part in parts}


def still_open(board: Board) -> dict[str, str]:
    """The text of each open follow-up, by its id."""
    return {key: _text(entry) for key, entry in _visible(board).items() if _is_open(entry)}


def add(edit: Transaction, task: Task, texts: Sequence[str]) -> None:
    """Add a follow-up for each text. Commands are often retried, so an open one is not repeated."""
    origin = f"source: {task.safe_slug} | task: {task.plan.number or '-'} | date: {today()}"
    known = {_text(entry) for entry in parse(edit.read(FILE)).values() if _is_open(entry)}
    for text in dict.fromkeys(heading(text)[1] or text for text in texts):  # a heading would end it
        if text not in known:
            key = f"fu-{os.urandom(6).hex()}"
            collect(edit, f"{OPENING}{key} | {origin} | {OPEN} | {UNTAKEN} {CLOSING}\n{text}")


def collect(edit: Transaction, text: str) -> None:
    """Add those entries of a text that are new, and close those that it has closed."""
    known = parse(edit.read(FILE))
    for key, entry in parse(text).items():
        if key not in known:
            edit.append(FILE, entry, HEADING)
        elif _is_open(known[key]) and not _is_open(entry):
            edit.write(FILE, edit.read(FILE).replace(_marker(known[key]), _marker(entry)))


def close(board: Board, edit: Transaction, key: str, taken_by: int | None = None) -> None:
    """Mark a follow-up as taken by the task of that number, or else as dismissed."""
    entry = _visible(board).get(key, "")
    if not _is_open(entry):
        raise BadInput(f"no open follow-up is named {key!r}")
    closed = _marker(entry).replace(OPEN, "status: taken" if taken_by else "status: dismissed")
    closed = closed.replace(UNTAKEN, f"taken: {taken_by or '-'}")
    collect(edit, entry.replace(_marker(entry), closed))


def dismiss(board: Board, key: str) -> None:
    with board.editing() as edit:
        close(board, edit, key)
    board.log.add("dismissed", f"Dismissed the follow-up {key}.")


def _visible(board: Board) -> dict[str, str]:
    entries: dict[str, str] = {}
    for folder in board.levels:
        entries |= parse(folder.read(FILE))
    return entries


def _marker(entry: str) -> str:
    return entry.partition(CLOSING)[0]


def _text(entry: str) -> str:
    return " ".join(entry.partition(CLOSING)[2].split())


def _is_open(entry: str) -> bool:
    return OPEN in _marker(entry)
