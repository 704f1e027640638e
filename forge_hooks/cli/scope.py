"""`forge scope`: independent clusters and coupled files, of a task or of some files."""

from __future__ import annotations

import os

from forge_hooks.atlas import built_atlas
from forge_hooks.cli.options import Args, Option, Subcommand
from forge_hooks.cli.stage import show, task_of
from forge_hooks.core.git import Repository
from forge_hooks.report import substrate as report
from forge_hooks.substrate import scope


def run(args: Args) -> int:
    if all(map(_is_path, args.task)):
        data = scope.of_files(built_atlas(Repository.find()), args.task)
    else:
        data = scope.run(task_of(args))
    return show(args, data, report.scope, "the task names no file or definition in this repository")


def _is_path(word: str) -> bool:
    return os.path.exists(word) or (" " not in word and ("/" in word or "." in word))


COMMAND = Subcommand(run, Option("task", nargs="+", metavar="TASK|FILE", help="a task, or files"))
