"""Keeping secrets out of a repository and away from its agent.

Each control is a module with `add(plan)`, `remove(plan)`, and `gaps(plan)` for what stays open
once the plan is applied.
"""

from __future__ import annotations

from forge_hooks.hosts.harden import ignores, sandbox, scans
from forge_hooks.hosts.wiring.plan import WiringPlan

CONTROLS = (scans, ignores, sandbox)


def add(plan: WiringPlan) -> list[str]:
    """Plan every control, and return what is still open."""
    for control in CONTROLS:
        control.add(plan)
    return [gap for control in CONTROLS for gap in control.gaps(plan)]


def remove(plan: WiringPlan) -> None:
    for control in CONTROLS:
        control.remove(plan)
