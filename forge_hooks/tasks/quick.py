"""The quick lane: a log of changes too small for a plan. It never touches the slot."""

from __future__ import annotations

import re

from forge_hooks.core.verdict import NOT_CONFIGURED
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Folder
from forge_hooks.tasks.store.task import PENDING, today

LOG = "quick/LOG.md"
HEADING = "# Quick log"
# `- Result: pending`. The label may be in any language.
OPEN_RESULT = rf"(?im)^(?![-* ]*+(?:request|decision))([^:\n#]++:[ \t*]*+){PENDING}[ \t]*$"


def begin(board: Board, title: str, decision: str) -> None:
    decision = decision or "small enough to do directly"
    body = markdown.bullets([f"Request: {title}", f"Decision: {decision}", f"Result: {PENDING}"])
    with board.editing() as edit:
        edit.append(LOG, f"## {today()} — {title}\n{body}", HEADING)
    message = f"Logged in {board.folder.shown(LOG)}. Do it, then run {command('quick', '--done')}."
    board.log.add("quick", message, result=PENDING)


def close(board: Board, result: str) -> None:
    """Write the result into the latest entry that is still pending."""
    text = board.folder.read(LOG)
    found = list(re.finditer(OPEN_RESULT, text))
    if not found:
        raise Stopped("empty", "no quick entry is pending", status=NOT_CONFIGURED)
    latest = found[-1]
    with board.editing() as edit:
        edit.write(LOG, text[: latest.end(1)] + result + text[latest.end() :])
    board.log.add("quick", f"Result: {result}", result=result)


def is_open(folder: Folder) -> bool:
    return bool(re.search(OPEN_RESULT, folder.read(LOG)))
