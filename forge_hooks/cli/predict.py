"""`forge predict`: the files and tests that the current change reaches."""

from __future__ import annotations

from forge_hooks.atlas import built_atlas
from forge_hooks.atlas.edits import data_in, touched
from forge_hooks.atlas.recorded import Recorded
from forge_hooks.cli.impact import OPTIONS, show
from forge_hooks.cli.options import Args, Option, Subcommand
from forge_hooks.core.change import Change
from forge_hooks.core.git import Repository


def run(args: Args) -> int:
    repo = Repository.find()
    change = Change.worktree(repo, repo.fork_point(args.base) if args.base else "HEAD")
    atlas = built_atlas(repo)
    targets = touched(atlas, change)
    data = data_in(change)
    if not (targets or Recorded(repo.root, (), data).reasons) and args.format == "text":
        print("The change touches no code that the atlas reads.")
        return 0
    return show(atlas, targets, args, data)


COMMAND = Subcommand(
    run,
    Option("--base", metavar="REF", help="take everything since this branch left REF"),
    *OPTIONS,
)
