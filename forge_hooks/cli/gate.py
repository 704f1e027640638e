"""What the gate commands share: choosing the change, judging it and reporting."""

from __future__ import annotations

import os
from collections.abc import Sequence

from forge_hooks.cli.options import CHANGE_OPTIONS, Args, Subcommand, formats, names_a_change
from forge_hooks.core.change import STAGED, TREE, Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.root import relative_to
from forge_hooks.core.verdict import Finding, Verdict
from forge_hooks.report import FORMATS, emit

REPORT_FORMAT = formats(*FORMATS)


def gate_command(*gates: str) -> Subcommand:
    """The command that runs these gates, or with none named, the whole floor."""

    def run(args: Args) -> int:
        return emit(judge_chosen(args, gates or None), args.format)

    return Subcommand(run, *CHANGE_OPTIONS, REPORT_FORMAT)


def judge_chosen(args: Args, gates: Sequence[str] | None) -> Verdict:
    change = chosen_change(args)
    # Loaded while git works.
    from forge_hooks.gates import floor

    verdict = floor.judge(change, gates)
    if gates is None and change.scope == STAGED and change.by_agent:
        verdict.findings += _unasked_for(change)
    if _under_pre_commit(args):
        from forge_hooks.hosts import pre_commit

        paths, unplaced = place_names(change.repo, args.paths)
        verdict.incomplete += unplaced
        if args.filtered and not unplaced:
            pre_commit.drop_excluded(verdict, change, paths)
    return verdict


def _unasked_for(change: Change) -> list[Finding]:
    """The expected values that an agent is about to commit, and that no prompt asked for."""
    from forge_hooks.core.session import Session
    from forge_hooks.hosts.agent import expectations

    session = Session.current(change.repo.root)
    return expectations.at_commit(change, session).findings if session else []


def chosen_change(args: Args) -> Change:
    """The staged change, unless the options or the host say otherwise."""
    repo = Repository.find()
    # pre-commit passes file names whatever the options say.
    named = bool(args.paths) and not os.environ.get("PRE_COMMIT")
    if (args.base is not None) + args.worktree + args.all_files + named > 1:
        raise BadInput("--base, --worktree, --all-files and PATH each choose the change; give one")
    if args.base is not None:
        return Change.range(repo, args.base)
    if args.worktree:
        return Change.worktree(repo)
    if args.all_files:
        return Change.tree(repo)
    if _under_pre_commit(args):
        from forge_hooks.hosts import pre_commit

        paths, _ = place_names(repo, args.paths)
        change = pre_commit.change_for(repo, paths)
        return Change.worktree(repo) if args.changes_only and change.scope == TREE else change
    return Change.tree(repo, files_under(repo, args.paths)) if args.paths else Change.staged(repo)


def files_under(repo: Repository, paths: Sequence[str]) -> list[str]:
    """Each named file, and what git does not ignore in each named folder."""
    files = []
    for given in paths:
        if not os.path.lexists(given):
            raise BadInput(f"{given} does not exist")
        is_folder = os.path.isdir(given)
        path = relative_to(repo.root, os.path.realpath(given) if is_folder else given)
        if path is None:
            raise BadInput(f"{given} is outside the repository")
        files += repo.not_ignored(path) if is_folder else [path]
    return files


def place_names(repo: Repository, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The paths that a hook manager's file names stand for, and why any name has none.

    prek runs the hooks of `api/.pre-commit-config.yaml` in `api/`, and calls `api/k.py` `k.py`.
    """
    paths = []
    faults = []
    for name in names:
        try:
            paths += files_under(repo, [name])
        except BadInput as fault:
            faults.append(f"the hook ran in {os.getcwd()}, where {fault}; it was not checked")
    return paths, faults


def _under_pre_commit(args: Args) -> bool:
    return bool(os.environ.get("PRE_COMMIT")) and not names_a_change(args)
