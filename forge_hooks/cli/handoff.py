"""`forge handoff`: leave a note for the next session."""

from __future__ import annotations

from forge_hooks.cli.options import Args, Option, Subcommand, print_json
from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository
from forge_hooks.memory import handoff


def run(args: Args) -> int:
    change = Change.worktree(Repository.find())
    status = handoff.write(change, args.done, args.next or [], args.blocked)
    if args.json:
        print_json({"path": handoff.PATH, "evidence": status, "blocked": bool(args.blocked)})
    else:
        print(f"Wrote {handoff.PATH}. Evidence: {status}.")
    return 0


COMMAND = Subcommand(
    run,
    Option("done", nargs="*", metavar="DONE", help="what was done"),
    Option("--next", action="append", metavar="TEXT", help="what comes next; may be repeated"),
    Option("--blocked", metavar="WHY", help="stop without evidence, and say why"),
)
