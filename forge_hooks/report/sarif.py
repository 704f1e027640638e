"""SARIF 2.1.0, which code-scanning services read."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from forge_hooks import __version__
from forge_hooks.core.verdict import ERROR, NOTE, WARNING, Finding, Verdict
from forge_hooks.report.redact import ordered, redact

PURPOSES = {
    "completion": "Changed code needs evidence that its tests pass.",
    "conflicts": "A merge's conflict markers must not be committed.",
    "scan": "A skill, plugin or MCP config must not turn an agent against its user.",
    "secrets": "A credential in a repository is known to everyone who can read its history.",
    "settings": "A change must not loosen the gates that judge it.",
    "spec": "The code must keep to its locked specification.",
    "symbols": "Each name, module and package that the code uses must exist.",
    "syntax": "A file that parsed before a change must parse after it.",
    "uicheck": "An interface must be legible, and keep to the project's design.",
    "verify": "The tests must pass, and must notice a fault in the change.",
    "weakening": "A change must not make the tests check less.",
}
SECURITY_GATES = ("scan", "secrets")
SECURITY_SEVERITY = {ERROR: "8.0", WARNING: "5.0", NOTE: "2.0"}  # GitHub's high, medium and low


def render(verdict: Verdict) -> str:
    findings = ordered(verdict)
    worst = {(f.gate, f.rule): f for f in reversed(findings)}
    rules = [_rule(worst[key]) for key in sorted(worst)]
    causes = [{"level": "error", "message": {"text": redact(c)}} for c in verdict.incomplete]
    run = {
        "tool": {"driver": {"name": "forge-hooks", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not causes, "toolExecutionNotifications": causes}],
        "results": list(map(_result, findings, _fingerprints(findings))),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _fingerprints(findings: list[Finding]) -> Iterator[str]:
    """Each finding's id with a count, which tells apart the findings on identical lines."""
    seen = Counter[str]()
    for finding in findings:
        seen[finding.id] += 1
        yield f"{finding.id}:{seen[finding.id]}"


def _rule(worst: Finding) -> dict[str, object]:
    """A rule with the descriptions that GitHub requires. They hold no text of the repository."""
    title = worst.rule.replace("-", " ").capitalize()
    purpose = PURPOSES.get(worst.gate, f"The {worst.gate} check of forge-hooks reports this.")
    advice = "Each result says how to mend it. If it is wrong, a person can run `forge waive`."
    rule: dict[str, object] = {
        "id": f"{worst.gate}/{worst.rule}",
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}. {purpose}"},
        "help": {"text": f"{purpose} {advice}"},
        "defaultConfiguration": {"level": worst.severity},
    }
    if worst.gate in SECURITY_GATES:
        score = SECURITY_SEVERITY[worst.severity]
        rule["properties"] = {"tags": ["security"], "security-severity": score}
    return rule


def _result(finding: Finding, fingerprint: str) -> dict[str, object]:
    text = redact(finding.message + (f" (fix: {finding.fix})" if finding.fix else ""))
    # GitHub drops a result that has no place, so one about the whole change points at the root.
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(redact(finding.path or ".")))},
        "region": {"startLine": finding.line or 1},
    }
    return {
        "ruleId": f"{finding.gate}/{finding.rule}",
        "level": finding.severity,
        "message": {"text": text.replace("[", "\\[").replace("]", "\\]")},  # else they make links
        "locations": [{"physicalLocation": location}],
        # GitHub tracks a result from run to run by the second of these alone.
        "partialFingerprints": {"forge/v1": finding.id, "primaryLocationLineHash": fingerprint},
    }
