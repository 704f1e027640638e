"""This checkout's pinned goal, and its recent tasks, so that a test run can be tied to one."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from forge_hooks.core import state
from forge_hooks.core.verdict import FAIL, PASS
from forge_hooks.project import evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class JournalEntry(TypedDict):
        text: str
        began: int  # in nanoseconds since 1970


RECORD = "substrate-tasks.json"
GOAL = "goal.json"
VERSION = 1
KEPT = 30
LONGEST = 2000


def pin(root: str, goal: str) -> None:
    state.save_record(root, GOAL, VERSION, {"goal": goal})


def pinned(root: str) -> str | None:
    return (state.load_record(root, GOAL, VERSION) or {}).get("goal")


def clear(root: str) -> None:
    for name in (GOAL, RECORD):
        with suppress(FileNotFoundError):
            os.remove(state.local_path(root, name))


def begin(root: str, text: str) -> None:
    """Note that work on this task starts now, unless it is already the current one."""
    entries = _entries(root)
    if not entries or entries[-1]["text"] != _normal(text):
        entries.append({"text": _normal(text), "began": time.time_ns()})
        with suppress(OSError):  # a read-only checkout has no test runs to tie to a task
            state.save_record(root, RECORD, VERSION, {"tasks": entries[-KEPT:]})


def current(root: str) -> str | None:
    entries = _entries(root)
    return entries[-1]["text"] if entries else None


def failure_of(root: str, text: str) -> evidence.Record | None:
    """The last failed run while this task was the current one, unless a full pass followed."""
    entries = _entries(root) if evidence.has_records(root) else []
    if not any(entry["text"] == _normal(text) for entry in entries):
        return None
    for record in evidence.records(root):
        earlier = [entry for entry in entries if entry["began"] <= int(record.id, 16)]
        if not earlier:
            break
        if earlier[-1]["text"] == _normal(text):
            if record.status == FAIL:
                return record
            if record.status == PASS and not record.partial:
                break
    return None


def _entries(root: str) -> list[JournalEntry]:
    return list((state.load_record(root, RECORD, VERSION) or {}).get("tasks", ()))


def _normal(text: str) -> str:
    return " ".join(text.split())[:LONGEST]
