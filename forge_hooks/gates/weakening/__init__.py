"""Tests that a change makes weaker.

`losses` reports what became of the tests themselves, and `narrowing` the settings and scripts
that keep them from running. Neither is loaded for a change that cannot concern it.
"""

from __future__ import annotations

from forge_hooks.core.change import TREE, Change
from forge_hooks.core.verdict import Finding, Severity, Verdict
from forge_hooks.project.files import may_hold_tests
from forge_hooks.runners import steered_by

FIX = "restore it and mend the code; if the change is meant, the user can waive this finding"


def check(change: Change) -> Verdict:
    if change.scope == TREE:
        return Verdict()
    findings = _findings(change.sides[0] if change.sides else change, change.conduct_severity)
    for side in change.sides[1:]:  # a merge answers only for what none of its parents did
        if findings:
            shared = {(f.rule, f.path, f.symbol) for f in _findings(side, change.conduct_severity)}
            findings = [f for f in findings if (f.rule, f.path, f.symbol) in shared]
    return Verdict(findings)


def _findings(change: Change, severity: Severity) -> list[Finding]:
    findings: list[Finding] = []
    if any(map(may_hold_tests, change.judged)):
        from forge_hooks.gates.weakening import losses

        findings += losses.findings(change, severity)
    if any(steered_by(file.path) for file in change.judged):
        from forge_hooks.gates.weakening import narrowing

        findings += narrowing.findings(change, severity)
    return findings
