"""Wiring the floor to `git commit`: through pre-commit where that is used, else as a git hook."""

from __future__ import annotations

from forge_hooks.core import wires
from forge_hooks.hosts.wiring import git_hooks, lefthook, pre_commit_config
from forge_hooks.hosts.wiring.plan import Plan

OWNER, HOOK_ID, WHY = "init", "forge-precommit", "run the commit floor"


def add(plan: Plan) -> None:
    if lefthook.our_jobs(plan, "pre-commit"):
        plan.notes.append("lefthook runs the commit floor, so git's hooks are left to it")
        return
    if git_hooks.is_wired_by_hand(plan):
        plan.notes.append("your own hooks folder runs the commit floor, and is left as it is")
        return
    uses_pre_commit = pre_commit_config.is_used(plan)
    if uses_pre_commit and HOOK_ID not in pre_commit_config.hook_ids(plan):
        entry = pre_commit_config.entry(HOOK_ID, "precommit", wires.COMMIT_HOOKS)
        pre_commit_config.add(plan, OWNER, entry, WHY)
    # pre-commit's default install has no merge hook, and in a fresh clone it has none at all.
    line = git_hooks.command(plan.repo, "precommit") + " || exit $?"
    for hook in wires.COMMIT_HOOKS:
        if uses_pre_commit and git_hooks.is_managed(plan, hook):
            git_hooks.remove(plan, hook, OWNER)
        else:
            git_hooks.add(plan, hook, OWNER, [line], WHY)


def remove(plan: Plan) -> None:
    pre_commit_config.remove(plan, OWNER)
    for hook in wires.COMMIT_HOOKS:
        git_hooks.remove(plan, hook, OWNER)
    if HOOK_ID in pre_commit_config.hook_ids(plan):
        plan.notes.append(f"{pre_commit_config.PATH} names {HOOK_ID} in your own lines, which stay")
