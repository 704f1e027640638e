"""A task's retro: whether it needs one, and which retros still wait to be promoted."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from forge_hooks.tasks.lessons import followups
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Folder, Transaction
from forge_hooks.tasks.store.task import REVIEW, RUN, Task, slug_in, stamped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.tasks.store.record import TaskRecord

FOLDER = "retro"
AUTO = "auto-retro"
PROMOTED = "promoted"
DIVERGED = "⚠"
LESSONS = "Lessons"
FINDINGS = "Accepted findings"
KEPT = "lesson: "  # how a note in the history begins


class Lesson:
    """What is given at a seal: lessons, or the reason to skip the retro, and follow-ups."""

    def __init__(
        self, texts: Sequence[str] = (), skip: str = "", followups: Sequence[str] = ()
    ) -> None:
        self.texts = texts
        self.skip = skip
        self.followups = followups


def decide(record: TaskRecord, edit: Transaction, lesson: Lesson, lane: str) -> str:
    """Write a retro if one is called for, and return the value of the `retro` field."""
    board = record.board
    task = record.task
    found = list(signals(task))
    stated = task.status.get("retro", "")
    typed = markdown.entries(markdown.section(task.read(RUN), LESSONS))
    kept = [note.removeprefix(KEPT) for note in task.history if note.startswith(KEPT)]
    texts = list(dict.fromkeys([*typed, *kept, *lesson.texts]))
    if lesson.skip and found:
        fix = f"say what it taught: {command('done', '--retro', 'LESSON')}"
        raise Stopped("retro-needed", f"the retro cannot be skipped: {found[0]}", fix)
    if not texts and "reopened" not in task.status:
        written = _written_for(record)
        if written:
            return written
    if not (found or texts):
        if markdown.first_word(stated) == "skipped" and not lesson.skip:
            return stated
        return f"skipped (judged: {lesson.skip or 'the work went as planned'})"
    name = f"{FOLDER}/{stamped(task.slug, board.folder.names(FOLDER))}.md"
    parts = {LESSONS: texts, "What happened": found}
    body = "".join(f"\n## {head}\n{markdown.bullets(p)}" for head, p in parts.items() if p)
    marker = f"<!-- {AUTO}: {lane} -->\n" if lane else ""
    edit.write(name, f"{marker}# Retro — {task.title}\n{body}")
    return board.folder.shown(name)


def _written_for(record: TaskRecord) -> str:
    """The path of a retro that was written for this task, or an empty string.

    One from before the task began belongs to an earlier task with the same slug.
    """
    for name, folder in reversed(every(record.board).items()):
        if slug_of(name) == record.task.slug:
            path = f"{FOLDER}/{name}"
            if os.stat(folder.full(path)).st_mtime_ns >= record.facts.get("began", 0):
                return folder.shown(path)
    return ""


def keep_for_seal(board: Board, task: Task, lesson: Lesson) -> Task:
    """Store lessons given before the seal in the task's history, which outlasts another run."""
    if lesson.texts or lesson.followups:
        with board.editing() as edit:
            followups.add(edit, task, lesson.followups)
            for text in lesson.texts:
                task.note(edit, KEPT + text)
    return task.reload()


def signals(task: Task) -> Iterator[str]:
    """A line for each sign that the task did not go as planned."""
    run = task.read(RUN)
    yield from (line for line in markdown.entries(run) if DIVERGED in line)
    for heading in ("Failed attempts", "Rulings"):
        yield from (f"{heading}: {e}" for e in markdown.entries(markdown.section(run, heading)))
    if task.fix_rounds:
        yield f"fix-rounds: {task.fix_rounds}"
    yield from dict.fromkeys(e for e in task.history if e.startswith(("failed:", "reopened:")))
    findings = markdown.entries(markdown.section(task.read(REVIEW), FINDINGS))
    yield from (f"review: {finding}" for finding in findings)


def every(board: Board) -> dict[str, Folder]:
    """Each retro's name, with its folder. The branch's copy hides the top level's."""
    return {name: f for f in board.levels for name in f.names(FOLDER) if name.endswith(".md")}


def awaiting(board: Board) -> dict[str, Folder]:
    """The retros of unattended seals that nobody has looked at."""
    retros = every(board)
    starts = dict[str, bytes]()
    for folder in board.levels:
        starts |= folder.read_heads(FOLDER, [name for name in retros if retros[name] is folder])
    auto = f"<!-- {AUTO}:".encode()
    promoted = f"<!-- {PROMOTED}:".encode()
    names = [name for name, start in starts.items() if auto in start[:40] and promoted not in start]
    return {name: retros[name] for name in sorted(names)}


def slug_of(name: str) -> str:
    return slug_in(name.removesuffix(".md"))
