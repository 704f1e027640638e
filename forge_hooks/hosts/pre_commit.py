"""Working out what pre-commit or prek is asking about, since neither says so outright."""

from __future__ import annotations

import os
from collections.abc import Sequence

from forge_hooks.core.change import TREE, Change
from forge_hooks.core.git import Repository
from forge_hooks.core.verdict import Verdict


def change_for(repo: Repository, paths: Sequence[str]) -> Change:
    """The change to judge. `paths` are the files that the host passed, as git names them."""
    tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    base = os.environ.get("PRE_COMMIT_FROM_REF")
    is_push = "PRE_COMMIT_REMOTE_NAME" in os.environ
    if base and (not is_push or repo.merge_base(base, tip)):
        return Change.range(repo, base, tip)
    if is_push:  # it holds the root commit, or replaces the whole history
        return Change.between(repo, None, repo.resolve(tip) or tip)
    staged = Change.staged(repo)
    if "GIT_INDEX_FILE" in os.environ or _is_plain_run(staged, paths):
        return staged
    # With no names and nothing staged, a pass would say that nothing was checked.
    return Change.tree(repo, paths or None)


def _is_plain_run(staged: Change, paths: Sequence[str]) -> bool:
    """`run` names staged files and sets other edits aside; `--all-files` and `--files` do not."""
    if not staged.files or not staged.by_path.keys() >= set(paths):
        return False
    return set(paths).isdisjoint(staged.after.differing_on_disk())


def drop_excluded(verdict: Verdict, change: Change, paths: Sequence[str]) -> None:
    """Honour `exclude:` and `files:`: a changed file that the host did not pass is not reported.

    The whole change is still judged, because a long list of names arrives in several calls.
    """
    # In a merge the host passes only the files that had conflicts.
    if change.scope == TREE or change.sides:
        return
    not_passed = {file.path for file in change.files if file.is_regular}.difference(paths)
    # The host also omits what is not on disk, as in a push of a branch that is not checked out.
    excluded = {path for path in not_passed if os.path.lexists(change.repo.path(path))}
    verdict.findings = [finding for finding in verdict.findings if finding.path not in excluded]
