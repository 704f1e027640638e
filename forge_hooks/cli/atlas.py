"""`forge atlas`: build the code graph, and look things up in it."""

from __future__ import annotations

import sys

from forge_hooks.atlas import built_atlas
from forge_hooks.atlas.targets import find_targets, from_root
from forge_hooks.cli.options import Args, Group, Option, Subcommand, flag, print_json
from forge_hooks.core import untracked
from forge_hooks.core.git import Repository
from forge_hooks.core.text import plural
from forge_hooks.report.redact import redact
from forge_hooks.report.text import safe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.source import Symbol

MOST_SHOWN = 10


def build(args: Args) -> int:
    repo = Repository.find()
    if args.idle:
        from forge_hooks.atlas import background

        background.build(repo)
        return 0
    from threading import Thread

    atlas = built_atlas(repo)
    from forge_hooks.atlas import export

    keeping = Thread(
        target=None if untracked.is_kept(repo) else untracked.keep_folders, args=[repo]
    )
    keeping.start()  # git has the other core while we export
    atlas.index.check()
    summary = export.write(atlas)
    keeping.join()
    if args.json:
        print_json(redact({"path": export.PATH, **vars(summary)}))
        return 0
    for path, cause in summary.skipped.items():
        print(f"{safe(path)} is left out: {cause}", file=sys.stderr)
    counts = f"{plural(summary.definitions, 'definition')} in {plural(summary.files, 'file')}"
    print(f"{export.PATH}: {counts} ({summary.parsed:,} parsed now)")
    return 0


def has(args: Args) -> int:
    atlas = built_atlas(Repository.find())
    name = from_root(atlas, args.symbol)
    found = atlas.definitions(name) or atlas.modules(name)
    nearest = [] if found else atlas.nearest(name)
    if args.json:
        described = list(map(_describe, found))
        print_json(redact({"found": bool(found), "definitions": described, "nearest": nearest}))
    elif found:
        print("\n".join(map(_place, found[:MOST_SHOWN])))
        if len(found) > MOST_SHOWN:
            print(f"... and {len(found) - MOST_SHOWN:,} more; --json lists them all")
    else:
        hint = f"; nearest: {', '.join(nearest)}" if nearest else ""
        print(safe(f"{args.symbol} is not defined in this repository{hint}"))
    return 0 if found else 1


def query(args: Args) -> int:
    found = built_atlas(Repository.find()).search(args.term, max(args.limit, 1))
    if args.json:
        print_json(redact({"definitions": list(map(_describe, found))}))
    else:
        rows = [f"{_place(symbol)}  {safe(symbol.signature)}".rstrip() for symbol in found]
        print("\n".join(rows) or safe(f"no definition's name holds {args.term}"))
    return 0


def callers(args: Args) -> int:
    from forge_hooks.report.impact import describe_hop, hop_as_json

    atlas = built_atlas(Repository.find())
    found = (use for target in find_targets(atlas, args.symbol) for use in atlas.callers(target))
    uses = list({(use.user, use.used.address): use for use in found}.values())
    if args.json:
        print_json(redact({"callers": list(map(hop_as_json, uses))}))
    else:
        print("\n".join(map(describe_hop, uses)) or safe(f"nothing uses {args.symbol}"))
    return 0


def _place(symbol: Symbol) -> str:
    return safe(f"{symbol.path}:{symbol.line}: {symbol.kind} {symbol.name}".rstrip())


def _describe(symbol: Symbol) -> dict[str, object]:
    fields = ("name", "kind", "path", "line", "end", "signature", "parameters", "doc", "bases")
    return {field: getattr(symbol, field) for field in fields}


SYMBOL = Option("symbol", metavar="SYMBOL", help="name, Class.name, module.name or PATH::name")
COMMAND = Group(
    {
        "build": Subcommand(
            build,
            flag("--idle", "the background build that a hook launches; not for use by hand"),
            help="read the code, and write .forge/atlas.json",
        ),
        "has": Subcommand(has, SYMBOL, help="exit 0 if a symbol is defined, and 1 if it is not"),
        "query": Subcommand(
            query,
            Option("term", metavar="TERM", help="part of a name, in any letter case"),
            Option("--limit", type=int, default=30, metavar="N", help="default: 30"),
            help="list the definitions whose name holds a term",
        ),
        "callers": Subcommand(callers, SYMBOL, help="list the places that use a symbol"),
    }
)
