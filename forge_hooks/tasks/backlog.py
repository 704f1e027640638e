"""Queueing a plan, and dropping a task."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping
from itertools import count

from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import require_lossless
from forge_hooks.tasks.lessons import followups
from forge_hooks.tasks.messages import Stopped, command, storable
from forge_hooks.tasks.store import files, markdown
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.files import Transaction
from forge_hooks.tasks.store.plan import SLUG, Plan, is_slug, slugify
from forge_hooks.tasks.store.task import BACKLOG, DROPPED, SEALED, Task


class Numbering:
    """Hands out slugs and numbers that no task of the board has yet."""

    def __init__(self, board: Board) -> None:
        tasks = board.everything()
        self.slugs = {task.slug.lower() for task in tasks}
        self.slugs |= {name.lower().removesuffix(".md") for name in board.folder.names(BACKLOG)}
        self.numbers = count(max((task.plan.number for task in tasks), default=0) + 1)

    def assign(self, text: str, slug: str) -> Plan:
        """The plan with a free slug, based on `slug`, and the next number."""
        slug = unused(slug, self.slugs)
        self.slugs.add(slug.lower())
        text = markdown.with_marker(markdown.without_marker(text, SLUG), SLUG, slug, at=0)
        return Plan(markdown.with_marker(text, "task", next(self.numbers)))


def unused(name: str, taken: Collection[str]) -> str:
    """The first of `name`, `name-2`, `name-3`, ... that is not taken.

    `taken` must be in lower case, because some file systems ignore case.
    """
    names = (name if n == 1 else f"{name}-{n}" for n in count(1))
    return next(name for name in names if name.lower() not in taken)


def queue(board: Board, edit: Transaction, numbering: Numbering, text: str) -> Plan:
    """Validate a plan and add it to the backlog. Returns it with its slug and number."""
    draft = Plan(text)
    if not draft.title:
        raise BadInput("the plan needs a title: a line that begins with `# `")
    if draft.slug and not is_slug(draft.slug):
        raise BadInput(f"{draft.slug!r} cannot be a slug: use letters, digits and hyphens")
    plan = numbering.assign(text, draft.slug or slugify(draft.title))
    if board.config["tdd"] and "tdd" not in plan.markers:
        plan = Plan(markdown.with_marker(plan.text, "tdd", "on"))
    plan.require_valid("the plan")
    edit.write(f"{BACKLOG}/{plan.slug}.md", plan.text.rstrip() + "\n")
    followup = plan.markers.get("followup-id")
    # A plan with a number was queued before, and may have closed its follow-up then.
    if followup and (not draft.number or followup in followups.still_open(board)):
        followups.close(board, edit, followup, plan.number)
    return plan


def read_plan(path: str) -> str:
    """A plan that the user wrote, from a file or, for `-`, from standard input."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb") as file:
            content = file.read(files.MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if len(content) > files.MOST_BYTES:
        raise BadInput(f"{path} is over the limit of 10 MB")
    require_lossless(content, path)
    return storable(files.as_text(content, path))


def ask(board: Board, text: str, markers: Mapping[str, str | None], *, for_goal: bool) -> Task:
    """Queue a plan and return its task. Each of `markers` that has a value replaces the plan's."""
    for key, value in markers.items():
        if value:
            text = markdown.with_marker(text, key, value)
    with board.editing() as edit:
        plan = queue(board, edit, Numbering(board), text)
        if for_goal:
            from forge_hooks.tasks.goal.contract import Contract

            Contract.require(board).save(edit, joining=[plan.slug])
    task = Task(board.folder, BACKLOG, f"{plan.slug}.md")
    message = f"Queued #{plan.number} {plan.slug} in {board.folder.shown(task.path)}."
    board.log.add("queued", message, **task.as_json())
    return task


def drop(board: Board, task: Task, reason: str) -> None:
    """Move a task's files to `dropped/`. Its changes to the code are left alone."""
    if task.stage in (SEALED, DROPPED):
        fix = f"{command('reopen', task.slug)} undoes a seal" if task.stage == SEALED else ""
        raise Stopped("not-open", f"{task.slug} is {task.stage}", fix)
    taken = [name.lower() for name in board.folder.names(DROPPED)]
    name = unused(task.slug if is_slug(task.slug) else slugify(task.slug), taken)
    with board.editing() as edit:
        dropped = task.move(edit, DROPPED, name)
        dropped.note(edit, f"dropped while {task.stage}: {reason}")
    message = f"Dropped {task.slug} into {board.folder.shown(dropped.path)}; no code was touched."
    board.log.add("dropped", message, **dropped.as_json())
