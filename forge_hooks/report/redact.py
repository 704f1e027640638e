"""Every report passes through here, so that none holds a secret's value."""

from __future__ import annotations

from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def redact(value: Any) -> Any:
    """Text, or anything that JSON can hold, with each secret masked."""
    from forge_hooks.core import secrets  # a clean hook has nothing to mask

    return secrets.redact(value)


def public(finding: Finding) -> dict[str, Any]:
    """A finding under its documented keys."""
    return {
        "id": finding.id,
        "gate": finding.gate,
        "rule": finding.rule,
        "severity": finding.severity,
        "path": redact(finding.path),
        "line": finding.line,
        "symbol": redact(finding.symbol),
        "message": redact(finding.message),
        "fix": redact(finding.fix),
    } | ({"risk": finding.risk} if finding.risk else {})


def ordered(verdict: Verdict) -> list[Finding]:
    """Worst first, then by place."""
    rank = {ERROR: 0, WARNING: 1}
    return sorted(
        verdict.findings, key=lambda f: (rank.get(f.severity, 2), f.path or "", f.line or 0)
    )
