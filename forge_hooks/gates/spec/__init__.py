"""Drift from a locked OpenSpec contract.

`contract` reads the requirements, `symbols` and `ties` find the code and the tests that they name,
`lock` pins all three, and `drift` compares a snapshot with the pins.
"""

from __future__ import annotations

from forge_hooks.core.change import STAGED, Change
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.verdict import Verdict

LOCK = ".forge/spec-lock.json"


def check(change: Change) -> Verdict:
    """A commit is checked against the pins that it touches, and any other change against all."""
    lock = lock_for(change)
    if lock is None:
        return Verdict()
    from forge_hooks.gates.spec import drift

    return Verdict(drift.of_change(change, lock, touched_only=change.scope == STAGED))


def lock_for(change: Change) -> bytes | None:
    """The lock that applies. An agent's own counts only where there was none before it."""
    trusted = change.trusted(LOCK)
    return WorkTree(change.repo).read(LOCK) if trusted is None and change.by_agent else trusted
