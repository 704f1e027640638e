"""History, commits and set-up, through GitPython. It takes 43 ms to load, so no hook does.

Only its command wrapper is used: its own readers of objects and of the index fail in a SHA-256
repository.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Sequence

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.git import DISTORTING_VARIABLES, PLAIN_OUTPUT, Repository, names
from forge_hooks.core.process import failure
from forge_hooks.core.text import decode

MOST_PATHS = 500  # on one command line


class CommitRefused(Exception):
    """Git made no commit. The message is all that it and its hooks printed."""


def recent_commits(repo: Repository, count: int, pathspecs: Sequence[str] = ()) -> dict[str, str]:
    """The subjects of the last commits by id, newest first. Merges and roots are left out."""
    one_parent = ("--min-parents=1", "--max-parents=1", f"--max-count={count}")
    plain = ("-z", "--format=%H %s", "--no-notes")
    rows = names(_git(repo, "log", *one_parent, *plain, "HEAD", "--", *pathspecs))
    return {commit: subject for commit, _, subject in (row.partition(" ") for row in rows)}


def ever_added(repo: Repository, folder: str) -> list[str]:
    """The paths in a folder that any commit on the way to HEAD added."""
    added = ("-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A", "--full-history")
    return names(_git(repo, "log", *added, "--", folder))


def is_dirty(repo: Repository, but: str) -> bool:
    """Whether a tracked file outside the folder `but` differs from HEAD."""
    return bool(_git(repo, "status", "--porcelain", "-uno", "--", f":!{but}"))


def commit_all(repo: Repository, new_files: Sequence[str], message: str) -> str | None:
    """Commit the tracked changes and these files, through the hooks, and return the short id.

    None if there is nothing to commit.
    """
    _git(repo, "add", "--update")
    for start in range(0, len(new_files), MOST_PATHS):
        _git(repo, "update-index", "--add", "--", *new_files[start : start + MOST_PATHS])
    # Git exits 1 both for "nothing to commit" and for a refusal, so this is asked first.
    if not _git(repo, "diff", "--cached", "--name-only"):
        return None
    status, output, complaint = _run(
        repo, ["commit", "--quiet", "--cleanup=whitespace", "-m", message]
    )
    if status:
        raise CommitRefused(f"{decode(output)}{complaint}".strip())
    return _line(repo, "rev-parse", "--short", "HEAD")


def git_path(repo: Repository, name: str) -> str:
    """Where git keeps something, such as `hooks`. It may be relative to the root."""
    return _line(repo, "rev-parse", "--git-path", name)


def common_dir(repo: Repository) -> str:
    """The git folder that all of the repository's worktrees share."""
    return repo.path(_line(repo, "rev-parse", "--git-common-dir"))


def scope_of_setting(repo: Repository, key: str) -> str:
    """Which config sets a key: `local`, `global` or `system`. Empty if none does."""
    return _line(repo, "config", "--show-scope", key, ok=(0, 1)).partition("\t")[0]


def configured_hooks(repo: Repository, hook: str) -> list[str]:
    """The hooks that git would run. One older than 2.54 has no `hook list`, and names none."""
    return _line(repo, "hook", "list", hook, ok=(0, 1, 129)).splitlines()


def tracked_matching(repo: Repository, patterns: Iterable[str]) -> list[str]:
    """The tracked files that these ignore patterns name."""
    excludes = (f"--exclude={pattern}" for pattern in patterns)
    return names(_git(repo, "ls-files", "-z", "--cached", "--ignored", *excludes))


def _line(repo: Repository, *args: str, ok: Collection[int] = (0,)) -> str:
    return os.fsdecode(_git(repo, *args, ok=ok)).removesuffix("\n")


def _git(repo: Repository, *args: str, ok: Collection[int] = (0,)) -> bytes:
    status, output, complaint = _run(repo, [*PLAIN_OUTPUT, *args])
    if status not in ok:
        raise failure("git", status, complaint)
    return output


def _run(repo: Repository, args: list[str]) -> tuple[int, bytes, str]:
    """The exit status and both streams."""
    try:
        from git import Git
    except ImportError:  # GitPython looks for git as it loads
        raise Incomplete("cannot run git: git was not found") from None
    # GitPython starts from our own variables and sets a locale, which hooks would inherit.
    blanked = dict.fromkeys((*DISTORTING_VARIABLES, "LC_ALL", "LANGUAGE"), "")
    return Git(repo.root).execute(
        ["git", *args],
        env=blanked | repo.env,
        with_extended_output=True,
        with_exceptions=False,
        stdout_as_string=False,
        strip_newline_in_stdout=False,
    )
