"""`driveCommit`: one local commit for each seal of a drive. It goes through the hooks."""

from __future__ import annotations

import os
import re

from forge_hooks.core import state
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import names
from forge_hooks.core.snapshot import UNTRACKED, WorkTree
from forge_hooks.core.text import clip, decode, printable
from forge_hooks.tasks.account import Stopped
from forge_hooks.tasks.store.board import Board
from forge_hooks.tasks.store.task import Task

DEFAULT_MESSAGE = "{title} (forge task #{task} · {slug})"


def are_possible(board: Board) -> bool:
    """Asked as a drive starts: its commits must not sweep up someone's unfinished work."""
    if not (_setting(board, "driveCommit", "this drive makes no commits") and board.in_git):
        return False
    tracked = board.repo.git("status", "--porcelain", "-uno", "--", f":!{state.FOLDER}")
    if tracked or any(not path.startswith(f"{state.FOLDER}/") for path in _untracked(board)):
        board.account.tell("warning", "the tree is dirty, so this drive makes no commits")
        return False
    return True


def commit(board: Board, task: Task) -> None:
    repo = board.repo
    repo.git("add", "--update")
    repo.git("update-index", "--add", "-z", "--stdin", feed=_listing(_untracked(board)))
    # Git exits 1 both for "nothing to commit" and for a refusal, so this is asked first.
    if not repo.git("diff", "--cached", "--name-only"):
        return
    git = repo.start("commit", "--quiet", "--cleanup=whitespace", "-m", _message(board, task))
    output = decode(b"".join(git.process.communicate())).strip()
    if git.process.returncode:
        board.account.tell("hooks", "git refused the commit:", quote=output[-4000:])
        fix = "the task is sealed and its changes are staged; mend them and commit"
        reason = clip(output.partition("\n")[0], 200) or "a hook refused it"
        raise Stopped("fork", f"fork (commit rejected — {reason})", fix)
    made = repo.ask("rev-parse", "--short", "HEAD")
    board.account.tell("committed", f"Committed {made}; nothing was pushed.", commit=made)


def _message(board: Board, task: Task) -> str:
    template = _setting(board, "driveCommitMessage", "the default message is used")
    values = {"title": task.title, "slug": task.slug, "task": str(task.plan.number or "-")}
    filled = re.sub(r"\{(\w+)\}", lambda match: values[match[1]], str(template or DEFAULT_MESSAGE))
    return "\n".join(map(printable, filled.splitlines()))


def _setting(board: Board, key: str, consequence: str) -> object:
    try:
        return board.config[key]
    except BadInput as error:
        board.account.tell("warning", f"{error}, so {consequence}")
        return None


def _untracked(board: Board) -> list[str]:
    """Without the device files of an agent's sandbox, on which `git add --all` fails."""
    return list(filter(WorkTree(board.repo).mode, names(board.repo.git(*UNTRACKED))))


def _listing(paths: list[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
