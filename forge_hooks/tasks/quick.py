"""The quick lane: a log of changes too small for a plan. It never touches the slot."""

from __future__ import annotations

import re

from forge_hooks.core.verdict import NOT_CONFIGURED
from forge_hooks.tasks.account import Stopped, command
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Folder
from forge_hooks.tasks.store.task import PENDING, today

LOG = "quick/LOG.md"
HEADING = "# Quick log"
# The label may be in any language.
OPEN_RESULT = rf"(?im)^(?![-* ]*+(?:request|decision))([^:\n#]++:[ \t*]*+){PENDING}[ \t]*$"


def begin(board: Board, title: str, decision: str) -> None:
    decision = decision or "small enough to do directly"
    body = markdown.bullets([f"Request: {title}", f"Decision: {decision}", f"Result: {PENDING}"])
    with board.editing() as edit:
        edit.append(LOG, f"## {today()} — {title}\n{body}", HEADING)
    told = f"Logged in {board.folder.shown(LOG)}. Do it, then run {command('quick', '--done')}."
    board.account.tell("quick", told, result=PENDING)


def close(board: Board, result: str) -> None:
    """The latest entry that is still pending."""
    text = board.folder.read(LOG)
    found = list(re.finditer(OPEN_RESULT, text))
    if not found:
        raise Stopped("empty", "no quick entry is pending", status=NOT_CONFIGURED)
    with board.editing() as edit:
        edit.write(LOG, text[: found[-1].end(1)] + result + text[found[-1].end() :])
    board.account.tell("quick", f"Result: {result}", result=result)


def is_open(folder: Folder) -> bool:
    return bool(re.search(OPEN_RESULT, folder.read(LOG)))
