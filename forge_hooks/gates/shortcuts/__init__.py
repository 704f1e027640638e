"""Work that is green and not done: placeholders, code that serves its tests, checks turned off.

Languages find the shapes. Each rule here says which of them are faults, and how certainly.
"""

from __future__ import annotations

from forge_hooks.core.change import TREE, Change
from forge_hooks.core.verdict import Verdict
from forge_hooks.gates.shortcuts import checks, gaming, unfinished
from forge_hooks.gates.shortcuts.work import Work

RULES = (
    unfinished.placeholders,
    unfinished.elisions,
    unfinished.breakpoints,
    unfinished.duplicates,
    gaming.test_aware_code,
    gaming.special_cases,
    gaming.swallowed_errors,
    gaming.mocked_subjects,
    checks.suppressions,
    checks.settings,
)


def check(change: Change) -> Verdict:
    if change.scope == TREE:  # these are faults of a change, and a whole tree has no "before"
        return Verdict()
    work = Work(change)
    return Verdict(finding for rule in RULES for finding in rule(work))
