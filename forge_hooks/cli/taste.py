"""`forge taste`: list the visual directions, or pick one."""

from __future__ import annotations

import os

from forge_hooks.cli.options import Args, Option, Subcommand, print_json
from forge_hooks.core import config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import did_you_mean, printable
from forge_hooks.gates.ui import brief
from forge_hooks.gates.ui.tastes import TASTES


def run(args: Args) -> int:
    root = config.find_home()
    if args.name is None:
        _list(config.Config.load(root)["taste"], args.json)
        return 0
    name = args.name.lower()
    if name not in TASTES:
        hint = did_you_mean(name, TASTES) or f"; use {', '.join(TASTES)}"
        raise BadInput(f"there is no taste {args.name!r}{hint}")
    path = os.path.abspath(args.brief) if args.brief else os.path.join(root, "DESIGN.md")
    if os.path.isdir(path):
        raise BadInput(f"{os.path.relpath(path)} is a folder; give --brief the name of a file")
    config.store(root, "taste", name)
    written = brief.write(path, TASTES[name])
    shown = printable(os.path.relpath(path))
    if args.json:
        print_json({"taste": name, "brief": path, "written": written})
    elif written:
        print(f"The taste is {name}. Point your agent's instructions at {shown}, its brief.")
    else:
        print(f"The taste is {name}. {shown} is hand-written, so it was left as it is.")
        print("To have the brief in another file, add --brief FILE.")
    return 0


def _list(chosen: str | None, as_json: bool) -> None:
    if as_json:
        print_json({"taste": chosen, "tastes": {name: t.summary for name, t in TASTES.items()}})
        return
    for name, taste in TASTES.items():
        print(f"{'*' if name == chosen else ' '} {name:11} {taste.summary}")


COMMAND = Subcommand(
    run,
    Option("name", nargs="?", metavar="|".join(TASTES), help="with none, list them"),
    Option("--brief", metavar="FILE", help="where to write the brief; default: DESIGN.md"),
)
