"""Wiring `git commit`: through the project's hook manager, or else as git's own hooks."""

from __future__ import annotations

import re

from forge_hooks.core import hook_files
from forge_hooks.hosts.wiring import checks, git_hooks, managers
from forge_hooks.hosts.wiring.commit_floor import PRE_COMMIT_CALL, receipt
from forge_hooks.hosts.wiring.managers import Manager, pre_commit
from forge_hooks.hosts.wiring.plan import WiringPlan

RECEIPT = "`forge init` wired this clone. A session says so if the pre-commit hook is gone.\n"


def add(plan: WiringPlan) -> None:
    manager = managers.in_charge(plan)
    configured = [hook for hook in checks.BY_HOOK if git_hooks.configured(plan.repo, hook)]
    if configured:
        plan.notes.append(f"git's config already runs the gates at {', '.join(configured)}")
    if manager:
        _add_to_manager(plan, manager, [hook for hook in checks.BY_HOOK if hook not in configured])
    for hook in checks.BY_HOOK:
        is_managed = manager and manager.is_installed(plan, hook) and manager.runs_ours(plan, hook)
        path = git_hooks.folder(plan.repo) / hook
        if hook not in configured and not is_managed:
            _add_to_git(plan, hook, manager)
        elif not manager or path.parent != plan.root / (manager.config(plan) or ""):
            git_hooks.remove_from(plan, path, git_hooks.INIT)  # or the check would run twice
    if manager or git_hooks.is_shared(plan.repo, git_hooks.folder(plan.repo)):
        git_hooks.add_launcher(plan)
    plan.write(receipt(plan.repo.root), RECEIPT, "remember that this clone is wired")


def remove(plan: WiringPlan) -> None:
    for hook in checks.BY_HOOK:
        git_hooks.remove_from(plan, git_hooks.folder(plan.repo) / hook, git_hooks.INIT)
    for manager in managers.ALL:
        manager.remove(plan)
        config = manager.config(plan)
        if config and _still_names_us(plan, manager, config):
            plan.notes.append(f"{config} runs the commit floor in your own lines, which stay")
    plan.write(git_hooks.launcher(plan.repo), None, "take the gates out")
    plan.write(receipt(plan.repo.root), None, "forget that this clone was wired")


def _still_names_us(plan: WiringPlan, manager: Manager, config: str) -> bool:
    # A config that never mentions us is not parsed, so its faults do not stop a removal.
    text = plan.read(config)
    return (text is None or "forge" in text) and manager.runs_ours(plan, "pre-commit")


def _add_to_manager(plan: WiringPlan, manager: Manager, hooks: list[str]) -> None:
    manager.add(plan, hooks)
    config = manager.config(plan) or ""
    settings = plan.read(config) or plan.read(f"{config}/pre-commit") or ""
    # A husky script that says 'pre-commit run' would reach the floor twice.
    if manager is not pre_commit and re.search(PRE_COMMIT_CALL, settings):
        pre_commit.remove(plan)
    plan.notes.append(f"{manager.NAME} runs the gates from {config}; commit that for your team")


def _add_to_git(plan: WiringPlan, hook: str, manager: Manager | None) -> None:
    """Wire git's own hook. Under a manager, it stands in until the manager's next install."""
    hooks = git_hooks.folder(plan.repo)
    check = checks.BY_HOOK[hook]
    if git_hooks.personal_scope(plan.repo):
        if not manager and not git_hooks.is_wired_by_hand(plan, hooks / "pre-commit"):
            git_hooks.refuse_personal_folder(plan.repo, hook)
        if not git_hooks.is_wired_by_hand(plan, hooks / hook):
            plan.notes.append(f"{hooks / hook} serves every repository, and is left unwired")
        return
    git_hooks.make_room(plan, hook, git_hooks.INIT)
    line = git_hooks.command(plan.repo, check.command)
    git_hooks.add_check(
        plan, hooks / hook, f'{line} "$1"' if hook == hook_files.MESSAGE_HOOK else line
    )
