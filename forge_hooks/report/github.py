"""Workflow commands that GitHub Actions shows as annotations on a pull request."""

from __future__ import annotations

from forge_hooks.core.verdict import NOTE, Verdict
from forge_hooks.report.redact import ordered
from forge_hooks.report.text import safe


def render(verdict: Verdict) -> str:
    lines = [
        _command(
            "notice" if finding.severity == NOTE else finding.severity,
            finding.message + (f" (fix: {finding.fix})" if finding.fix else ""),
            file=finding.path,
            line=finding.line,
            title=f"{finding.gate}/{finding.rule} {finding.id}",
        )
        for finding in ordered(verdict)
    ]
    lines += [_command("error", cause, title="INCOMPLETE") for cause in verdict.incomplete]
    if verdict.not_configured:
        lines.append(_command("warning", verdict.not_configured, title="NOT_CONFIGURED"))
    return "\n".join(lines)


def _command(level: str, message: str, **properties: object) -> str:
    def escape(value: object) -> str:
        return safe(str(value)).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")

    listed = ",".join(f"{key}={escape(value)}" for key, value in properties.items() if value)
    return f"::{level} {listed}::{safe(message).replace('%', '%25')}"
