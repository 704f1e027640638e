"""`forge secrets`: the secret gate alone, on a change, a message or the whole history."""

from __future__ import annotations

import os
import sys

from forge_hooks.cli.gate import REPORT_FORMAT, judge_chosen
from forge_hooks.cli.options import CHANGE_OPTIONS, Args, Option, Subcommand, flag, names_a_change
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput, cause_of
from forge_hooks.core.git import Repository
from forge_hooks.core.verdict import Verdict
from forge_hooks.report import emit

SHALLOW = "secrets: this shallow clone holds only part of the history; run `git fetch --unshallow`"


def run(args: Args) -> int:
    modes = args.history + args.pushed + (args.message is not None)
    if not modes:
        return emit(judge_chosen(args, ["secrets"]), args.format)
    if args.paths or names_a_change(args) or modes > 1:
        raise BadInput("--history, --pushed and --message each choose what is read; give only one")
    repo = Repository.find()
    settings = Change.tree(repo, [])
    if args.message is not None:
        return emit(judge_message(settings, args.message or _latest_message(repo)), args.format)
    from forge_hooks.core import history

    if args.pushed:
        revisions = history.outgoing(repo, sys.stdin.read())
        is_on = revisions and settings.config.gate_mode("secrets") != "off"
        return emit(audit(settings, revisions) if is_on else Verdict(), args.format)
    verdict = audit(settings, ["--all"])
    if repo.is_shallow():
        verdict.incomplete.append(SHALLOW)
    return emit(verdict, args.format)


def _latest_message(repo: Repository) -> str:
    """The path of git's draft. pre-commit passes none when its config says `files: ^src/`."""
    drafts = [os.path.join(repo.git_dir, name) for name in ("COMMIT_EDITMSG", "MERGE_MSG")]
    return max(filter(os.path.exists, drafts), key=os.path.getmtime, default=drafts[0])


def judge_message(settings: Change, path: str) -> Verdict:
    from forge_hooks.gates import floor
    from forge_hooks.gates.secrets import search

    try:
        with open(path, "rb") as file:
            draft = file.read()
    except OSError as error:
        raise BadInput(f"cannot read the message: {cause_of(error)}") from None
    verdict = search.check_message(settings, draft)
    if not verdict.findings or settings.config.gate_mode("secrets") == "off":
        return Verdict(incomplete=verdict.incomplete)
    return floor.settle(settings, verdict)


def audit(settings: Change, revisions: list[str]) -> Verdict:
    from forge_hooks.core import history
    from forge_hooks.core.progress import Progress
    from forge_hooks.gates import floor
    from forge_hooks.gates.secrets import search

    with Progress("reading commits", history.count(settings.repo, revisions)) as progress:
        verdict = search.audit(settings, revisions, progress.advance)
    verdict.details["commits"] = progress.done
    return floor.settle(settings, verdict)


COMMAND = Subcommand(
    run,
    *CHANGE_OPTIONS,
    flag("--history", "audit every commit of every branch"),
    flag("--pushed", "in a pre-push hook: judge the commits that git is about to send"),
    Option(
        "--message",
        metavar="FILE",
        nargs="?",
        const="",
        help="in a commit-msg hook: judge the message in FILE",
    ),
    REPORT_FORMAT,
)
