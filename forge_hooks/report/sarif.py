"""SARIF 2.1.0, which code-scanning services read."""

from __future__ import annotations

import json
import os
from urllib.parse import quote

from forge_hooks import __version__
from forge_hooks.core.verdict import Finding, Verdict
from forge_hooks.report.redact import ordered, redact


def render(verdict: Verdict) -> str:
    findings = ordered(verdict)
    rules = [{"id": rule} for rule in sorted({f"{f.gate}/{f.rule}" for f in findings})]
    causes = [{"level": "error", "message": {"text": redact(c)}} for c in verdict.incomplete]
    run = {
        "tool": {"driver": {"name": "forge-hooks", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not causes, "toolExecutionNotifications": causes}],
        "results": [_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: Finding) -> dict[str, object]:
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
        "partialFingerprints": {"forge/v1": finding.id},
    }
