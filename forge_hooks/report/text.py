"""The report that a person reads: the place, the line, the cause and the repair."""

from __future__ import annotations

from forge_hooks.core import actor
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.text import clip, plural, printable
from forge_hooks.core.verdict import ERROR, FAIL, NOTE, PASS, WARNING, Finding, Verdict
from forge_hooks.report.redact import ordered, redact
from forge_hooks.report.terminal import paint

MOST_SHOWN = 100
WIDEST_SOURCE = 160


def render(verdict: Verdict) -> str:
    findings = ordered(verdict)
    lines = [describe(finding) for finding in findings[:MOST_SHOWN]]
    if len(findings) > MOST_SHOWN:
        lines.append(f"... and {len(findings) - MOST_SHOWN:,} more; --json lists them all")
    lines += [f"{paint('INCOMPLETE', 'INCOMPLETE')}: {safe(cause)}" for cause in verdict.incomplete]
    if verdict.not_configured:
        lines.append(f"{paint('NOT_CONFIGURED', 'NOT_CONFIGURED')}: {safe(verdict.not_configured)}")
    if verdict.status == FAIL:
        lines.append(f"{paint(FAIL, FAIL)}: {tally(verdict)}.{_how_to_waive(verdict)}")
    elif verdict.status == PASS and len(findings) > 1:
        lines.append(f"{paint(PASS, PASS)}: {tally(verdict)}")
    return "\n".join(lines)


def describe(finding: Finding) -> str:
    where = f"{paint(place(finding), 'bold')}: " if finding.path else ""
    label = paint(f"[{finding.gate}/{finding.rule} {finding.id}]", "dim")
    severity = paint(finding.severity, finding.severity)
    lines = [f"{where}{severity}: {safe(finding.message)} {label}"]
    if finding.source and finding.source.strip():
        lines.append(f"  {finding.line} | {clip(safe(finding.source.strip()), WIDEST_SOURCE)}")
    if finding.fix:
        lines.append(f"  fix: {safe(finding.fix)}")
    return "\n".join(lines)


def place(finding: Finding) -> str:
    return safe(finding.path or "") + (f":{finding.line}" if finding.line else "")


def tally(verdict: Verdict) -> str:
    severities = [finding.severity for finding in verdict.findings]
    return ", ".join(
        plural(severities.count(name), name)
        for name in (ERROR, WARNING, NOTE)
        if name in severities
    )


def safe(text: str) -> str:
    """Repository text as one inert line, with secrets masked."""
    return printable(redact(text))


def _how_to_waive(verdict: Verdict) -> str:
    if all(finding.gate == "verify" for finding in verdict.errors):  # a failing test is a fact
        return ""
    variable = actor.agent_variable()
    held = f" An agent's rules apply, as {variable} is set." if variable else ""
    waive = forge_command("waive", "ID", "--reason", "TEXT")
    return f"{held} If one is wrong, a person can run: {waive}"
