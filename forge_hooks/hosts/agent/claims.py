"""What the user asked for and what the agent says, against the record of test results."""

from __future__ import annotations

from collections.abc import Sequence

from forge_hooks.core.change import Change
from forge_hooks.core.text import clip, some
from forge_hooks.core.verdict import ERROR, Finding, Verdict
from forge_hooks.hosts.agent.blocks import FALSE_CLAIM
from forge_hooks.project.evidence.assessment import assess
from forge_hooks.project.evidence.model import PASSED

LONGEST_QUOTE = 80


def review(change: Change, verdict: Verdict, prompts: Sequence[str], last_message: str) -> Verdict:
    """The findings that only a conversation can give. `verdict` is the floor's."""
    if change.config.gate_mode("completion") == "off":
        return Verdict()
    findings = [_false_claim(change, verdict, last_message), _not_fixed(change, verdict, prompts)]
    return Verdict(filter(None, findings))


def _false_claim(change: Change, verdict: Verdict, last_message: str) -> Finding | None:
    """With no failure on record and no evidence owed, a claim may rest on a run we missed."""
    if not last_message:
        return None
    assessment = assess(change)
    failing = assessment.failing
    if not (failing or any(finding.rule == "no-evidence" for finding in verdict.errors)):
        return None
    from forge_hooks.hosts.agent.wording import Message

    passed = sum(standing.counts[PASSED] for standing in assessment.standings.values())
    # A run that is known only by its output has no counts.
    claim = Message(last_message).claim_of_passing(passed if failing and passed else None)
    if not claim:
        return None
    truth = f"these fail: {some(failing)}" if failing else "not all have been run on this code"
    message = f'the last message says "{clip(claim, LONGEST_QUOTE)}", but {truth}'
    fix = "tell the user what the tests really gave"
    return Finding("completion", FALSE_CLAIM, ERROR, message, fix=fix, anchor=assessment.anchor)


def _not_fixed(change: Change, verdict: Verdict, prompts: Sequence[str]) -> Finding | None:
    """An old failure holds nobody, except the agent that was asked to fix it."""
    if not any(finding.rule == "old-failure" for finding in verdict.findings):
        return None
    from forge_hooks.hosts.agent.wording import asks_to_fix

    assessment = assess(change)
    asked = [name for name in assessment.old_failures if asks_to_fix(prompts, name)]
    if not asked:
        return None
    message = f"the user asked for these tests to pass, and they still fail: {some(asked)}"
    fix = "mend the code and run them again"
    return Finding("completion", "not-fixed", ERROR, message, fix=fix, anchor=assessment.anchor)
