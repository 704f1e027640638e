"""Starting a contract, and locking it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from forge_hooks.core import state, trust
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import Repository
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.verdict import ERROR, Finding
from forge_hooks.gates.spec import LOCK, contract, lock, lock_for
from forge_hooks.gates.spec.comparison import LockComparison

STARTER = """\
# {capability} Specification

## Purpose

Say here what {capability} is for, who relies on it, and what must stay true as the code changes.

## Requirements

### Requirement: First behaviour

The system SHALL do what this sentence is replaced with. Put a function or a class in backticks to
pin its signature.

#### Scenario: The usual case

- **WHEN** something happens
- **THEN** the result can be observed
"""
# Locking mends neither of these, so it does not accept them.
STANDING_RULES = ("symbol-missing", "scenario-untested")


@dataclass
class Locked:
    entries: dict[str, lock.Entry]
    accepted: list[Finding]  # the drift from the earlier lock
    open: list[Finding]

    @property
    def counts(self) -> dict[str, int]:
        entries = self.entries.values()
        symbols = {name for entry in entries for name in entry["symbols"]}
        tests = {name for entry in entries for name in lock.places(entry)} - symbols
        return {"requirements": len(entries), "symbols": len(symbols), "tests": len(tests)}


def scaffold(repo: Repository, capability: str | None) -> list[str]:
    """Write what is missing, and return its paths. No file is ever replaced."""
    if capability is not None and not re.fullmatch(r"[a-z0-9]+([-/][a-z0-9]+)*", capability):
        raise BadInput(f"{capability!r} is not a capability's name; use one like user-login")
    files = {"openspec/changes/archive/.gitkeep": ""}
    if not os.path.lexists(repo.path("openspec/config.yml")):
        files["openspec/config.yaml"] = "schema: spec-driven\n"
    if capability or not any(map(contract.is_spec, WorkTree(repo).entries)):
        capability = capability or "core"
        files[f"{contract.SPECS}{capability}/spec.md"] = STARTER.format(capability=capability)
    missing = sorted(path for path in files if not os.path.lexists(repo.path(path)))
    for path in missing:
        if not os.path.realpath(repo.path(path)).startswith(os.path.realpath(repo.root) + os.sep):
            raise BadInput(f"{path} lies behind a symbolic link that leaves the repository")
        state.write_atomically(repo.path(path), files[path].encode())
    return missing


def relock(repo: Repository) -> Locked:
    """Pin the work tree. Only a person may replace a lock with one that differs."""
    change = Change.worktree(repo)
    comparison = LockComparison(change)
    requirements = contract.read(change.after, change.after.entries)
    earlier = lock_for(change)
    if not requirements and earlier is None:
        start = forge_command("spec", "init")
        raise BadInput(f"{contract.SPECS} holds no requirement to lock; `{start}` writes one")
    entries = {
        key: lock.entry_for(requirement, comparison.symbols, comparison.ties)
        for key, requirement in requirements.items()
    }
    drift = comparison.findings(lock.parse(earlier), requirements) if earlier else ()
    accepted = [f for f in drift if f.severity == ERROR and f.rule not in STANDING_RULES]
    if earlier and entries != lock.parse(earlier):
        trust.require_person("change the spec lock")
    with state.lock(repo.root, "spec"):
        content = lock.save(repo.root, earlier, entries)
    if not change.by_agent:
        trust.approve(repo.root, LOCK, content)
    return Locked(entries, accepted, list(comparison.findings(entries, requirements)))
