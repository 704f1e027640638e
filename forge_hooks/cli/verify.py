"""`forge verify`: run the tests, and say what they proved."""

from __future__ import annotations

import os
from typing import Any

from forge_hooks import verify
from forge_hooks.cli.gate import REPORT_FORMAT
from forge_hooks.cli.options import Args, Option, Subcommand, flag
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import PASS, Verdict
from forge_hooks.report import emit
from forge_hooks.report.github import print_inert
from forge_hooks.report.terminal import paint, table
from forge_hooks.report.text import safe
from forge_hooks.verify.process import interrupt_when_terminated


def run(args: Args) -> int:
    if args.deep and args.predicted:
        raise BadInput("--deep stands on the whole suite, so it cannot go with --predicted")
    if args.shard and (args.deep or args.predicted):
        raise BadInput("--shard runs only some tests, so it cannot go with --deep or --predicted")
    repo = Repository.find()
    interrupt_when_terminated()
    change = _chosen_change(repo, args)
    # CI trusts no record but those that it is told to.
    force = args.force or (args.base is not None and not args.store)
    shard = None
    if args.shard is not None or args.store:
        from forge_hooks.verify import shards

        shard = None if args.shard is None else shards.Shard.parse(args.shard)
        shards.start_from(repo, args.store or ())
    verdict = verify.run(
        repo, change, deep=args.deep, predicted=args.predicted, force=force, shard=shard
    )
    if args.format == "text":
        for line in _account(verdict):
            print(line)
    elif args.format == "github":
        print_inert("\n".join(_account(verdict)))
    status = emit(verdict, args.format)
    # The report is silent on a pass, unless it has several warnings to count.
    if args.format == "text" and verdict.status == PASS and len(verdict.findings) < 2:
        part = f"shard {args.shard}" if shard else "the predicted tests"
        caveat = f": {part} only, which is not a full pass" if shard or args.predicted else ""
        print(paint(PASS, PASS) + caveat)
    return status


def _chosen_change(repo: Repository, args: Args) -> Change | None:
    if args.staged and args.base is not None:
        raise BadInput("--staged and --base each choose the code to test; give one")
    if args.base is not None:
        return Change.range(repo, args.base)
    if args.staged:
        return Change.staged(repo)
    if os.environ.keys() & {"PRE_COMMIT_FROM_REF", "PRE_COMMIT_REMOTE_NAME"}:
        from forge_hooks.hosts import pre_commit

        return pre_commit.change_for(repo, ())  # a push: what is sent, whatever is on disk
    return None


def _account(verdict: Verdict) -> list[str]:
    """What ran, ahead of the findings."""
    details: dict[str, Any] = verdict.details
    tests = details.get("tests", {})
    lines = []
    for suite in tests.get("suites", ()):
        lines += [f"  {safe(line)}" for line in suite["output"].splitlines()]
        command = paint(safe(suite["command"]), "bold")
        counts = _in_words(suite["counts"])
        lines.append(f"{command}: {counts} ({_effort(suite)})")
    for check in details.get("types", ()):
        old = f", {check['old']:,} from before the change" if check["old"] else ""
        found = f"{plural(check['new'], 'new error')}{old}"
        lines.append(f"{paint(safe(check['command']), 'bold')}: {found} ({check['seconds']:.1f} s)")
    if "reused" in tests:
        lines.append(f"The tests passed at {tests['reused']}; --force runs them again.")
    lenses = details.get("lenses")
    if lenses:
        rows = [
            (lens["name"], lens["status"], f"{lens['seconds']:.1f} s", safe(lens["evidence"]))
            for lens in lenses
        ]
        lines += ["", table(("lens", "status", "time", "evidence"), rows), ""]
    unexamined = details.get("unexamined")
    if unexamined:
        lines.append(f"No lens measured the tests of: {safe(', '.join(unexamined))}")
    return lines


def _effort(suite: dict[str, Any]) -> str:
    seconds = f"{suite['seconds']:.1f} s"
    if not suite["stood"]:
        return seconds
    ran = sum(suite["counts"].values()) - suite["stood"] if suite["counts"] else 0
    return f"{ran:,} ran in {seconds}, {suite['stood']:,} stood"


def _in_words(counts: dict[str, int] | None) -> str:
    if counts is None:
        return "counts unknown"
    return ", ".join(f"{n:,} {fate}" for fate, n in counts.items() if n) or "no test ran"


COMMAND = Subcommand(
    run,
    flag("--deep", "also ask whether the tests would notice a fault in the change"),
    flag("--staged", "test exactly what is staged, in a scratch copy"),
    Option("--base", metavar="REF", help="test HEAD and judge what it adds since REF, as CI does"),
    flag("--predicted", "run only the tests that the change may break; never a full pass"),
    flag("--force", "run every test, even those whose results stand"),
    Option("--shard", metavar="K/N", help="run the Kth of N parts, divided by recorded times"),
    Option(
        "--store",
        action="append",
        metavar="PATH",
        help="merge and trust the results in this file or folder; may be repeated",
    ),
    REPORT_FORMAT,
)
