"""`forge spec`: start an OpenSpec contract, lock it, and check the code against the lock."""

from __future__ import annotations

import os

from forge_hooks.cli.gate import REPORT_FORMAT, chosen_change, judge_chosen
from forge_hooks.cli.options import (
    CHANGE_OPTIONS,
    Args,
    Group,
    Option,
    Subcommand,
    names_a_change,
    print_json,
)
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import Verdict
from forge_hooks.gates import floor, spec
from forge_hooks.report import emit


def init(args: Args) -> int:
    from forge_hooks.gates.spec.authoring import scaffold

    created = scaffold(Repository.find(), args.capability)
    if args.json:
        print_json({"created": created})
    else:
        print("\n".join(f"created {path}" for path in created) or "openspec/ is already set up")
        print(f"Write the requirements, then run `{forge_command('spec', 'lock')}`.")
    return 0


def lock(args: Args) -> int:
    from forge_hooks.gates.spec.authoring import relock
    from forge_hooks.report.redact import public
    from forge_hooks.report.text import describe, safe

    locked = relock(Repository.find())
    if args.json:
        accepted, findings = (list(map(public, found)) for found in (locked.accepted, locked.open))
        print_json({"lock": spec.LOCK, **locked.counts, "accepted": accepted, "findings": findings})
        return 0
    for finding in locked.accepted:
        print(f"accepted {finding.rule}: {safe(finding.message)}")
    for finding in locked.open:
        print(describe(finding))
    counts = ", ".join(plural(count, name[:-1]) for name, count in locked.counts.items())
    print(f"locked {counts} in {spec.LOCK}")
    return 0


def check(args: Args) -> int:
    """The work tree, unless the options or pre-commit choose another change."""
    chosen = bool(os.environ.get("PRE_COMMIT")) or names_a_change(args)
    if args.paths and not chosen:
        raise BadInput("the contract is checked as a whole, so `spec check` takes no paths")
    change = chosen_change(args) if chosen else Change.worktree(Repository.find())
    if spec.lock_for(change) is None:
        cause = f"there is no {spec.LOCK}; `{forge_command('spec', 'lock')}` writes it"
        return emit(Verdict(not_configured=cause), args.format)
    verdict = judge_chosen(args, ["spec"]) if chosen else floor.settle(change, spec.check(change))
    return emit(verdict, args.format)


CAPABILITY = Option("capability", nargs="?", help="the name of the spec to start; default: core")
COMMAND = Group(
    {
        "init": Subcommand(init, CAPABILITY, help="write a starting OpenSpec contract"),
        "lock": Subcommand(lock, help="pin the requirements, their symbols and their tests"),
        "check": Subcommand(
            check, *CHANGE_OPTIONS, REPORT_FORMAT, help="report drift from the lock"
        ),
    }
)
