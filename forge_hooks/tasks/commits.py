"""`driveCommit`: one local commit for each seal of a drive. It goes through the hooks."""

from __future__ import annotations

import re

from forge_hooks.core import porcelain, state
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import names
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import clip, printable
from forge_hooks.tasks.messages import Stopped
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.task import Task

DEFAULT_MESSAGE = "{title} (forge task #{task} · {slug})"


def are_allowed(board: Board) -> bool:
    """Whether a new drive may commit. Not in a dirty tree: it would take in unfinished work."""
    if not (_setting(board, "driveCommit", "this drive makes no commits") and board.in_git):
        return False
    tracked = porcelain.is_dirty(board.repo, but=state.FOLDER)
    if tracked or any(not path.startswith(f"{state.FOLDER}/") for path in _untracked(board)):
        board.log.add("warning", "the tree is dirty, so this drive makes no commits")
        return False
    return True


def commit(board: Board, task: Task) -> None:
    try:
        made = porcelain.commit_all(board.repo, _untracked(board), _message(board, task))
    except porcelain.CommitRefused as refusal:
        output = str(refusal)
        board.log.add("hooks", "git refused the commit:", quote=output[-4000:])
        fix = "the task is sealed and its changes are staged; mend them and commit"
        reason = clip(output.partition("\n")[0], 200) or "a hook refused it"
        raise Stopped("fork", f"fork (commit rejected — {reason})", fix) from None
    if made:
        board.log.add("committed", f"Committed {made}; nothing was pushed.", commit=made)


def _message(board: Board, task: Task) -> str:
    template = _setting(board, "driveCommitMessage", "the default message is used")
    values = {"title": task.title, "slug": task.slug, "task": str(task.plan.number or "-")}
    filled = re.sub(r"\{(\w+)\}", lambda match: values[match[1]], str(template or DEFAULT_MESSAGE))
    return "\n".join(map(printable, filled.splitlines()))


def _setting(board: Board, key: str, consequence: str) -> object:
    """The setting's value. If it is invalid, log a warning and return None."""
    try:
        return board.config[key]
    except BadInput as error:
        board.log.add("warning", f"{error}, so {consequence}")
        return None


def _untracked(board: Board) -> list[str]:
    """The untracked files, except the device files of a sandbox, on which `git add` fails."""
    listed = names(board.repo.start_untracked().output())
    return list(filter(WorkTree(board.repo).mode, listed))
