"""Promoting retros to where later tasks will read them: CONTEXT.md, an ADR or the ledger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import clip, plural
from forge_hooks.tasks.lessons import retro
from forge_hooks.tasks.messages import command, storable
from forge_hooks.tasks.store import markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Transaction
from forge_hooks.tasks.store.plan import slugify
from forge_hooks.tasks.store.task import Task, stamped, today

CONTEXT = "context"
ADR = "adr"
LEDGER = "ledger"
NOWHERE = "none"
CONTEXT_FILE = "CONTEXT.md"
CONTEXT_HEADING = "# Context"
MOST_LISTED = 50


@dataclass
class LessonDraft:
    slug: str
    title: str
    lessons: list[str]
    name: str = ""  # the retro's file name; empty if the retro was skipped
    text: str = ""  # the retro's content


def candidates(board: Board, names: Sequence[str]) -> list[LessonDraft]:
    """The drafts for these tasks or retros. With no names, for each retro that awaits promotion."""
    every = retro.every(board)

    def from_retro(name: str) -> LessonDraft:
        text = every[name].read(f"{retro.FOLDER}/{name}")
        slug = retro.slug_of(name)
        facts = markdown.entries("\n".join(part.body for part in markdown.split(text)[1]))
        lessons = markdown.entries(markdown.section(text, retro.LESSONS)) or facts
        return LessonDraft(slug, markdown.title(text).removeprefix("Retro — "), lessons, name, text)

    def named(name: str) -> list[LessonDraft]:
        found = [from_retro(each) for each in every if retro.slug_of(each) == name]
        if found:
            return found
        task = board.find(name)
        found = [from_retro(each) for each in every if retro.slug_of(each) == task.slug]
        return found or [LessonDraft(task.slug, task.title, [])]

    if names:
        return [candidate for name in dict.fromkeys(names) for candidate in named(name)]
    return list(map(from_retro, retro.awaiting(board)))


def show(board: Board, chosen: list[LessonDraft]) -> None:
    for each in chosen[:MOST_LISTED]:
        quote = markdown.bullets(each.lessons)
        board.log.add("retro", f"{each.slug}: {each.title}", slug=each.slug, quote=quote)
    if chosen:
        how = f"Promote with {command('learn', '--to', 'WHERE')}: context, adr, ledger or none."
        message = f"{plural(len(chosen), 'retro')} to look at. {how}"
    else:
        message = f"No retro awaits promotion; {command('learn', 'TASK')} shows that of any task."
    board.log.add("retros", message, count=len(chosen))


def promote(board: Board, chosen: list[LessonDraft], target: str, wording: Sequence[str]) -> None:
    """Store the lessons in `target`, and mark their retros as promoted.

    `wording` replaces the lessons. It is written once, however many retros it sums up.
    """
    subjects = chosen
    if wording:
        subjects = [LessonDraft(first.slug, first.title, list(wording)) for first in chosen[:1]]
    subjects = [subject for subject in subjects if subject.lessons and target != NOWHERE]
    if not chosen and (wording or target != NOWHERE):
        raise BadInput("no retro awaits promotion; name the task that taught this")
    if any(not (each.name or wording) for each in chosen):
        raise BadInput('a task whose retro was skipped needs its lesson: --text "LESSON"')
    with board.editing() as edit:
        places = {subject.slug: _store(board, edit, subject, target) for subject in subjects}
        for each in chosen:
            if each.name:  # on a branch this copy hides the one at the top level
                marked = markdown.with_marker(each.text, retro.PROMOTED, f"{target}, {today()}")
                edit.write(f"{retro.FOLDER}/{each.name}", marked)
            sealed = board.sealed_as(each.slug) if each.slug in places else []
            if sealed:
                _note_documents(edit, sealed[-1], places[each.slug])
    count = plural(len(chosen), "retro")
    where = ", ".join(dict.fromkeys(places.values()))
    message = f"Promoted {count} to {where}." if where else f"Marked {count} as seen."
    board.log.add("promoted", message, slugs=[each.slug for each in chosen], to=target)


def _store(board: Board, edit: Transaction, subject: LessonDraft, target: str) -> str:
    """Write the lessons, and return where they went."""
    body = storable(markdown.bullets(subject.lessons))
    if target == LEDGER:
        from forge_hooks.memory.ledger import writing
        from forge_hooks.memory.ledger.entries import MOST_TEXT

        for lesson in subject.lessons:
            writing.add(board.root, "lesson", clip(lesson, MOST_TEXT))
        return "the ledger"
    if target == CONTEXT:
        edit.append(CONTEXT_FILE, f"## {subject.title}\n{body}", CONTEXT_HEADING)
        return board.folder.shown(CONTEXT_FILE)
    taken = board.folder.names(ADR) + [name.removeprefix(f"{ADR}/") for name in edit.writes]
    name = f"{ADR}/{stamped(slugify(subject.slug), taken)}.md"
    decision = f"Decided {today()}, in the task {subject.slug}.\n\n{body}"
    edit.append(name, decision, f"# {subject.title}")
    return board.folder.shown(name)


def _note_documents(edit: Transaction, task: Task, place: str) -> None:
    earlier = markdown.entries(task.status.get("docs updated", ""))
    task.set_status(edit, {"docs updated": ", ".join(dict.fromkeys([*earlier, place]))})
