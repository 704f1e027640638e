"""`forge init`: wire the gates into git and the agent."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, Subcommand, flag, print_json
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import printable
from forge_hooks.hosts.wiring import agent_hooks, commit_hooks
from forge_hooks.hosts.wiring.agents import AGENTS, CLAUDE, Agent
from forge_hooks.hosts.wiring.plan import WiringPlan
from forge_hooks.hosts.wiring.survey import Survey


def run(args: Args) -> int:
    plan = WiringPlan(Repository.find())
    named = [AGENTS[name] for name in args.agent or () if name != "none"]
    found: list[str] = []
    if args.remove:
        if not named:
            commit_hooks.remove(plan)
        for agent in named if args.agent else AGENTS.values():
            agent_hooks.remove(plan, agent)
    else:
        survey = Survey.of(plan)
        found = survey.lines()
        plan.has_old_faults = bool(survey.old.errors or survey.old.unfinished)
        commit_hooks.add(plan)
        for agent in named if args.agent else [CLAUDE]:
            agent_hooks.add(plan, agent, personal=args.local)
        if not (args.agent or args.local):
            _add_others(plan, survey.agents)
        plan.notes.append(f"`{forge_command('doctor')}` proves each wire")
    if not args.dry_run:
        plan.apply()
    _report(plan, found, args)
    return 0


def _add_others(plan: WiringPlan, agents: list[Agent]) -> None:
    """Nobody asked for these by name, so settings that cannot be edited stop nothing else."""
    for agent in agents:
        if agent is not CLAUDE:
            try:
                agent_hooks.add(plan, agent)
            except BadInput as fault:
                plan.notes.append(f"{agent.title} is not wired: {fault}")


def _report(plan: WiringPlan, found: list[str], args: Args) -> None:
    if args.json:
        done = {"applied": not args.dry_run, "edits": plan.summary(), "notes": plan.notes}
        print_json({"found": found, **done})
    else:
        edits = plan.describe("would edit" if args.dry_run else "edited") or ["nothing to change"]
        print("\n".join(map(printable, found + edits + plan.notes)))


COMMAND = Subcommand(
    run,
    Option(
        "--agent",
        action="append",
        choices=(*AGENTS, "none"),
        help="may be repeated; default: claude, and each that the project has settings for",
    ),
    flag("--local", "wire Claude Code for this checkout only, by absolute path"),
    flag("--dry-run", "say what would change, and change nothing"),
    flag(
        "--remove", "take out everything that `init` put in; with --agent, only that agent's hooks"
    ),
)
