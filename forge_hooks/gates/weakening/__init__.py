"""Tests that a change makes weaker, and changed tests that count as evidence.

Each part imports only from those below it:

    losses/     what became of the tests, and whether the change excuses it
    evidence    which changed tests are real
    runners/    the settings and scripts that decide which tests run
    revision    the tests on both sides of a change, each paired with its earlier self
    suite       the tests of one snapshot, with the work of their helpers counted in
    readers/    the files of each language, read into the model
    model/      what a test is, in any language
    files       which files concern the gate; all that is loaded for a change that has none
"""

from __future__ import annotations

from forge_hooks.core.change import TREE, Change
from forge_hooks.core.verdict import Finding, Verdict
from forge_hooks.gates.weakening.files import may_hold_tests, steering_reader


def check(change: Change) -> Verdict:
    if change.scope == TREE:
        return Verdict()
    findings = _findings(change.sides[0] if change.sides else change, change.conduct_severity)
    for side in change.sides[1:]:  # a merge answers only for what none of its parents did
        if findings:
            shared = {(f.rule, f.path, f.symbol) for f in _findings(side, change.conduct_severity)}
            findings = [f for f in findings if (f.rule, f.path, f.symbol) in shared]
    return Verdict(findings)


def real_tests(change: Change) -> list[str]:
    """The changed tests that count as evidence, each as `path::name`."""
    if not any(map(may_hold_tests, change.judged)):
        return []
    from forge_hooks.project.tests import real

    return real.real_tests(change)


def _findings(change: Change, severity: str) -> list[Finding]:
    findings: list[Finding] = []
    if any(map(may_hold_tests, change.judged)):
        from forge_hooks.gates.weakening import losses

        findings += losses.findings(change, severity)
    if any(steering_reader(file.path) for file in change.judged):
        from forge_hooks.gates.weakening import narrowing

        findings += narrowing.findings(change, severity)
    return findings
