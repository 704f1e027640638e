"""What `forge init` finds in a repository before it wires anything."""

from __future__ import annotations

import json
from dataclasses import dataclass

from forge_hooks.core.config import Config
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command, own_command
from forge_hooks.core.process import Child
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import plural
from forge_hooks.core.verdict import ERROR, WARNING
from forge_hooks.hosts.wiring import managers
from forge_hooks.hosts.wiring.agents import AGENTS, Agent
from forge_hooks.hosts.wiring.plan import WiringPlan
from forge_hooks.project.suites import find_type_checks
from forge_hooks.verify.suite_run import command_of
from forge_hooks.verify.workspace import Workspace

MOST_SECONDS = 30  # for judging every file; a huge repository is not kept waiting


@dataclass
class OldFindings:
    """What `forge precommit --all-files` reports today."""

    errors: int = 0
    warnings: int = 0
    unfinished: str = ""  # why not every file was judged


@dataclass
class CheckCommands:
    """What `forge verify` runs: the command of each suite and type check."""

    commands: list[str]
    obstacles: list[str]  # for each one that cannot start, the cause

    @classmethod
    def of(cls, repo: Repository) -> CheckCommands:
        space = Workspace.of(WorkTree(repo), Config.load(repo.root))
        found = cls([], [])
        for suite in (*space.suites, *find_type_checks(space.snapshot, space.config)):
            try:
                found.commands.append(command_of(space, suite))
            except Incomplete as obstacle:
                found.obstacles.append(f"{suite.runner.name} ({obstacle})")
        return found


@dataclass
class Survey:
    manager: str | None
    agents: list[Agent]
    tests: list[str]  # the command of each suite
    old: OldFindings

    @classmethod
    def of(cls, plan: WiringPlan) -> Survey:
        manager = managers.in_charge(plan)
        agents = [agent for agent in AGENTS.values() if agent.is_used_in(plan.root)]
        name = manager.NAME if manager else None
        tests = CheckCommands.of(plan.repo)
        return cls(name, agents, [*tests.commands, *tests.obstacles], _old_findings(plan.repo))

    def lines(self) -> list[str]:
        agents = ", ".join(agent.title for agent in self.agents)
        no_tests = f"none; name yours with `{forge_command('config', 'test', 'COMMAND')}`"
        return [
            f"hook manager: {self.manager or 'none'}",
            f"agents: {agents or 'no settings of any'}",
            f"tests: {'; '.join(self.tests) or no_tests}",
            f"existing files: {_describe(self.old)}",
        ]


def _old_findings(repo: Repository) -> OldFindings:
    if not repo.tracked("*"):
        return OldFindings()
    floor = Child(own_command("precommit", "--all-files", "--json"), repo.root, ok=(0, 1, 3))
    try:
        report = json.loads(floor.output(MOST_SECONDS))
    except Incomplete as obstacle:
        return OldFindings(unfinished=str(obstacle))
    severities = [finding["severity"] for finding in report["findings"]]
    unfinished = "; ".join(report.get("incomplete", ()))
    return OldFindings(severities.count(ERROR), severities.count(WARNING), unfinished)


def _describe(old: OldFindings) -> str:
    listing = forge_command("precommit", "--all-files")
    if old.unfinished:
        return f"not all judged ({old.unfinished}); `{listing}` does that"
    if not (old.errors or old.warnings):
        return "no findings"
    baseline = forge_command("waive", "--all", "--reason", "baseline")
    return (
        f"{plural(old.errors, ERROR)} and {plural(old.warnings, WARNING)}, which block no commit. "
        f"`{listing}` lists them, and `{baseline}` takes them as a baseline"
    )
