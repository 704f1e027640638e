"""`forge init`: wire the gates into git and the agent."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, Subcommand, flag, print_json
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import printable
from forge_hooks.hosts.wiring import agent_hooks, commit_hooks
from forge_hooks.hosts.wiring.agents import AGENTS, CLAUDE
from forge_hooks.hosts.wiring.plan import WiringPlan


def run(args: Args) -> int:
    plan = WiringPlan(Repository.find())
    named = [AGENTS[name] for name in args.agent or () if name != "none"]
    if args.remove:
        if not named:
            commit_hooks.remove(plan)
        for agent in named if args.agent else AGENTS.values():
            agent_hooks.remove(plan, agent)
    else:
        commit_hooks.add(plan)
        for agent in named if args.agent else [CLAUDE]:
            agent_hooks.add(plan, agent, personal=args.local)
        plan.notes.append(f"`{forge_command('doctor')}` proves each wire")
    if not args.dry_run:
        plan.apply()
    _report(plan, args)
    return 0


def _report(plan: WiringPlan, args: Args) -> None:
    if args.json:
        print_json({"applied": not args.dry_run, "edits": plan.summary(), "notes": plan.notes})
    else:
        edits = plan.describe("would edit" if args.dry_run else "edited")
        print("\n".join(map(printable, (edits or ["nothing to change"]) + plan.notes)))


COMMAND = Subcommand(
    run,
    Option(
        "--agent",
        action="append",
        choices=(*AGENTS, "none"),
        help="may be repeated; default: claude",
    ),
    flag("--local", "wire Claude Code for this checkout only, by absolute path"),
    flag("--dry-run", "say what would change, and change nothing"),
    flag(
        "--remove", "take out everything that `init` put in; with --agent, only that agent's hooks"
    ),
)
