"""Husky points git at a generated `_` folder, whose hooks run the team's scripts beside it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from forge_hooks.hosts.wiring import checks, git_hooks
from forge_hooks.hosts.wiring.plan import WiringPlan

NAME = "husky"
FOLDER = ".husky"
# '"prepare": "husky .config/husky"', and before version 9 '"husky install .config/husky"'
CHOSEN_FOLDER = re.compile(r'"(?:prepare|postinstall)": *"[^"]*?\bhusky(?: install)?( [\w./-]+)?')


def config(plan: WiringPlan) -> str | None:
    folder = _scripts(plan)
    return folder.relative_to(plan.root).as_posix() if folder else None


def is_installed(plan: WiringPlan, hook: str) -> bool:
    path = git_hooks.folder(plan.repo) / hook
    if path.parent == _scripts(plan):  # before version 9, git ran the scripts itself
        return True
    return path.parent.parent == _scripts(plan) and git_hooks.is_foreign(plan, path)


def runs_ours(plan: WiringPlan, hook: str) -> bool:
    folder = _scripts(plan)
    return folder is not None and checks.BY_HOOK[hook].is_in(plan.read(folder / hook) or "")


def add(plan: WiringPlan, hooks: Sequence[str]) -> None:
    folder = _scripts(plan)
    assert folder
    for hook in hooks:
        git_hooks.add_check(plan, folder / hook, checks.shared_line(hook))


def remove(plan: WiringPlan) -> None:
    folder = _scripts(plan)
    if folder:
        for hook in checks.BY_HOOK:
            git_hooks.remove_from(plan, folder / hook, git_hooks.INIT)


def _scripts(plan: WiringPlan) -> Path | None:
    """The folder of the team's scripts, whether or not husky is installed yet."""
    hooks = git_hooks.folder(plan.repo)
    if hooks.name == "_" and hooks.is_relative_to(plan.root):
        return hooks.parent
    command = CHOSEN_FOLDER.search(plan.read("package.json") or "")
    if command:
        folder = (plan.root / (command[1] or FOLDER).strip()).resolve()
        return folder if folder.is_relative_to(plan.root) else None
    if (plan.root / FOLDER).is_dir():
        return plan.root / FOLDER
    # A project in a subfolder: 'web/.husky/pre-commit'
    nested = plan.repo.tracked(f":(glob)*/{FOLDER}/*")
    return (plan.root / nested[0]).parent if nested else None
