"""Folding a merged branch's task folder into that of the current branch."""

from __future__ import annotations

import os
from collections.abc import Iterator

from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import did_you_mean, plural
from forge_hooks.core.verdict import NOT_CONFIGURED
from forge_hooks.tasks import quick
from forge_hooks.tasks.backlog import Numbering, unused
from forge_hooks.tasks.lessons import followups, retro
from forge_hooks.tasks.lessons.promotion import ADR, CONTEXT_FILE, CONTEXT_HEADING
from forge_hooks.tasks.messages import Stopped, command
from forge_hooks.tasks.steps import CONTRACT
from forge_hooks.tasks.store import files, markdown, version
from forge_hooks.tasks.store.board import BRANCHES, Board
from forge_hooks.tasks.store.files import Folder, Transaction
from forge_hooks.tasks.store.task import (
    BACKLOG,
    DONE,
    DROPPED,
    PARKED,
    PLAN,
    SEALED,
    SLOT_FILES,
    Task,
)

FILES = {*SLOT_FILES, CONTRACT, CONTEXT_FILE, followups.FILE}
FOLDERS = {BACKLOG, PARKED, DONE, DROPPED, ADR, retro.FOLDER, "quick"}
RETIRED = f"{ADR}/retired"


def merge(board: Board, branch: str | None) -> None:
    if board.folder is not board.top:
        fix = f"switch to {board.default_branch}, merge with git, and run it there"
        raise Stopped("not-default-branch", "tasks are merged on the default branch", fix)
    source = f"{BRANCHES}/{_chosen(board, branch)}"
    theirs = Folder(board.root, board.top.shown(source))
    files.finish(theirs)
    _require_settled(theirs)
    with board.editing() as edit:
        _merge_context(edit, theirs)
        _merge_followups(edit, theirs)
        _carry_over(edit, quick.LOG, theirs.read(quick.LOG), quick.HEADING)
        for name in filter(theirs.has, (CONTEXT_FILE, followups.FILE, quick.LOG)):
            edit.write(f"{source}/{name}", None)
        for folder in (ADR, RETIRED, retro.FOLDER):
            _merge_folder(edit, source, folder)
        numbering = Numbering(board)
        count = _merge_tasks(edit, source, theirs, numbering)
        _merge_dropped(edit, source, numbering)
    message = f"Merged {plural(count, 'task')} from {theirs.path}/; commit its removal."
    left = theirs.names()
    if left:
        message += f" Left there: {', '.join(left)}."
    board.log.add("merged", message)


def branches(board: Board) -> list[str]:
    """The names of the branches that have a task folder in this checkout."""
    return list(_branches(board.top, BRANCHES))


def _chosen(board: Board, branch: str | None) -> str:
    """The branch to merge. It must be one found on disk, so `../x` cannot lead elsewhere."""
    found = branches(board)
    if branch and branch not in found:
        raise BadInput(f"no tasks are kept for a branch {branch!r}" + did_you_mean(branch, found))
    if not found:
        raise Stopped("empty", "no branch has tasks to merge", status=NOT_CONFIGURED)
    if not branch and len(found) > 1:
        raise BadInput(f"name the branch to merge: {', '.join(found)}")
    return branch or found[0]


def _branches(top: Folder, path: str) -> Iterator[str]:
    """The branches below `path`. A name with a slash, such as `fix/login`, is a nested folder."""
    names = top.names(path)
    inside = (f"{path}/{name}" for name in names if not os.path.islink(top.full(f"{path}/{name}")))
    deeper = [p for p in inside if os.path.isdir(top.full(p))]
    # `fix/done` is a branch, and `fix/done/260101-...` is a task of the branch `fix`.
    holds_tasks = any(FOLDERS.isdisjoint(top.names(p)) for p in deeper if _has_reserved_name(p))
    if path != BRANCHES and (holds_tasks or not FILES.isdisjoint(names)):
        yield path.removeprefix(f"{BRANCHES}/")
    else:
        for folder in deeper:
            yield from _branches(top, folder)


def _has_reserved_name(path: str) -> bool:
    return path.rpartition("/")[2] in FOLDERS


def _require_settled(theirs: Folder) -> None:
    """Raise `Stopped` if the branch has unfinished work."""
    half_sealed = [n for n in theirs.names(DONE) if Task(theirs, DONE, n).stage != SEALED]
    unsettled = [*filter(theirs.has, (*SLOT_FILES, CONTRACT)), *theirs.names(PARKED), *half_sealed]
    if quick.is_open(theirs):
        unsettled.append(quick.LOG)
    if unsettled:
        fix = f"switch to a branch of that name, and finish it or run {command('drop')}"
        raise Stopped("unsettled", f"{theirs.path}/ has unfinished work: {unsettled[0]}", fix)


def _merge_context(edit: Transaction, theirs: Folder) -> None:
    head, sections = markdown.split(theirs.read(CONTEXT_FILE))
    known = markdown.split(edit.read(CONTEXT_FILE))[1]
    ours = {(section.title, section.body.strip()) for section in known}
    _carry_over(edit, CONTEXT_FILE, head, CONTEXT_HEADING)
    for section in sections:
        if (section.title, section.body.strip()) in ours:
            continue
        if any(title == section.title for title, _ in ours):
            fix = f"make the two {CONTEXT_FILE} files agree, then merge again"
            raise Stopped("conflict", f"the branch redefines {section.title!r}", fix)
        edit.append(CONTEXT_FILE, str(section), CONTEXT_HEADING)


def _merge_followups(edit: Transaction, theirs: Folder) -> None:
    text = theirs.read(followups.FILE)
    followups.collect(edit, text)
    notes = text  # what a person wrote between the entries
    for entry in followups.parse(text).values():
        notes = notes.replace(entry, "")
    notes = _untitled(notes, followups.HEADING)
    if notes:
        # Under a heading, since an entry runs on to the next one.
        _carry_over(edit, followups.FILE, f"## From {theirs.path}\n{notes}", followups.HEADING)


def _carry_over(edit: Transaction, name: str, text: str, heading: str) -> None:
    """Add text that the branch has, unless our file holds it already."""
    text = _untitled(text, heading)
    if text not in edit.read(name):
        edit.append(name, text, heading)


def _untitled(text: str, heading: str) -> str:
    """The text without its version marker and its title."""
    first, _, rest = markdown.without_marker(text, version.MARKER).strip().partition("\n")
    return rest.strip() if first == heading else f"{first}\n{rest}".strip()


def _merge_folder(edit: Transaction, source: str, folder: str) -> list[str]:
    """Move a folder's entries, and return their new paths. A name that is taken gets a suffix."""
    top = edit.folder
    moved = []
    taken = {name.lower().removesuffix(".md") for name in top.names(folder)}
    for name in top.names(f"{source}/{folder}"):
        theirs = f"{source}/{folder}/{name}"
        ours = f"{folder}/{name}"
        if ours == RETIRED:
            continue
        is_retro_of_both = folder == retro.FOLDER and top.has(ours)
        if is_retro_of_both and _is_promoted_copy(top.read(theirs), top.read(ours)):
            edit.write(ours, top.read(theirs))
            edit.write(theirs, None)
            continue
        stem = name.removesuffix(".md")
        free = unused(stem, taken)
        taken.add(free.lower())
        moved.append(f"{folder}/{free}{name.removeprefix(stem)}")
        edit.move(theirs, moved[-1])
    return moved


def _is_promoted_copy(theirs: str, ours: str) -> bool:
    """Whether two retros differ only in their `promoted` and version markers."""
    bare = [markdown.without_marker(t, retro.PROMOTED, version.MARKER) for t in (theirs, ours)]
    return bare[0] == bare[1]


def _merge_tasks(edit: Transaction, source: str, theirs: Folder, numbering: Numbering) -> int:
    """Move the sealed and queued tasks, and return their count.

    They are numbered after ours, and a slug that is taken gets a suffix.
    """
    top = edit.folder
    tasks = [Task(theirs, DONE, name) for name in theirs.names(DONE)]
    tasks += [Task(theirs, BACKLOG, n) for n in theirs.names(BACKLOG) if n.lower().endswith(".md")]
    for task in sorted(tasks, key=lambda task: task.plan.number):
        plan = numbering.assign(task.plan.text, task.safe_slug)
        moved = Task(top, task.place, _renamed(task, plan.slug))
        edit.move(f"{source}/{task.path}", moved.path)
        edit.write(moved.file(PLAN), plan.text)
        if task.place == DONE:
            retro_path = task.status.get("retro", "none").replace(theirs.path, top.path)
            moved.set_status(edit, {"slug": plan.slug, "retro": retro_path})
    return len(tasks)


def _renamed(task: Task, slug: str) -> str:
    if task.place == BACKLOG:
        return f"{slug}.md"
    return task.name.removesuffix(task.slug) + slug if task.name.endswith(task.slug) else slug


def _merge_dropped(edit: Transaction, source: str, numbering: Numbering) -> None:
    for path in _merge_folder(edit, source, DROPPED):
        plan = f"{path}/{PLAN}"
        text = edit.read(plan)
        if "task" in markdown.markers(text):
            edit.write(plan, markdown.with_marker(text, "task", next(numbering.numbers)))
