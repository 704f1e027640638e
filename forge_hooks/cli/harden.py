"""`forge harden`: wire the controls that keep secrets out."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Subcommand, flag, print_json
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.hosts import harden
from forge_hooks.hosts.wiring.plan import WiringPlan
from forge_hooks.report.redact import redact
from forge_hooks.report.text import safe


def run(args: Args) -> int:
    if args.check and args.remove:
        raise BadInput("--check and --remove do not go together")
    plan = WiringPlan(Repository.find())
    gaps = list[str]()
    if args.remove:
        harden.remove(plan)
    else:
        gaps = harden.add(plan)
    applies = not (args.dry_run or args.check)
    if applies:
        plan.apply()
    if args.json:
        print_json(redact({"applied": applies, "edits": plan.summary(), "open": gaps}))
    else:
        print("\n".join(map(safe, _describe(plan, gaps, args))))
    return int(args.check and bool(plan.edits or gaps))


def _describe(plan: WiringPlan, gaps: list[str], args: Args) -> list[str]:
    verb = "needs an edit:" if args.check else "would edit" if args.dry_run else "edited"
    lines = plan.describe(verb)
    if lines and args.check:
        lines.append(f"run `{forge_command('harden')}` to make these edits")
    elif lines and not (args.dry_run or args.remove):
        lines.append(f"`{forge_command('secrets', '--history')}` audits what is already committed")
    return (lines or ["nothing to change"]) + [f"still open: {gap}" for gap in gaps]


COMMAND = Subcommand(
    run,
    flag("--dry-run", "say what would change, and change nothing"),
    flag("--check", "change nothing, and exit 1 if an edit is needed or something is open"),
    flag("--remove", "take out everything that `harden` put in"),
)
