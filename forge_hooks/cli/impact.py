"""`forge impact`: the files and tests that a symbol or a file reaches."""

from __future__ import annotations

from forge_hooks.atlas import built_atlas
from forge_hooks.cli.options import Args, Option, Subcommand, flag, formats
from forge_hooks.core.git import Repository
from forge_hooks.core.snapshot import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.source import Symbol

NEEDED_SOON = (
    "atlas.graph", "atlas.impact", "atlas.history", "report.impact", "core.secrets.known",
    "core.secrets.providers", "core.secrets.assignments",
)  # fmt: skip
OPTIONS = (
    flag("--all", "list unlikely tests too, and search all of a large repository"),
    formats("text", "json", "mermaid"),
)


def show(atlas: Atlas, targets: list[Symbol], args: Args, data: Sequence[str] = ()) -> int:
    from forge_hooks.atlas.impact import NORMAL, Impact
    from forge_hooks.report.impact import render

    print(render(Impact(atlas, targets, None if args.all else NORMAL, data=data), args.format))
    return 0


def run(args: Args) -> int:
    tree = WorkTree(Repository.find())
    tree.preload(NEEDED_SOON)
    from forge_hooks.atlas.targets import find_targets

    atlas = built_atlas(tree.repo, tree)
    return show(atlas, [s for target in args.targets for s in find_targets(atlas, target)], args)


COMMAND = Subcommand(
    run,
    Option("targets", nargs="+", metavar="TARGET", help="SYMBOL, FILE or PATH::Qualified.name"),
    *OPTIONS,
)
