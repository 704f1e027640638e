"""Programs that own git's hooks and rewrite them at each install, so we wire their config."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from forge_hooks.hosts.wiring.managers import husky, lefthook, pre_commit, simple_git_hooks
from forge_hooks.hosts.wiring.plan import WiringPlan


class Manager(Protocol):
    NAME: str

    def config(self, plan: WiringPlan) -> str | None:
        """Where this project keeps the manager's settings. None if it does not use the manager."""

    def is_installed(self, plan: WiringPlan, hook: str) -> bool:
        """Whether git hands this hook to the manager."""

    def runs_ours(self, plan: WiringPlan, hook: str) -> bool:
        """Whether the manager, once installed, runs our check at this hook."""

    def add(self, plan: WiringPlan, hooks: Sequence[str]) -> None:
        """Put our check into the manager's settings, for each hook that lacks it."""

    def remove(self, plan: WiringPlan) -> None:
        """Take out what `add` put in."""


ALL: tuple[Manager, ...] = (husky, lefthook, simple_git_hooks, pre_commit)


def in_charge(plan: WiringPlan) -> Manager | None:
    """The manager that is installed, else the first that the project has settings for."""
    used = [manager for manager in ALL if manager.config(plan)]
    installed = [manager for manager in used if manager.is_installed(plan, "pre-commit")]
    return next(iter(installed or used), None)
