"""`forge secrets`: the secret gate alone, on a change or on the whole history."""

from __future__ import annotations

import sys

from forge_hooks.cli.gate import REPORT_FORMAT, judge_chosen
from forge_hooks.cli.options import CHANGE_OPTIONS, Args, Command, flag, names_a_change
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.verdict import Verdict
from forge_hooks.report import emit

SHALLOW = "secrets: this shallow clone holds only part of the history; run `git fetch --unshallow`"


def run(args: Args) -> int:
    if not (args.history or args.pushed):
        return emit(judge_chosen(args, ["secrets"]), args.format)
    if args.paths or names_a_change(args) or (args.history and args.pushed):
        raise BadInput("--history and --pushed each choose the commits; give one, and nothing else")
    from forge_hooks.core import history

    repo = Repository.find()
    settings = Change.tree(repo, [])
    if args.pushed:
        revisions = history.outgoing(repo, sys.stdin.read())
        is_on = revisions and settings.config.gate_mode("secrets") != "off"
        return emit(audit(settings, revisions) if is_on else Verdict(), args.format)
    verdict = audit(settings, ["--all"])
    if repo.is_shallow():
        verdict.incomplete.append(SHALLOW)
    return emit(verdict, args.format)


def audit(settings: Change, revisions: list[str]) -> Verdict:
    from forge_hooks.core import history
    from forge_hooks.core.progress import Progress
    from forge_hooks.gates import floor
    from forge_hooks.gates.secrets import search

    with Progress("reading commits", history.count(settings.repo, revisions)) as progress:
        verdict = search.audit(settings, revisions, progress.advance)
    verdict.details["commits"] = progress.done
    return floor.settle(settings, verdict)


COMMAND = Command(
    run,
    *CHANGE_OPTIONS,
    flag("--history", "audit every commit of every branch"),
    flag("--pushed", "in a pre-push hook: judge the commits that git is about to send"),
    REPORT_FORMAT,
)
