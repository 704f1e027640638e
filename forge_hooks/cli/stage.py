"""What the commands of the pre-action gate share: a task in, text or JSON out."""

from __future__ import annotations

import sys

from forge_hooks.cli.options import Args, Option, print_json
from forge_hooks.core.git import Repository
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import decode
from forge_hooks.report.redact import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    from forge_hooks.substrate.task import Assignment

    Result = TypeVar("Result")

TASK = Option("task", nargs="+", metavar="TASK", help="the task in words; - reads standard input")


def task_of(args: Args) -> Assignment:
    text = decode(sys.stdin.buffer.read()) if args.task == ["-"] else " ".join(args.task)
    tree = WorkTree(Repository.find())
    tree.start_listing()
    # Loaded while git looks at the disk.
    from forge_hooks.substrate.task import Assignment

    return Assignment(tree.repo, text, tree=tree)


def show(
    args: Args, data: Result, lines: Callable[[Result], Iterable[str]], otherwise: str = ""
) -> int:
    """These commands advise, so they exit 0 on any answer."""
    if args.json:
        print_json(redact(data))
    else:
        from forge_hooks.report.substrate import inert

        print(inert(lines(data)) or otherwise)
    return 0
